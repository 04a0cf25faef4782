package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTwoPlayersAreRatedAsInAMatch(t *testing.T) {
	pairs := Pairs{300, 0, 1000, 0, 700}
	elo, low, high := pairs.Elo()
	r := Ratings(2, []Encounter{{First: 1, Second: 0, Pairs: pairs}})
	assert.InDelta(t, elo, r[1].Elo-r[0].Elo, 0.1)
	assert.InDelta(t, (high-low)/2, r[1].Margin+r[0].Margin, 0.1)
	assert.InDelta(t, 0, r[1].Elo+r[0].Elo, 1e-6)
}

func TestACleanSweepHasAFiniteRatingAndIsKnownAsOne(t *testing.T) {
	chain := []Encounter{{First: 0, Second: 1, Pairs: Pairs{4: 50000}}, {First: 1, Second: 2, Singles: [3]int{1, 0, 1}}}
	r := Ratings(3, chain)
	assert.InDelta(t, 2150, r[0].Elo-r[1].Elo, 100)
	assert.InDelta(t, r[1].Elo, r[2].Elo, 1e-3)
	assert.Equal(t, []int{0}, Above(0, chain))
	assert.Equal(t, []int{0, 1, 2}, Above(1, chain))
	assert.Equal(t, []int{1, 2}, Linked(2, chain[1:]))
}

// The rows of the table in docs/performance.md.
func TestRatingsOfSimulatedTournaments(t *testing.T) {
	const runs = 1000
	for name, c := range map[string]struct {
		truth    []float64 // with a mean of 0
		pairs    int
		gauntlet bool
		bias     float64 // of each opening, either way
	}{
		"four, 100 games each":          {[]float64{150, 50, -50, -150}, 50, false, 0},
		"four, 10 games each":           {[]float64{150, 50, -50, -150}, 5, false, 0},
		"four, with one-sided openings": {[]float64{60, 20, -20, -60}, 50, false, 300},
		"a gauntlet of five":            {[]float64{0, 200, 100, -100, -200}, 20, true, 0},
		"six, far apart":                {[]float64{750, 450, 150, -150, -450, -750}, 20, false, 0},
	} {
		rng := rand.New(rand.NewPCG(1, uint64(len(name))))
		// The lead that wins as often, on average over both sides of an opening.
		lead := func(elo float64) float64 {
			return bisect(-3000, 3000, func(x float64) bool { return Score(x+c.bias)+Score(x-c.bias) < 2*Score(elo) })
		}
		var plan []Encounter
		var chances [][2]float64
		for i := range c.truth {
			for j := i + 1; j < len(c.truth) && (i == 0 || !c.gauntlet); j++ {
				x := lead(c.truth[i] - c.truth[j])
				plan, chances = append(plan, Encounter{First: i, Second: j}), append(chances, [2]float64{Score(x + c.bias), Score(x - c.bias)})
			}
		}
		held, errors := 0.0, make([]float64, len(c.truth))
		for range runs {
			encounters := slices.Clone(plan)
			for i := range encounters {
				for range c.pairs {
					halves := 0
					for _, chance := range chances[i] {
						if rng.Float64() < chance {
							halves += 2
						}
					}
					encounters[i].Pairs[halves]++
				}
			}
			for i, r := range Ratings(len(c.truth), encounters) {
				if errors[i] += (r.Elo - c.truth[i]) / runs; math.Abs(r.Elo-c.truth[i]) <= r.Margin {
					held += 1.0 / runs / float64(len(c.truth))
				}
			}
		}
		worst := max(slices.Max(errors), -slices.Min(errors))
		t.Logf("%s: the interval holds the truth in %.1f%%, and the worst bias is %.1f Elo", name, 100*held, worst)
		assert.InDelta(t, 0.95, held, 0.02, name)
		assert.Less(t, worst, 2+0.05*slices.Max(c.truth), name)
	}
}
