package prior

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/diagram"
	"github.com/gkekit/gkekit/refengine/internal/playout"
)

func TestPackedSumsEqualPlainOnes(t *testing.T) {
	require.NoError(t, Prepare())
	require.Len(t, weights, Features*Units, "run refengine/train again")
	var b board.Board
	var d Describer
	b.Reset(goban.Size{Width: 25, Height: 11})
	player := playout.Player{Policy: playout.Default()}
	for range 8 {
		player.Finish(&b, make([]board.Point, 0, 30))
		d.Load(&b)
		for _, p := range b.Empties() {
			if !Playable(&b, p) {
				continue
			}
			features := d.Describe(p)
			var want [2]int32
			for unit := range Units {
				var sum int32
				for _, f := range features {
					sum += int32(int8(weights[int(f)*Units+unit]))
				}
				want[unit/(Units/2)] += max(sum, 0)
			}
			require.Equal(t, want, [2]int32{total(&network()[0], features), total(&network()[1], features)})
		}
	}
}

func TestRunsOnlyFromALadderThatFails(t *testing.T) {
	chanceToRun := func(row2 string) float32 {
		d := diagram.New(t, goban.White, "......... ......... ..XX..... .XO...... ......... ......... ........."+row2+".........")
		d.Fast.ToMove = goban.Black
		d.Fast.Play(d.At("C5"))
		moves := new(Policy).Moves(d.Fast, 100, nil, 0.5)
		assert.True(t, slices.IsSortedFunc(moves, func(x, y Move) int { return int(1e6 * (y.Prior - x.Prior)) }))
		return moves[slices.IndexFunc(moves, func(g Move) bool { return g.Point == d.At("D6") })].Prior
	}
	assert.Greater(t, chanceToRun(" ......O.. "), 3*chanceToRun(" .O....... "))
}

func TestDecay(t *testing.T) {
	for _, x := range []float64{0, 0.5, 3, 6} {
		assert.InEpsilon(t, math.Exp(-x), decay(float32(x)), 0.1)
	}
}
