package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// settledGame has two walls and a dead white stone at A9. Black has 36 points
// and that stone, White 27 points and komi.
const settledGame = "(;SZ[9]KM[6.5]AB[ea:ei][bb][be][bh]AW[fa:fi][hb][he][hh][aa];B[];W[])"

func runAnalyze(t *testing.T, args ...string) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	root := newRootCommand()
	root.SetOut(&out)
	root.SetErr(&errs)
	root.SetArgs(append([]string{"analyze"}, args...))
	status = execute(t.Context(), root)
	return out.String(), errs.String(), status
}

func saveRecord(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "my game.sgf")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

type analyzeLine struct {
	MoveNumber int `json:"move_number"`
	Komi       float64
	Score      *float64
	Loss       *float64
	BestMoves  []struct{ Move string } `json:"best_moves"`
	Dead       []string
	WhatIf     []string `json:"what_if"`
	Nodes      int64
}

func analyzeJSON(t *testing.T, args ...string) (lines []analyzeLine) {
	t.Helper()
	stdout, stderr, status := runAnalyze(t, append(args, "--json")...)
	require.Zero(t, status, stderr)
	for text := range strings.Lines(stdout) {
		var line analyzeLine
		require.NoError(t, json.Unmarshal([]byte(text), &line))
		lines = append(lines, line)
	}
	return lines
}

func TestAnalyzeTheExampleThroughThe32BitDLL(t *testing.T) {
	dll := kittest.Engine(t, toolchain.Windows386, "refengine")
	stdout, stderr, status := runAnalyze(t, dll, filepath.Join(kittest.Root(), "examples", "game.sgf"), "--move", "130", "--nodes", "200")
	require.Zero(t, status, stderr)
	assert.Contains(t, stdout, "Move 130, White K9. Black to play, komi 6.5")
	assert.Contains(t, stdout, "   A B C D E F G H J K L M N O P Q R S T\n")
	assert.Regexp(t, `Score: ([BW]\+[\d.]+|0), range `, stdout)
	assert.Contains(t, stdout, "Best moves for Black:")
	assert.NotContains(t, stdout, "\x1b", "no color in a pipe")
}

func TestAnalyzeCountsAFinishedGameWithGNUGo(t *testing.T) {
	lines := analyzeJSON(t, "gtp:"+kittest.GNUGo(t)+" --mode gtp", saveRecord(t, settledGame), "--komi", "0.5")
	require.Len(t, lines, 1)
	assert.Equal(t, []string{"A9"}, lines[0].Dead)
	assert.Equal(t, new(9.5), lines[0].Score)
}

func TestAnalyzeReviewsAndSaves(t *testing.T) {
	engine := kittest.Engine(t, toolchain.Native(), "refengine")
	record := saveRecord(t, "(;SZ[9]GN[first])(;SZ[9]KM[6,5];B[ee];W[aa];B[cc])")
	picture := filepath.Join(t.TempDir(), "review, 1.SVG")
	lines := analyzeJSON(t, engine, record, "--game", "2", "--all", "--nodes", "200", "--out", record, "--out", picture)
	require.Len(t, lines, 4)
	for i, line := range lines {
		assert.Equal(t, i, line.MoveNumber)
		assert.Equal(t, 6.5, line.Komi)
		assert.Equal(t, i > 0, line.Loss != nil)
		assert.NotEmpty(t, line.BestMoves)
		assert.Positive(t, line.Nodes)
	}

	file, err := sgf.ReadFile(record)
	require.NoError(t, err)
	require.Len(t, file.Games, 2)
	assert.Equal(t, "first", file.Games[0].Get("GN"))
	assert.Equal(t, 3, file.Games[1].Moves())
	assert.Contains(t, file.Games[1].MainLine()[3].Get("C"), "Best moves for White")
	svg, err := os.ReadFile(picture)
	require.NoError(t, err)
	assert.Contains(t, string(svg), "<polyline")

	lines = analyzeJSON(t, engine, record, "--game", "2", "--move", "1", "--what-if", "c3", "--nodes", "200")
	require.Len(t, lines, 1)
	assert.Equal(t, []string{"C3"}, lines[0].WhatIf)
	assert.NotNil(t, lines[0].Loss)
}

func TestAnalyzeSaysWhatIsWrong(t *testing.T) {
	record, gnugo := saveRecord(t, settledGame), "gtp:"+kittest.GNUGo(t)+" --mode gtp"
	damaged, folder := saveRecord(t, "(;PB[\xff\xfe\xfd]CA[UTF-8];B[aa]"), filepath.Join(t.TempDir(), "folder.sgf")
	require.NoError(t, os.Mkdir(folder, 0o700))
	for want, c := range map[string]struct {
		status int
		args   []string
	}{
		"at least 2 arg(s)":               {exitUsage, []string{record}},
		"the engine comes first":          {exitUsage, []string{record, "x.dll"}},
		"--move cannot be negative":       {exitUsage, []string{"x.dll", record, "--move", "-1"}},
		"--komi must be":                  {exitUsage, []string{"x.dll", record, "--komi", "NaN"}},
		"ends in .sgf, .html or .svg":     {exitUsage, []string{"x.dll", record, "--out", "x.png"}},
		"[all what-if]":                   {exitUsage, []string{"x.dll", record, "--all", "--what-if", "A1"}},
		"cannot write":                    {exitFailure, []string{"x.dll", record, "--out", filepath.Join(t.TempDir(), "no", "x.svg")}},
		"it is a folder":                  {exitFailure, []string{"x.dll", record, "--out", folder}},
		"is not overwritten":              {exitFailure, []string{"x.dll", damaged, "--out", damaged}},
		"--what-if needs a move":          {exitUsage, []string{"x.dll", record, "--what-if", ""}},
		"missing.sgf":                     {exitFailure, []string{"x.dll", "missing.sgf"}},
		"no move 3: the game has 2":       {exitFailure, []string{"x.dll", record, "--move", "3"}},
		"no game 2: the file has 1":       {exitFailure, []string{"x.dll", record, "--game", "2"}},
		"what if: Black E5 is on a stone": {exitFailure, []string{"x.dll", record, "--what-if", "E5"}},
		"line 1, column 9: move 2, W[aa]": {exitFailure, []string{"x.dll", saveRecord(t, "(;B[aa];W[aa])")}},
		`"(" is never closed`:             {exitFailure, []string{"x.dll", saveRecord(t, "(;B[aa]")}},
		"has 2 games: taking the first":   {exitFailure, []string{"x.dll", saveRecord(t, settledGame+settledGame)}},
		"9x13":                            {exitFailure, []string{gnugo, saveRecord(t, "(;SZ[9:13])")}},
	} {
		stdout, stderr, status := runAnalyze(t, c.args...)
		assert.Equal(t, c.status, status, want)
		assert.Contains(t, stderr, want)
		assert.Empty(t, stdout, want)
	}
}
