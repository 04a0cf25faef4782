package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The counts and expected values in the next two tests are worked examples
// published with fastchess (app/tests/elo_test.cpp and sprt_test.cpp). Its
// interval is a normal approximation, which ours approaches as games add up.
func TestEloEqualsPublishedValues(t *testing.T) {
	for _, c := range []struct {
		pairs       Pairs
		elo, margin float64
	}{
		{Pairs{34, 54, 63, 64, 75}, 55.58, 27.65},
		{Pairs{332, 433, 498, 333, 334}, -8.64, 10.33},
		{Pairs{7895, 8757, 5685, 568, 9999}, -21.04, 2.95},
	} {
		elo, low, high := c.pairs.Elo()
		assert.InDelta(t, c.elo, elo, 0.005)
		assert.InEpsilon(t, c.margin, (high-low)/2, 0.005)
	}
}

func TestLLREqualsPublishedValues(t *testing.T) {
	assert.InDelta(t, -3.07, Pairs{223, 9863, 21279, 10037, 246}.LLR(0.5, 2.5), 0.01)
	assert.InDelta(t, -4.98, Pairs{871, 26175, 55983, 26678, 821}.LLR(0, 2), 0.01)
	lower, upper := Bounds(0.05, 0.05)
	assert.InDelta(t, -2.944, lower, 0.001)
	assert.InDelta(t, 2.944, upper, 0.001)
}

func TestSweptPairsGiveWaldsBinomialRatio(t *testing.T) {
	p0, p1 := Score(0), Score(50)
	want := 30*math.Log(p1/p0) + 20*math.Log((1-p1)/(1-p0))
	assert.InDelta(t, want, Pairs{20, 0, 0, 0, 30}.LLR(0, 50), 1e-9)
	assert.Zero(t, Pairs{}.LLR(0, 50))
}

func TestResultsWithoutVarianceStillLeaveDoubt(t *testing.T) {
	elo, low, high := Pairs{4: 20}.Elo()
	assert.True(t, math.IsInf(elo, 1) && math.IsInf(high, 1))
	assert.InDelta(t, math.Exp(-chiSquare95/2/20), Score(low), 1e-6)

	elo, low, high = Pairs{2: 10}.Elo()
	assert.Zero(t, elo)
	assert.Greater(t, high, 50.0)
	assert.InDelta(t, -high, low, 1e-6)
}

func TestSignTestIsTheBinomialTail(t *testing.T) {
	assert.InDelta(t, 2.0/8, Pairs{2: 3, 4: 3}.SignTest(), 1e-12)
	assert.InDelta(t, 2*(1+10+45)/1024.0, Pairs{7, 1, 50, 1, 1}.SignTest(), 1e-12)
	assert.InDelta(t, 0.0466, Pairs{0: 4900, 4: 5100}.SignTest(), 0.0001) // two standard deviations
	assert.Equal(t, 1.0, Pairs{2: 5}.SignTest())
}

// playPair draws a pair whose opening favours one colour by up to bias, as a
// share of the points, so that its games are not independent.
func playPair(rng *rand.Rand, elo, bias float64) (halfPoints int) {
	favour := bias * rng.Float64()
	for _, chance := range []float64{Score(elo) + favour, Score(elo) - favour} {
		if rng.Float64() < chance {
			halfPoints += 2
		}
	}
	return halfPoints
}

func TestIntervalCoversTheTruthInSimulation(t *testing.T) {
	const matches = 1000
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		pairs     int
		elo, bias float64
	}{{20, 0, 0}, {50, 100, 0.3}, {200, -30, 0.45}, {100, 400, 0}} {
		covered := 0
		for range matches {
			var pairs Pairs
			for range c.pairs {
				pairs[playPair(rng, c.elo, c.bias)]++
			}
			if _, low, high := pairs.Elo(); low <= c.elo && c.elo <= high {
				covered++
			}
		}
		t.Logf("%+v: covered in %d of %d", c, covered, matches)
		assert.InDelta(t, 0.95, float64(covered)/matches, 0.025, "%+v", c)
	}
}

func TestSequentialTestKeepsItsErrorRatesInSimulation(t *testing.T) {
	const matches, elo0, elo1 = 1000, 0, 80
	rng := rand.New(rand.NewPCG(2, 2))
	lower, upper := Bounds(0.05, 0.05)
	for _, truth := range []float64{elo0, elo1} {
		wrong := 0
		for range matches {
			var pairs Pairs
			llr := 0.0
			for lower < llr && llr < upper {
				pairs[playPair(rng, truth, 0.3)]++
				llr = pairs.LLR(elo0, elo1)
			}
			if (llr >= upper) != (truth == elo1) {
				wrong++
			}
		}
		t.Logf("true difference %v: wrong in %d of %d", truth, wrong, matches)
		assert.InDelta(t, 0.04, float64(wrong)/matches, 0.025)
	}
}
