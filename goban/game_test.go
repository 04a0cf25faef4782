package goban_test

import (
	"flag"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/gkekit/gkekit/goban"
)

func newGame(t require.TestingT, p goban.Position) *goban.Game {
	game, err := goban.NewGame(p)
	require.NoError(t, err)
	return game
}

func TestAGameKeepsItsBoardInStep(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		game := newGame(t, goban.Position{Size: goban.Square(3), Rules: goban.Chinese})
		var earlier []goban.Position
		var copies [][]goban.Move
		for _, step := range rapid.SliceOfN(rapid.IntRange(-2, 17), 0, 40).Draw(t, "steps") {
			if step < 0 {
				game.Undo()
			} else {
				_ = game.Play(goban.Color(1 + step%2).Play(goban.Square(3).Point(step / 2))) // many are illegal
			}
			fresh, err := goban.NewBoard(game.Position())
			require.NoError(t, err)
			require.Equal(t, fresh, game.Board())
			earlier, copies = append(earlier, game.Position()), append(copies, game.Position().With().Moves)
		}
		for i, p := range earlier {
			require.Equal(t, copies[i], p.With().Moves, "a position that was handed out has changed")
		}
	})
}

func TestBlacksFirstPlaysInARowAreAHandicap(t *testing.T) {
	game := newGame(t, goban.Position{Size: goban.Square(5), Rules: goban.Chinese})
	for i, want := range []int{0, 2, 3} {
		require.NoError(t, game.Play(black.Play(at(i, 0))))
		assert.Equal(t, want, game.Position().Handicap)
	}
	assert.Equal(t, 25.0-3, game.Board().Score(nil))
	require.True(t, game.Undo())
	require.NoError(t, game.Play(white.Pass()))
	require.NoError(t, game.Play(black.Play(at(4, 4))))
	assert.Equal(t, 2, game.Position().Handicap)

	stated := game.Position()
	stated.Handicap = 0
	game = newGame(t, stated)
	require.NoError(t, game.Play(white.Pass()))
	assert.Zero(t, game.Position().Handicap)
}

func TestResults(t *testing.T) {
	game := newGame(t, goban.Position{Size: goban.Square(5)})
	require.NoError(t, game.Play(black.Resign()))
	assert.Equal(t, "W+R", game.Result().String())
	assert.False(t, game.Undo(), "a resignation is no step")
	require.NoError(t, game.Play(black.Pass()))
	assert.Zero(t, game.Result())

	for want, result := range map[string]goban.Result{
		"B+3.5": goban.Counted(3.5), "W+2": goban.Counted(-2), "0": goban.Counted(0), "Void": {By: goban.Void},
		"B+T": {Winner: black, By: goban.ByTime}, "W+F": {Winner: white, By: goban.ByForfeit}, "": {},
	} {
		assert.Equal(t, want, result.String())
	}
}

func TestAGameHasLimits(t *testing.T) {
	_, err := goban.NewGame(goban.Position{Size: goban.Square(5), Komi: math.NaN()})
	assert.ErrorContains(t, err, "komi must be from -1000 to 1000")
	game := newGame(t, goban.Position{Size: goban.Square(2)})
	for range goban.MaxMoves {
		require.NoError(t, game.Play(black.Pass()))
	}
	assert.ErrorIs(t, game.Play(white.Pass()), goban.ErrTooLong)
}
