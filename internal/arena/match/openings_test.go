package match

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

func TestRandomOpeningsDifferAndKeepOffTheEdge(t *testing.T) {
	s := Settings{Size: goban.Square(9), RandomMoves: 4}
	seen := map[string]bool{}
	for pair := range 50 {
		game, err := s.opening(pair)
		require.NoError(t, err)
		p := game.Position()
		require.Len(t, p.Moves, 4)
		for _, m := range p.Moves {
			assert.True(t, min(m.Point.X, m.Point.Y) >= 2 && max(m.Point.X, m.Point.Y) <= 6, m)
		}
		seen[fingerprint(p)] = true
	}
	s.Seed++
	game, _ := s.opening(0)
	p := game.Position()
	seen[fingerprint(p)] = true
	assert.Len(t, seen, 51)
}

func TestOpeningsComeFromAFolderInTurn(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "1.SGF", "\uFEFF(;SZ[5]KM[9];B[cc];W[bb];B[dd])\r\n(;SZ[5];B[bc];W[];B[tt])")
	write(t, dir, "2.sgf", "(;SZ[5]AB[aa]PL[W]")
	write(t, dir, "._2.sgf", "\x00\x05")
	write(t, dir, "notes.txt", "no game")
	book, warnings, err := ReadOpenings(dir, 2)
	require.NoError(t, err)
	assert.Len(t, warnings, 1, "for the missing parenthesis")

	s := Settings{Size: goban.Square(5), Komi: 0.5, Openings: book}
	for pair, want := range [][]any{{2, goban.Black}, {1, goban.White}, {1, goban.White}, {2, goban.Black}} {
		game, err := s.opening(pair)
		require.NoError(t, err)
		p := game.Position()
		assert.Equal(t, want, []any{len(p.Moves), p.Next()})
		assert.Equal(t, 0.5, p.Komi)
	}
}

func TestBadOpeningsAreNamed(t *testing.T) {
	dir := t.TempDir()
	_, _, err := ReadOpenings(dir, sgf.End)
	assert.ErrorContains(t, err, "no .sgf file")
	_, _, err = ReadOpenings(write(t, dir, "book.sgf", "(;SZ[99])"), sgf.End)
	assert.ErrorContains(t, err, "book.sgf, game 1")
	book, warnings, err := ReadOpenings(write(t, dir, "book.sgf", "(;SZ[99])(;SZ[5];B[aa];W[aa])"), sgf.End)
	require.NoError(t, err)
	require.Len(t, book, 1)
	assert.Len(t, book[0].Moves, 1)
	assert.Regexp(t, "game 1 is left out.*game 2: .*stopping after move 1", fmt.Sprint(warnings))

	s := quick(2)
	s.Openings = openings(t, "(;SZ[4])(;SZ[9])")
	assert.ErrorContains(t, s.Validate(), "opening 2 is on 9x9, and the match on 4x4")
}

func TestDuplicatesAreFoundAlsoWhenMirrored(t *testing.T) {
	s := small(passes.judging(), passes.judging(), 6)
	s.Openings = openings(t, "(;SZ[5];B[ab];W[cd])(;SZ[5];B[da];W[bc])(;SZ[5];B[ab];W[dc])")
	summary := play(t, t.TempDir(), s)
	assert.Equal(t, 4, summary.Duplicates)
	require.Len(t, summary.Warnings, 1)
	assert.Contains(t, summary.Warnings[0], "4 of 6 games are duplicates")
}
