package gnugo

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestWrappedExample(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		engine := spawn(t, kittest.Library(t, target, "./examples/wrapped"))
		ask := func(p goban.Position) goban.Move {
			return run(t, engine, gkeabi.Request{Kind: gkeabi.KindMove, Position: p}).Move
		}

		game := diagram("..... .X... XOX.. ..... .....")
		setup := len(game.Moves)
		for len(game.Moves) < 40 {
			m := ask(game)
			requireLegal(t, game, m)
			game = game.With(m)
		}
		assert.Equal(t, "B2", game.Size.MoveName(game.Moves[setup]), "the capture")

		earlier := game
		earlier.Moves = game.Moves[:12]
		assert.Equal(t, game.Moves[12], ask(earlier), "after undo")

		endless := game.With(slices.Repeat([]goban.Move{goban.Black.Pass()}, 2000)...)
		_, err := engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindMove, Position: endless}, nil)
		require.ErrorIs(t, err, host.ErrFailed)
		assert.ErrorContains(t, err, "exit(3)")
		assert.Equal(t, game.Moves[12], ask(earlier), "after exit")
	})
}
