package search

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

func TestNoiseMovesVisitsAndNoReportedPrior(t *testing.T) {
	for _, p := range []goban.Position{empty5, empty5.With(play(goban.Black, 0, 1))} {
		search := func(noise string, seed uint32) (visits map[goban.Move]int64, priors map[goban.Move]float64, policy []float64) {
			tree, _ := newTree()
			job := newJob(p, 200)
			job.Kind, job.Seed, job.Options["root_noise"], job.Options["best_moves"] = gkeabi.KindAnalyze, seed, noise, "99"
			r := think(t, tree, job)
			visits, priors = map[goban.Move]int64{}, map[goban.Move]float64{}
			for _, c := range r.BestMoves {
				visits[c.Move], priors[c.Move] = c.Visits, *c.Prior
			}
			return visits, priors, r.Policy
		}
		plain, plainPriors, plainPolicy := search("0", 1)
		noisy, priors, policy := search("0.5", 1)
		again, _, _ := search("0.5", 1)
		other, _, _ := search("0.5", 2)
		assert.NotEqual(t, plain, noisy)
		assert.Equal(t, noisy, again)
		assert.NotEqual(t, noisy, other)
		assert.Equal(t, plainPriors, priors)
		assert.Equal(t, plainPolicy, policy)
	}
}

func TestGammaHasItsShapeAsMeanAndVariance(t *testing.T) {
	const draws = 50_000
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []float64{0.1, 1, 5} {
		var mean, square float64
		for range draws {
			x := gamma(random, shape)
			mean, square = mean+x/draws, square+x*x/draws
		}
		assert.InEpsilon(t, shape, mean, 0.05)
		assert.InEpsilon(t, shape, square-mean*mean, 0.1)
	}
}

func TestHalfOfTheNoiseGoesToPlausibleMoves(t *testing.T) {
	moves := []move{newMove(board.Pass, 1e-6), newMove(33, 1e-6), newMove(34, 0.02), newMove(35, 0.98)}
	assert.InDeltaSlice(t, []float64{0.125, 0.125, 0.375, 0.375}, noiseShape(moves), 1e-6)
}
