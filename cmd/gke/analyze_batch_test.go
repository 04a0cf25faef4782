package main

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

const shortGame = "(;SZ[5];B[cc];W[aa];B[bb];W[ee])"

// folderOf makes a folder of files, given as name and text in turn.
func folderOf(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
	return dir
}

func filesIn(t *testing.T, dir string) (names []string) {
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, path)
		}
		return err
	}))
	return names
}

func TestAnalyzeAFolderGoesOnPastABadFile(t *testing.T) {
	engine := kittest.Engine(t, toolchain.Native(), "refengine")
	dir := folderOf(t, "a.SGF", "no record", "b.sgf", shortGame+"(;AB[zz])"+shortGame, "notes.txt", "", "old/c.sgf", shortGame)
	out := filepath.Join(dir, "reviews")
	useOwnCache(t)
	for range 2 { // the second run does not review the reviews
		stdout, stderr, status := runAnalyze(t, engine, dir, "--all", "--nodes", "10", "--out", out)
		assert.Equal(t, exitFailure, status)
		assert.Regexp(t, `(?s)a\.SGF: .*b\.sgf, game 2: .*2 of the files or games failed`, stderr)
		assert.NotContains(t, stderr, "resuming")
		assert.Equal(t, 3, strings.Count(stdout, "Black: 2 moves, mean loss"))
		assert.ElementsMatch(t, []string{"b.sgf", "b/game-1.html", "b/game-3.html", "old/c.sgf", "old/c.html"}, filesIn(t, out))
	}

	_, stderr, _ := runAnalyze(t, engine, filepath.Join(dir, "old"), "--out", filepath.Join(dir, "old"))
	assert.Contains(t, stderr, "c.sgf would be overwritten")
}

func TestAnalyzeARangeAndARegion(t *testing.T) {
	engine, record := kittest.Engine(t, toolchain.Native(), "refengine"), saveRecord(t, shortGame)
	lines := analyzeJSON(t, engine, record, "--move", "3-99", "--nodes", "10")
	require.Len(t, lines, 2)
	assert.Equal(t, 3, lines[0].MoveNumber)
	assert.NotNil(t, lines[0].Loss)

	problem := saveRecord(t, "(;SZ[19]AW[ar:dr][ds]AB[aq:eq][er][es];B[bs])")
	for region, want := range map[string]string{"auto": "^B1$", "R17:T19": "^[R-T]1[7-9]$"} {
		lines = analyzeJSON(t, engine, problem, "--region", region, "--nodes", "500", "--threads", "1", "--seed", "1")
		assert.Regexp(t, want, lines[0].BestMoves[0].Move)
	}
}

// useOwnCache gives a test an empty cache, and the runner that it would take a while to build.
func useOwnCache(t *testing.T) {
	runner, err := toolchain.Runner(t.Context(), toolchain.Native())
	require.NoError(t, err)
	runners := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(runners, toolchain.Native().String()), os.DirFS(filepath.Dir(runner))))
	t.Setenv("GKE_RUNNERS", runners)
	t.Setenv("GKE_CACHE", t.TempDir())
}

// A shortPipe is closed after so many writes.
type shortPipe int

func (p *shortPipe) Write(data []byte) (int, error) {
	if *p--; *p < 0 {
		return 0, io.ErrClosedPipe
	}
	return len(data), nil
}

func TestAnalyzeResumesWhatItReadFromStandardInput(t *testing.T) {
	engine, page := kittest.Engine(t, toolchain.Native(), "refengine"), filepath.Join(t.TempDir(), "review.html")
	useOwnCache(t)
	run := func(stdout io.Writer, nodes string) (stderr string, status int) {
		var errs bytes.Buffer
		root := newRootCommand()
		root.SetIn(strings.NewReader(shortGame))
		root.SetOut(stdout)
		root.SetErr(&errs)
		root.SetArgs([]string{"analyze", engine, "-", "--all", "--json", "--nodes", nodes, "--out", page})
		status = execute(t.Context(), root)
		return errs.String(), status
	}
	stderr, status := run(new(shortPipe(2)), "10")
	assert.Equal(t, exitFailure, status)
	assert.Contains(t, stderr, "run the same command")
	assert.FileExists(t, page)

	for _, c := range []struct {
		nodes   string
		resumes bool
	}{{"11", false}, {"10", true}, {"10", false}} {
		stderr, status = run(io.Discard, c.nodes)
		assert.Zero(t, status)
		assert.Equal(t, c.resumes, strings.Contains(stderr, "resuming"), stderr)
	}
}

func TestAnalyzeLeavesAReadOnlyFileAlone(t *testing.T) {
	record := saveRecord(t, shortGame)
	require.NoError(t, os.Chmod(record, 0o400))
	_, stderr, status := runAnalyze(t, "absent.dll", record, "--all", "--out", record)
	assert.Equal(t, exitFailure, status)
	assert.Contains(t, stderr, "it is read-only")
}
