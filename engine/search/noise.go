package search

import (
	"math"
	"math/rand/v2"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
)

const (
	// noiseConcentration is the sum of the Dirichlet parameters: AlphaZero's 0.03
	// for each point of 19x19.
	noiseConcentration = 10.83
	// plausiblePrior is the prior above which a move draws no more noise.
	plausiblePrior = 0.01
)

// addNoise mixes Dirichlet noise into the priors of the root, so that self-play
// tries moves that the evaluator overlooks.
func (s *search) addNoise() {
	r, weight := &s.main, s.options.Float("root_noise")
	if weight == 0 || s.job.Kind == gkeabi.KindScore {
		return
	}
	random := rand.New(rand.NewPCG(uint64(s.job.Seed), mix(r.game.Hash(), uint64(len(s.job.Position.Moves)))))
	noise, sum := map[board.Point]float64{}, 0.0
	s.noiseless = map[board.Point]float64{}
	for i, part := range noiseShape(r.moves) {
		p := r.moves[i].point()
		s.noiseless[p], noise[p] = r.moves[i].prior(), gamma(random, part*noiseConcentration)
		sum += noise[p]
	}
	reweigh(r.moves, func(m move) float64 { return max((1-weight)*m.prior()+weight*noise[m.point()]/sum, 1e-9) })
}

// prior returns that of a root's move as a report has it, without noise.
func (s *search) prior(r *root, m move) float64 {
	if r == &s.main && s.noiseless != nil {
		return s.noiseless[m.point()]
	}
	return m.prior()
}

// noiseShape shares out the concentration as KataGo does: half evenly, and half
// by how far the logarithm of a prior is above the mean. An overlooked move
// usually still stands out from the hopeless ones.
func noiseShape(moves []move) []float64 {
	n, parts := float64(len(moves)), make([]float64, len(moves))
	var mean, above float64
	for i, m := range moves {
		parts[i] = math.Log(min(m.prior(), plausiblePrior))
		mean += parts[i] / n
	}
	for i := range parts {
		parts[i] = max(parts[i]-mean, 0) + 1e-9 // equal priors get equal parts
		above += parts[i]
	}
	for i := range parts {
		parts[i] = (parts[i]/above + 1/n) / 2
	}
	return parts
}

// gamma draws from the gamma distribution of a shape, by Marsaglia and Tsang's method.
func gamma(random *rand.Rand, shape float64) float64 {
	if shape < 1 {
		return gamma(random, shape+1) * math.Pow(random.Float64(), 1/shape)
	}
	d := shape - 1./3
	for {
		x := random.NormFloat64()
		v := math.Pow(1+x/math.Sqrt(9*d), 3)
		if v > 0 && math.Log(random.Float64()) < x*x/2+d*(1-v+math.Log(v)) {
			return d * v
		}
	}
}
