//go:build linux

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/cmd/gke/internal/project"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func textOf(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func modeOf(t *testing.T, path string) os.FileMode {
	info, err := os.Stat(path)
	require.NoError(t, err)
	return info.Mode().Perm()
}

func TestAnalyzeIntoAFolderLosesNoFile(t *testing.T) {
	engine := kittest.Engine(t, toolchain.Native(), "refengine")
	const other = "(;SZ[5];B[dd])"
	t.Chdir(folderOf(t, "2025/a.sgf", shortGame, "2026/a.sgf", other, "2027/a.sgf", "(;SZ[5];B[bb])"))
	analyze := func(record, nodes string) string {
		_, stderr, status := runAnalyze(t, engine, record, "--nodes", nodes, "--out", "2026")
		require.Zero(t, status, stderr)
		return stderr
	}
	assert.Contains(t, analyze("2025/a.sgf", "10"), "saved as 2026/a-2.sgf")
	analyze("2025/a.sgf", "20")
	assert.Equal(t, []string{"a-2.sgf", "a.sgf", "a.svg"}, filesIn(t, "2026"), "its own outputs are replaced")
	assert.Equal(t, other, textOf(t, "2026/a.sgf"))
	assert.EqualValues(t, 0o600, modeOf(t, "2026/a-2.sgf")|modeOf(t, "2026/a.svg"), "as private as the record")

	noted := textOf(t, "2026/a-2.sgf") + "my note"
	require.NoError(t, os.WriteFile("2026/a-2.sgf", []byte(noted), 0o600))
	assert.Contains(t, analyze("2025/a.sgf", "30"), "saved as 2026/a-3.sgf")
	assert.Contains(t, analyze("2027/a.sgf", "10"), "saved as 2026/a-4.sgf")
	assert.Equal(t, noted, textOf(t, "2026/a-2.sgf"))
}

// A meddler does something when the command first prints.
type meddler func()

func (m meddler) Write(text []byte) (int, error) {
	m()
	return len(text), nil
}

func TestAReviewInPlaceKeepsWhatWasSavedMeanwhile(t *testing.T) {
	engine := kittest.Engine(t, toolchain.Native(), "refengine")
	t.Chdir(folderOf(t, "a.sgf", shortGame))
	const edited = shortGame + "my note"
	var stderr strings.Builder
	root := newRootCommand()
	root.SetArgs([]string{"analyze", engine, "a.sgf", "--all", "--json", "--nodes", "10", "--out", "a.sgf"})
	root.SetOut(meddler(sync.OnceFunc(func() { assert.NoError(t, os.WriteFile("a.sgf", []byte(edited), 0o600)) })))
	root.SetErr(&stderr)
	require.Zero(t, execute(t.Context(), root), "%s", &stderr)
	assert.Equal(t, edited, textOf(t, "a.sgf"))
	assert.Contains(t, textOf(t, "a-2.sgf"), "C[")
	assert.Contains(t, stderr.String(), "saved as a-2.sgf")
}

func TestWhatAUserKeepsIsPrivate(t *testing.T) {
	engine := kittest.Engine(t, toolchain.Native(), "refengine")
	t.Chdir(t.TempDir())
	t.Setenv("GKE_ENGINES", "names")
	for _, line := range [][]string{
		{"engines", "add", "mine", engine},
		{"match", "mine", "mine", "--size", "3", "--games", "2", "--nodes", "5", "--out", "match"},
		{"info", "mine", "-o", "log_file=log"},
	} {
		output, status := runLine(t, line...)
		require.Zero(t, status, output)
	}
	files := filesIn(t, ".")
	assert.Subset(t, files, []string{"log", "names/mine.json", "match/results.jsonl", "match/games/000001.sgf"})
	for _, path := range append(files, "names", "match") {
		assert.Zero(t, modeOf(t, path)&0o077, path)
	}
}

func TestNoNameSteersTheTerminal(t *testing.T) {
	engine := kittest.Engine(t, toolchain.Native(), "refengine")
	const name = "a\x1b]0;title\a\u009b2J\u202e"
	t.Chdir(folderOf(t, name+".sgf", shortGame+shortGame, name+".tst", "boardsize 5\n1 reg_genmove b\n#? [Z9]\n"))
	for _, line := range [][]string{
		{"analyze", engine, name + ".sgf", "--nodes", "5"}, {"regress", engine, name + ".tst", "--nodes", "5"},
		{"info", name + ".so"}, {"info", "--" + name},
	} {
		output, _ := runLine(t, line...)
		assert.Contains(t, output, "]0;title", line)
		assert.False(t, strings.ContainsAny(output, "\x1b\a\u009b\u202e"), "%q", output)
	}

	stdout, _, _ := runAnalyze(t, engine, name+".sgf", "--nodes", "5", "--json")
	assert.False(t, strings.ContainsAny(stdout, "\x1b\a\u009b\u202e"), "%q", stdout)
	var object struct{ File string }
	require.NoError(t, json.Unmarshal([]byte(stdout), &object))
	assert.Equal(t, name+".sgf", object.File, "JSON has the true name")

	var screen strings.Builder
	_, err := textWriter{&screen}.Write([]byte(ownEscape + "1mbold\x1b[8m"))
	require.NoError(t, err)
	assert.Equal(t, "\x1b[1mbold [8m", screen.String())
}

func TestABuildMovesAnEditedFileAside(t *testing.T) {
	dir := t.TempDir()
	var warnings []string
	write := func(text string) {
		product := project.Product{Listed: []release.File{{Name: "mine.ini", Data: []byte(text)}}}
		require.NoError(t, product.Write(dir, func(w string) { warnings = append(warnings, w) }))
	}
	write("one")
	write("two")
	assert.Empty(t, warnings)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "mine.ini"), []byte("edited"), 0o600))
	write("three")
	assert.Len(t, warnings, 1)
	assert.Equal(t, []string{"three", "edited"}, []string{textOf(t, dir+"/mine.ini"), textOf(t, dir+"/mine.ini.old")})
}
