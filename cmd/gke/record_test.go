package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

const (
	// badFirstGame has a second game whose third move is on a stone.
	badFirstGame = "(;SZ[99])\n(;SZ[9]KM[750]AB[aa];W[ee];B[];W[ee])"
	shiftJISGame = "(;SZ[9]PB[\x94\\];B[aa])" // 能 ends in a backslash
)

func TestRecordPrintsAPosition(t *testing.T) {
	path := saveRecord(t, badFirstGame)
	output, status := runLine(t, "record", path)
	require.Zero(t, status, output)
	assert.JSONEq(t, `{"version":1,"game":2,"games":2,"width":9,"height":9,"komi":7.5,"handicap":0,
		"rules":{"name":"Chinese","area":true,"ko":1,"suicide":false,"bonus":0,"capture_dead":false},
		"moves":[["B","A9","setup"],["W","E5"],["B","pass"]],"to_move":"W"}`, output[:strings.Index(output, `,"warnings"`)]+"}")
	assert.Regexp(t, "taking game 2.*stopping after move 2", output)

	for flag, want := range map[string]string{
		"--move=3": "is on a stone", "--game=1": "99", "--game=3": "no game 3", "--charset=klingon": "unknown charset",
	} {
		output, status := runLine(t, "record", path, flag)
		assert.NotZero(t, status, flag)
		assert.Contains(t, output, want)
	}
}

func TestAnalyzeTakesWhatIsUsable(t *testing.T) {
	engine, path := kittest.Engine(t, toolchain.Native(), "refengine"), saveRecord(t, "From: Ann\n"+badFirstGame+"\nBye\n")
	assert.Len(t, analyzeJSON(t, engine, path, "--move", "1-", "--nodes", "10"), 2)
	lines := analyzeJSON(t, engine, path, "--nodes", "10", "--out", path)
	assert.Equal(t, []any{2, 7.5}, []any{lines[0].MoveNumber, lines[0].Komi})
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^From: Ann\n\(;SZ\[99\].*Best moves.*W\[ee\].*\nBye\n$`, string(saved))
}

func TestAGuessedRecordIsNotOverwritten(t *testing.T) {
	engine, path := kittest.Engine(t, toolchain.Native(), "refengine"), saveRecord(t, shiftJISGame)
	_, stderr, status := runAnalyze(t, engine, path, "--out", path)
	assert.Equal(t, exitFailure, status)
	assert.Regexp(t, "(?s)--charset.*is not overwritten", stderr)

	analyzeJSON(t, engine, path, "--nodes", "10", "--out", path, "--charset", "shift_jis")
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(saved), "PB[能]")
}

func TestRecordCountsAndWrites(t *testing.T) {
	printed, status := runLine(t, "record", saveRecord(t, "(;SZ[3]KM[0.5]PB[A\\]nn]C[one];B[bb]C[two];W[aa];AB[cc]C[three])"), "--dead", "a3")
	require.Zero(t, status, printed)
	assert.Contains(t, printed, `"properties":{"PB":"A]nn"},"comments":{"0":"one","1":"two","2":"three"},"count":{"score":7.5,`)
	output, status := runLine(t, "record", saveRecord(t, printed), "--from-json", "--sgf", "--dead", "A3")
	require.Zero(t, status, output)
	assert.Regexp(t, `(?s)PB\[A\\]nn]RE\[B\+7.5].*;W\[aa]C\[three].*;AB\[cc].*TB\[aa]`, output)

	for change, want := range map[[2]string]string{
		{`"version":1`, `"version":2`}: "format 2", {`"width":3`, `"width":30`}: "out of range", {`"ko":0`, `"ko":3`}: "from 0 to 2",
		{`"A3"]`, `"B2"]`}: "on a stone", {`["W",`, `["X",`}: "step 2", {`"A3"]`, `"resign"]`}: "not a play", {`"2":`, `"3":`}: "comment on move 3",
		{`"PB"`, `"b"`}: `no property "b"`, {`"handicap":0`, `"handicap":-1`}: "handicap must", {`{`, `(`}: "invalid character",
	} {
		output, status := runLine(t, "record", saveRecord(t, strings.Replace(printed, change[0], change[1], 1)), "--from-json", "--sgf")
		assert.NotZero(t, status, change)
		assert.Contains(t, output, want)
	}
}
