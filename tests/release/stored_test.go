//go:build linux

package release_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return data
}

// fails returns what a command says as it ends with status 1.
func (k kit) fails(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), k.gke, args...)
	cmd.Env = append(os.Environ(), k.env...)
	output, _ := cmd.CombinedOutput()
	require.Equal(t, 1, cmd.ProcessState.ExitCode(), "%s", output)
	return string(output)
}

// keepLines cuts a journal short, as a kill would.
func keepLines(t *testing.T, path string, n int) []byte {
	kept := bytes.Join(bytes.SplitAfter(read(t, path), []byte("\n"))[:n], nil)
	require.NoError(t, os.WriteFile(path, kept, 0o666))
	return kept
}

// sameReport holds today's report to all that the release's says.
func sameReport(t *testing.T, old kit, command, dir string) {
	t.Helper()
	list := func(k kit) string {
		return "[" + strings.ReplaceAll(strings.TrimSpace(k.run(t, command, "report", dir, "--json")), "\n", ",") + "]"
	}
	assert.JSONEq(t, list(old), list(today(t)))
}

func TestMatchFolders(t *testing.T) {
	eachRelease(t, func(t *testing.T, old kit) {
		engine := old.library(t, toolchain.LinuxAMD64, "refengine")
		for flags, miscounted := range map[string]bool{
			"--rules japanese": false, "--rules aga": false, "--rules aga --handicap 2": true, "--rules tromp-taylor": true,
		} {
			t.Run(flags, func(t *testing.T) {
				dir := t.TempDir()
				args := append(strings.Fields("match "+flags), engine, engine, "--size", "7", "--nodes", "20", "-o", "resign=0", "--out", dir, "--json", "--games")
				old.run(t, append(args, "3")...)
				sameReport(t, old, "match", dir)
				if miscounted && old.commit == kittest.FirstRelease {
					assert.Contains(t, today(t).fails(t, append(args, "5")...), "cannot be extended: its games were counted with")
					sameReport(t, old, "match", dir)
					return
				}

				kept, first := keepLines(t, filepath.Join(dir, "results.jsonl"), 2), read(t, dir, "games", "000001.sgf")
				require.NoError(t, os.Remove(filepath.Join(dir, "games", "000003.sgf")))
				for _, games := range []string{"3", "5"} {
					assert.Contains(t, today(t).run(t, append(args, games)...), `"games":`+games+",")
				}
				assert.True(t, bytes.HasPrefix(read(t, dir, "results.jsonl"), kept))
				assert.Equal(t, first, read(t, dir, "games", "000001.sgf"))
				assert.Contains(t, old.run(t, "match", "report", dir, "--json"), `"games":5,`)
			})
		}
	})
}

// runs gives the arguments of each kind of run, but for --out, by its number of games.
func runs(engine string) map[string]func(games int) []string {
	play := func(args ...string) func(int) []string {
		return func(games int) []string {
			return append(args[:len(args):len(args)], "--size", "5", "--nodes", "20", "--json", "--games", fmt.Sprint(games))
		}
	}
	return map[string]func(int) []string{
		"match":      play("match", engine, engine, "--record"),
		"tournament": play("tournament", "a="+engine, "b="+engine, "c="+engine),
		"tune":       play("tune", engine, "--param", "cpuct=0.5:2", "--closing-games", "2"),
		"regress": func(int) []string {
			return []string{"regress", engine, filepath.Join(kittest.Root(), "examples", "problems.tst"), "--nodes", "3000", "--json"}
		},
	}
}

func TestFoldersOfRunsResumeAndLearnTheirEngines(t *testing.T) {
	old := released(t, kittest.LastRelease)
	engine := filepath.Join(t.TempDir(), "refengine.so")
	require.NoError(t, os.WriteFile(engine, read(t, old.library(t, toolchain.LinuxAMD64, "refengine")), 0o777))
	ini := strings.TrimSuffix(engine, ".so") + ".ini"
	for command, args := range runs(engine) {
		t.Run(command, func(t *testing.T) {
			dir := t.TempDir()
			old.run(t, append(args(2), "--out", dir)...)
			sameReport(t, old, command, dir)
			journal := filepath.Join(dir, map[string]string{"tournament": "1-2"}[command], "results.jsonl")
			lines, kept := bytes.Count(read(t, journal), []byte("\n")), keepLines(t, journal, 1)

			more := append(args(4), "--out", dir)
			today(t).run(t, more...)
			assert.True(t, bytes.HasPrefix(read(t, journal), kept))
			assert.Equal(t, map[bool]int{true: lines, false: 4}[command == "regress"], bytes.Count(read(t, journal), []byte("\n")))
			if command == "match" {
				assert.Subset(t, jsonKeys(t, string(read(t, dir, "games", "000003.jsonl"))), jsonKeys(t, string(read(t, dir, "games", "000001.jsonl"))),
					"recorded moves keep their keys")
			}

			require.NoError(t, os.WriteFile(ini, []byte("[options]\nresign = 0.25\n"), 0o666))
			defer os.Remove(ini)
			assert.Regexp(t, `options\.resign is "[\d.]+", not "0.25"`, today(t).fails(t, more...))
		})
	}
}

func TestRooms(t *testing.T) {
	old, rooms := released(t, kittest.LastRelease), t.TempDir()
	engine := old.library(t, toolchain.LinuxAMD64, "refengine")
	ending := func(output string) (end struct{ Result string }) {
		lines := strings.Split(strings.TrimSpace(output), "\n")
		require.NoError(t, json.Unmarshal([]byte(lines[len(lines)-1]), &end))
		require.NotEmpty(t, end.Result)
		return end
	}
	then := ending(old.join(t, engine, rooms))
	files, _ := filepath.Glob(filepath.Join(rooms, "*.room.jsonl"))
	require.Len(t, files, 1)
	stored := read(t, files[0])
	assert.Equal(t, then, ending(today(t).join(t, engine, rooms)))
	again, _ := filepath.Glob(filepath.Join(rooms, "*.room.jsonl"))
	assert.Equal(t, files, again, "it is the same room")
	assert.True(t, bytes.HasPrefix(read(t, files[0]), stored))
}

// A board is what a test needs of the page's view.
type board struct {
	Place, Number, Moves int
	Size                 [2]int
	Turn, Terms          string
}

// board starts gke play, does actions, kills it, and returns the last view.
func (k kit) board(t *testing.T, args []string, actions ...string) (view board) {
	cmd := exec.CommandContext(t.Context(), k.gke, append([]string{"play", "--no-browser"}, args...)...)
	cmd.Env = append(os.Environ(), k.env...)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it has been killed
	}()
	url, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	for _, action := range actions {
		reply, err := http.Post(strings.TrimSpace(url)+"action", "application/json", strings.NewReader(fmt.Sprintf(`{"place":%d,%s}`, view.Place, action)))
		require.NoError(t, err)
		body, _ := io.ReadAll(reply.Body)
		require.NoError(t, reply.Body.Close())
		require.NoError(t, json.Unmarshal(body, &view), "%s", body)
	}
	view.Place = 0 // it only counts changes
	return view
}

func TestSavedGamesOfTheBoard(t *testing.T) {
	old, games := released(t, kittest.LastRelease), t.TempDir()
	t.Setenv("GKE_GAMES", games)
	engine := old.library(t, toolchain.LinuxAMD64, "refengine")
	then := old.board(t, []string{engine}, `"do":"new","settings":{"size":"7","handicap":2,"komi":0.5,"rules":"aga","seconds":1,"clock":"5m+3x30s"}`,
		`"do":"click","point":{"x":3,"y":3}`, `"do":"click","point":{"x":1,"y":3}`, `"do":"pass"`)
	require.Equal(t, 3, then.Moves)
	files, _ := filepath.Glob(filepath.Join(games, "*.sgf"))
	require.Len(t, files, 1)
	assert.Equal(t, then, today(t).board(t, []string{engine, files[0]}, `"do":"dismiss"`))
	assert.Equal(t, then, today(t).board(t, []string{engine}, `"do":"dismiss"`), "the newest game is taken up")
}

func TestEngineNames(t *testing.T) {
	old := released(t, kittest.LastRelease)
	t.Setenv("GKE_ENGINES", t.TempDir())
	old.run(t, "engines", "add", "bold", old.library(t, toolchain.Windows386, "refengine"), "-o", "resign=0")
	old.run(t, "engines", "add", "gnu", "gtp:"+kittest.GNUGo(t)+" --mode gtp")
	added := regexp.MustCompile(`.*"source":"added".*`)
	then := added.FindAllString(old.run(t, "engines", "--json"), -1)
	require.Len(t, then, 2)
	assert.Equal(t, then, added.FindAllString(today(t).run(t, "engines", "--json"), -1))
	assert.Contains(t, today(t).run(t, "info", "bold"), "windows-386")
	assert.Contains(t, today(t).run(t, "info", "gnu"), "GNU Go")
}

func TestJobLogs(t *testing.T) {
	old, log := released(t, kittest.LastRelease), filepath.Join(t.TempDir(), "jobs.log")
	engine := old.library(t, toolchain.LinuxAMD64, "refengine")
	old.run(t, "analyze", engine, filepath.Join(kittest.Root(), "examples", "game.sgf"), "--move", "2", "--all", "--nodes", "50", "--threads", "1", "-o", "log_file="+log)
	replayed := func(k kit) string {
		return regexp.MustCompile(`"seconds":[^,}]*`).ReplaceAllString(k.run(t, "replay", engine, log, "--all", "--json"), "")
	}
	then := replayed(old)
	require.Greater(t, strings.Count(then, `"move"`), 2)
	assert.Equal(t, then, replayed(today(t)))
}
