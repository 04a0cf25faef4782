//go:build linux

// Package release_test proves that what was written against the last release
// keeps working. It builds that release from the git history.
package release_test

import (
	"bytes"
	"context"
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

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// A kit is a build of one release.
type kit struct {
	gke     string
	env     []string
	library func(t *testing.T, target toolchain.Target, name string) string
}

func today(t *testing.T) kit {
	return kit{gke: kittest.GKE(t), library: func(t *testing.T, target toolchain.Target, name string) string {
		return kittest.Engine(t, target, name)
	}}
}

func released(t *testing.T) kit {
	dist := filepath.Join(kittest.Release(t), "dist")
	return kit{
		gke: filepath.Join(dist, "linux-amd64", "gke"), env: []string{"GKE_RUNNERS="}, // it has its own
		library: func(_ *testing.T, target toolchain.Target, name string) string {
			return filepath.Join(dist, target.String(), target.Library(name))
		},
	}
}

// eachWay runs a subtest with each kit as the host, and the other's libraries.
func eachWay(t *testing.T, test func(t *testing.T, host, libraries kit)) {
	t.Run("released libraries", func(t *testing.T) { test(t, today(t), released(t)) })
	t.Run("released host", func(t *testing.T) { test(t, released(t), today(t)) })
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

func TestGoAPIOnlyGrows(t *testing.T) {
	const module = "github.com/gkekit/gkekit"
	tools, err := toolchain.Cached(context.Background(), "apidiff-20261121", func(dir string) error {
		run(t, dir, []string{"GOBIN=" + dir}, "go", "install", "golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5")
		return nil
	})
	require.NoError(t, err)
	apidiff, old := filepath.Join(tools, "apidiff"), filepath.Join(t.TempDir(), "api")
	run(t, kittest.Release(t), nil, apidiff, "-m", "-w", old, module)
	report, _ := run(t, kittest.Root(), nil, apidiff, "-m", old, module)
	incompatible, compatible, _ := strings.Cut(report, "Compatible changes:")
	require.Contains(t, compatible, "NewGame: added", "apidiff compared nothing")
	for line := range strings.Lines(incompatible) {
		// The header's text grows with the ABI, which tests/compat watches, and tests are no API.
		assert.Regexp(t, `^Incompatible changes:|^- (package .*/|\./)tests/`, line)
	}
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
	old := released(t).vocabulary(t)
	require.Subset(t, old, []string{"match report --json", "analyze --what-if", "info -o"})
	assert.Subset(t, today(t).vocabulary(t), old)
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
	engine, record := released(t).library(t, toolchain.LinuxAMD64, "refengine"), filepath.Join(kittest.Root(), "examples", "game.sgf")
	outputs := func(k kit) map[string]string {
		dir := t.TempDir()
		return map[string]string{
			"info":    k.run(t, "info", engine, "--json"),
			"verify":  k.run(t, "verify", engine, "--run", "^(library|file)/", "--json"),
			"analyze": k.run(t, "analyze", engine, record, "--move", "2", "--all", "--nodes", "50", "--threads", "1", "--json"),
			"match":   k.run(t, "match", engine, engine, "--size", "5", "--games", "2", "--nodes", "30", "--sprt", "0,20", "--out", dir, "--json"),
			"report":  k.run(t, "match", "report", dir, "--json"),
			"join":    k.join(t, engine),
		}
	}
	now := outputs(today(t))
	for command, output := range outputs(released(t)) {
		require.Greater(t, len(jsonKeys(t, output)), 5, command)
		assert.Subset(t, jsonKeys(t, now[command]), jsonKeys(t, output), command)
	}
}

// join plays a game in a room of k's server, and returns what Black printed.
func (k kit) join(t *testing.T, engine string) string {
	dir := t.TempDir()
	socket := filepath.Join(dir, "s")
	server := exec.CommandContext(t.Context(), k.gke, "serve", "--listen", "unix:"+socket)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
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
		if host.gke == today(t).gke {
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
	engine := released(t).library(t, toolchain.LinuxAMD64, "refengine")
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

func TestAReleasedProjectBuildsWithTodaysKit(t *testing.T) {
	dir, gke := filepath.Join(t.TempDir(), "mine"), today(t).gke
	released(t).run(t, "new", dir)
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

func TestReleasedMatchFoldersGoOn(t *testing.T) {
	old, now := released(t), today(t)
	engine := old.library(t, toolchain.LinuxAMD64, "refengine")
	for _, c := range []struct {
		flags string
		warns bool
	}{
		{"--rules japanese", false}, {"--rules aga", false}, {"--rules aga --handicap 2", true}, {"--rules tromp-taylor", true},
	} {
		t.Run(c.flags, func(t *testing.T) {
			dir := t.TempDir()
			args := append(strings.Fields(c.flags), engine, engine, "--size", "7", "--nodes", "20", "-o", "resign=0", "--out", dir, "--json", "--games")
			args = append([]string{"match"}, args...)
			old.run(t, append(args, "3")...)
			assert.JSONEq(t, old.run(t, "match", "report", dir, "--json"), now.run(t, "match", "report", dir, "--json"))

			// As if it had been killed during its last game.
			results := filepath.Join(dir, "results.jsonl")
			lines, err := os.ReadFile(results)
			require.NoError(t, err)
			kept := bytes.Join(bytes.SplitAfter(lines, []byte("\n"))[:2], nil)
			require.NoError(t, os.WriteFile(results, kept, 0o666))
			require.NoError(t, os.Remove(filepath.Join(dir, "games", "000003.sgf")))
			first, err := os.ReadFile(filepath.Join(dir, "games", "000001.sgf"))
			require.NoError(t, err)

			for _, games := range []string{"3", "5"} {
				stdout, stderr := run(t, "", nil, now.gke, append(args, games)...)
				assert.Contains(t, stdout, `"games":`+games+",")
				assert.Equal(t, c.warns, strings.Contains(stderr, "was begun with"), stderr)
			}
			lines, _ = os.ReadFile(results)
			assert.True(t, bytes.HasPrefix(lines, kept))
			again, _ := os.ReadFile(filepath.Join(dir, "games", "000001.sgf"))
			assert.Equal(t, first, again)
			assert.Contains(t, old.run(t, "match", "report", dir, "--json"), `"games":5,`)
		})
	}
}
