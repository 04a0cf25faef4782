package refengine_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/diagram"
)

func TestCapturesWhereTheBoardCountsAsItStands(t *testing.T) {
	d := diagram.New(t, goban.Black, `
		.O.OOX.
		OOOOOXX
		OOOOOX.
		XXXXXXX
		.X.X.X.
		XXXXXXX
		.O.X.X.`)
	d.Rules, d.Komi = goban.TrompTaylor, 16
	game, err := goban.NewGame(d.Position)
	require.NoError(t, err)
	for game.Position().Passes() < 2 && len(game.Position().Moves) < 60 {
		require.NoError(t, game.Play(ask(t, gkeabi.KindMove, game.Position(), 400).Move))
	}
	assert.Equal(t, goban.Empty, game.Board().At(d.At("B1").Goban()))
	assert.Equal(t, 34.0-15-16, game.Board().Score(nil))
}

func TestARestrictionHoldsToItsDepth(t *testing.T) {
	job := newJob(gkeabi.KindAnalyze, empty9, 3000)
	job.Restriction.Depth = 4
	for p := range goban.Square(3).Points() {
		job.Restriction.Allow = append(job.Restriction.Allow, goban.Black.Play(p), goban.White.Play(p))
	}
	best := think(t, newEngine(t), job).BestMoves
	require.GreaterOrEqual(t, len(best[0].Variation), 3)
	for _, c := range best {
		for _, m := range append(c.Variation[:min(len(c.Variation), 3):min(len(c.Variation), 3)], c.Move) {
			assert.True(t, job.Restriction.Permits(m), "%v", m)
		}
	}
}

// Like a chess engine's bench, this moves with any change to the search, the
// weights or the reports. Change it only in a commit that means to.
func TestSignature(t *testing.T) {
	digest := sha256.New()
	handicap := goban.Position{Size: goban.Square(13), Komi: 0.5, Handicap: 2}.
		With(goban.Black.Setup(goban.Point{X: 3, Y: 9}), goban.Black.Setup(goban.Point{X: 9, Y: 3}))
	for _, p := range []goban.Position{empty9, handicap, diagram.New(t, goban.White, finished).Position} {
		for _, kind := range []gkeabi.Kind{gkeabi.KindMove, gkeabi.KindAnalyze} {
			require.NoError(t, json.NewEncoder(digest).Encode(ask(t, kind, p, 600)))
		}
	}
	assert.Equal(t, "590e8472964ac049", fmt.Sprintf("%.8x", digest.Sum(nil)))
}
