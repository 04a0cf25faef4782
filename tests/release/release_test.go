//go:build linux

// Package release_test proves that what was written against a release keeps
// working, and that what it stored still opens. It builds each from the git history.
package release_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// A kit is a build of one release.
type kit struct {
	commit  string // empty for today
	gke     string
	env     []string
	library func(t *testing.T, target toolchain.Target, name string) string
}

func today(t *testing.T) kit {
	return kit{gke: kittest.GKE(t), library: func(t *testing.T, target toolchain.Target, name string) string {
		return kittest.Engine(t, target, name)
	}}
}

func released(t *testing.T, commit string) kit {
	dist := filepath.Join(kittest.Release(t, commit), "dist")
	return kit{
		commit: commit, gke: filepath.Join(dist, "linux-amd64", "gke"), env: []string{"GKE_RUNNERS="}, // it has its own
		library: func(_ *testing.T, target toolchain.Target, name string) string {
			return filepath.Join(dist, target.String(), target.Library(name))
		},
	}
}

func eachRelease(t *testing.T, test func(t *testing.T, old kit)) {
	for _, commit := range []string{kittest.FirstRelease, kittest.LastRelease} {
		t.Run(commit, func(t *testing.T) { test(t, released(t, commit)) })
	}
}

// eachWay runs a subtest with each kit as the host, and the other's libraries.
func eachWay(t *testing.T, test func(t *testing.T, host, libraries kit)) {
	eachRelease(t, func(t *testing.T, old kit) {
		t.Run("released libraries", func(t *testing.T) { test(t, today(t), old) })
		t.Run("released host", func(t *testing.T) { test(t, old, today(t)) })
	})
}

func run(t *testing.T, dir string, env []string, program string, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, append(os.Environ(), env...), &out, &errs, time.Second
	require.NoError(t, cmd.Run(), "%s %s\n%s%s", program, strings.Join(args, " "), &out, &errs)
	return out.String(), errs.String()
}

func (k kit) run(t *testing.T, args ...string) string {
	t.Helper()
	stdout, _ := run(t, "", k.env, k.gke, args...)
	return stdout
}

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z][\w-]*) +[A-Z]`)
	flagLine    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)`)
)

// vocabulary lists each command below one, with each of its flags.
func (k kit) vocabulary(t *testing.T, command ...string) (words []string) {
	help := k.run(t, append(command, "--help")...)
	_, usage, _ := strings.Cut(help, "\nUsage:")
	words = []string{strings.Join(command, " ")}
	for _, flag := range flagLine.FindAllStringSubmatch(usage, -1) {
		words = append(words, words[0]+" "+flag[1], words[0]+" "+flag[2])
	}
	_, list, _ := strings.Cut(usage, "Commands:")
	list, _, _ = strings.Cut(list, "Flags:")
	for _, sub := range commandLine.FindAllStringSubmatch(list, -1) {
		words = append(words, k.vocabulary(t, append(slices.Clone(command), sub[1])...)...)
	}
	return words
}

func TestEveryCommandAndFlagIsStillThere(t *testing.T) {
	now := today(t).vocabulary(t)
	eachRelease(t, func(t *testing.T, old kit) {
		words := old.vocabulary(t)
		require.Subset(t, words, []string{"match report --json", "analyze --what-if", "info -o"})
		assert.Subset(t, now, words)
	})
}

// jsonKeys lists the path of each key in lines of JSON, with the type of its
// value. The keys of "labels" are vertices, and no names.
func jsonKeys(t *testing.T, lines string) (keys []string) {
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch keys = append(keys, path); value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				if path != ".labels" {
					walk(path+"."+key, inner)
				}
			}
		case []any:
			for _, inner := range value {
				walk(path+"[]", inner)
			}
		case nil:
		default:
			keys = append(keys, fmt.Sprintf("%s %T", path, value))
		}
	}
	for line := range strings.Lines(lines) {
		var object any
		require.NoError(t, json.Unmarshal([]byte(line), &object), line)
		walk("", object)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func TestEveryJSONKeyIsStillThere(t *testing.T) {
	eachRelease(t, everyJSONKeyIsStillThere)
}

func everyJSONKeyIsStillThere(t *testing.T, old kit) {
	engine, record := old.library(t, toolchain.LinuxAMD64, "refengine"), filepath.Join(kittest.Root(), "examples", "game.sgf")
	outputs := func(k kit) map[string]string {
		dir := t.TempDir()
		printed := map[string]string{
			"info":    k.run(t, "info", engine, "--json"),
			"verify":  k.run(t, "verify", engine, "--run", "^(library|file)/", "--json"),
			"analyze": k.run(t, "analyze", engine, record, "--move", "2", "--all", "--nodes", "50", "--threads", "1", "--json"),
			"match":   k.run(t, "match", engine, engine, "--size", "5", "--games", "2", "--nodes", "30", "--sprt", "0,20", "--out", dir, "--json"),
			"report":  k.run(t, "match", "report", dir, "--json"),
			"join":    k.join(t, engine, t.TempDir()),
		}
		if old.commit != kittest.FirstRelease {
			for command, args := range runs(engine) {
				printed[command] = k.run(t, append(args(2), "--out", t.TempDir())...)
			}
			printed["bench"] = k.run(t, "bench", engine, "--threads", "1", "--time", "10ms", "--nodes", "10", "--json")
		}
		return printed
	}
	now := outputs(today(t))
	for command, output := range outputs(old) {
		require.Greater(t, len(jsonKeys(t, output)), 5, command)
		assert.Subset(t, jsonKeys(t, now[command]), jsonKeys(t, output), command)
	}
}

// join plays a game in a room of k's server, and returns what Black printed.
func (k kit) join(t *testing.T, engine, rooms string) string {
	dir := t.TempDir()
	socket := filepath.Join(dir, "s")
	server := exec.CommandContext(t.Context(), k.gke, "serve", "--listen", "unix:"+socket)
	if k.commit != kittest.FirstRelease {
		server.Args = append(server.Args, "--dir", rooms)
	}
	require.NoError(t, server.Start())
	defer func() {
		_ = server.Process.Kill()
		_ = server.Wait() // it has been killed
	}()
	require.Eventually(t, func() bool { _, err := os.Stat(socket); return err == nil }, time.Minute, 10*time.Millisecond)
	// One thread and one seed give both kits the same game, and so the same keys.
	seat := []string{"join", "r", engine, "--server", "unix:" + socket, "--user", "a", "--create", "--size", "3", "--nodes", "20", "--threads", "1", "--seed", "1", "--sgf", dir, "--json", "--as"}
	white := exec.CommandContext(t.Context(), k.gke, append(slices.Clone(seat), "W")...)
	white.Env = append(os.Environ(), k.env...)
	require.NoError(t, white.Start())
	defer func() { assert.NoError(t, white.Wait()) }()
	return k.run(t, append(seat, "B")...)
}

func TestEachSidesLibrariesPlayInTheOthersHost(t *testing.T) {
	eachWay(t, func(t *testing.T, host, libraries kit) {
		kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
			a, b := libraries.library(t, target, "refengine"), libraries.library(t, target, "gnulink")
			output := host.run(t, "match", a, b, "--size", "7", "--handicap", "2", "--rules", "aga", "--games", "2",
				"--a-nodes", "100", "--b-option", "level=0", "--out", t.TempDir(), "--json")
			assert.Len(t, regexp.MustCompile(`"end":"(score|resignation)"`).FindAllString(output, -1), 2, output)
		})
	})
}

func TestEachSidesLibrariesPassTheOthersVerifier(t *testing.T) {
	eachWay(t, func(t *testing.T, host, libraries kit) {
		var only []string
		if libraries.commit == kittest.FirstRelease {
			// These checks came with the cures for faults that the release has.
			only = []string{"--run", "^(file|library|handles|options|text|memory|structs|request|jobs|report|sense|feature|timing|builds)/"}
		}
		verify := func(library string, more ...string) {
			output := host.run(t, slices.Concat([]string{"verify", library, "--json"}, only, more)...)
			assert.Greater(t, strings.Count(output, `"outcome":"pass"`), 70, output)
		}
		verify(libraries.library(t, toolchain.Windows386, "refengine"))
		verify(libraries.library(t, toolchain.WindowsAMD64, "gnulink"), "-o", "level=1")
		verify(libraries.library(t, toolchain.LinuxAMD64, "gtplink"), "-o", "command="+kittest.GNUGo(t)+" --mode gtp --level 0")
	})
}

func TestTodaysHostMakesUpForRevision1(t *testing.T) {
	engine := released(t, kittest.FirstRelease).library(t, toolchain.LinuxAMD64, "refengine")
	for file, score := range map[string]string{"handicap-aga.sgf": "B+4.5", "tromp-taylor.sgf": "W+4.5"} {
		record, err := os.ReadFile(filepath.Join(kittest.Root(), "tests", "rules", "testdata", file))
		require.NoError(t, err)
		path := filepath.Join(t.TempDir(), file)
		require.NoError(t, os.WriteFile(path, bytes.Replace(record, []byte(";W[])"), []byte(";W[];B[])"), 1), 0o666))
		stdout, stderr := run(t, "", nil, today(t).gke, "analyze", engine, path, "--nodes", "300", "--brief")
		assert.Contains(t, stdout, score)
		assert.Equal(t, file == "tromp-taylor.sgf", strings.Contains(stderr, "may pass before it has captured"), stderr)
	}
}

func TestTodaysHostDoesWithoutRevision3(t *testing.T) {
	engine, err := host.Spawn(released(t, kittest.LastRelease).library(t, toolchain.LinuxAMD64, "refengine"))
	require.NoError(t, err)
	defer engine.Close()
	require.False(t, engine.Info().Supports(gkeabi.FeatureJudge))
	position := goban.Position{Size: goban.Square(9)}.With(goban.Black.Play(goban.Point{}))
	judged, err := engine.Judge(position, nil)
	require.NoError(t, err)
	assert.Len(t, judged.Legal, 80)
	result, err := engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: position, Limits: gkeabi.Limits{Nodes: 50}, MoveOwnership: true}, nil)
	require.NoError(t, err)
	assert.Nil(t, result.Policy)
	assert.GreaterOrEqual(t, result.Visits(), result.BestMoves[0].Visits)
}

func TestAReleasedProjectBuildsWithTodaysKit(t *testing.T) {
	eachRelease(t, projectBuilds)
}

func projectBuilds(t *testing.T, old kit) {
	dir, gke := filepath.Join(t.TempDir(), "mine"), today(t).gke
	old.run(t, "new", dir)
	for _, ownCopy := range []bool{true, false} {
		if !ownCopy {
			kit := filepath.Join(dir, "third_party", "gkekit")
			require.NoError(t, os.RemoveAll(kit))
			require.NoError(t, toolchain.WriteKit(kit))
			run(t, dir, nil, "go", "test", "./...")
		}
		run(t, dir, nil, gke, "build", "--target", "windows-386")
		run(t, dir, nil, gke, "verify", filepath.Join("dist", "windows-386", "mine.dll"), "--run", "^(file|library|sense)/")
	}
}
