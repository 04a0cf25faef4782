package verify_test

import (
	"context"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host/verify"
)

// A guesser reports what a function makes of each job.
type guesser func(*gkeabi.Job) gkeabi.Report

func (g guesser) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) { return g(job), nil }

func (g guesser) results(t *testing.T, v *verify.Verifier) (all []verify.Result) {
	d := gkeabi.Descriptor{
		Name: "guesser", New: func(gkeabi.Env) (gkeabi.Engine, error) { return g, nil },
		Features: []gkeabi.Feature{gkeabi.FeatureScore, gkeabi.FeatureWinRate, gkeabi.FeatureOwnership, gkeabi.FeatureDeadStones},
	}
	require.NoError(t, v.Descriptor(t.Context(), d.Name, d, func(r verify.Result) { all = append(all, r) }))
	return all
}

func TestAnUntrainedEngineIsOnlyWarned(t *testing.T) {
	warned := map[string]bool{}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		untrained := guesser(func(job *gkeabi.Job) gkeabi.Report {
			r := gkeabi.FinalReport(job.Board(), nil)
			r.Score, r.WinRate, r.Range, r.Ownership = new(random.NormFloat64()*10), new(random.Float64()), nil, nil
			for range job.Position.Size.Area() {
				r.Ownership = append(r.Ownership, random.Float64()-0.5)
			}
			return r
		})
		for _, r := range untrained.results(t, &verify.Verifier{Run: regexp.MustCompile("^sense/(score-side|win-rate-side|ownership|komi|dead-stones)$")}) {
			assert.False(t, r.Outcome.Bad(), "%s: %s", r.Check, r.Detail)
			assert.NotContains(t, r.Advice, "Negate")
			if r.Outcome == verify.Warn {
				warned[r.Check] = true
			}
		}
	}
	assert.Len(t, warned, 5)
}

func TestAScoreFromAnotherSideFails(t *testing.T) {
	counter := func(side func(*gkeabi.Job) goban.Color, komi float64) guesser {
		return func(job *gkeabi.Job) gkeabi.Report {
			return gkeabi.Report{Score: new((job.Board().Score(nil) + job.Position.Komi*(1-komi)) * side(job).Sign())}
		}
	}
	white, mover := func(*gkeabi.Job) goban.Color { return goban.White }, func(job *gkeabi.Job) goban.Color { return job.Position.Next() }
	v := &verify.Verifier{Run: regexp.MustCompile("^sense/(score|win-rate)-side$"), Skip: regexp.MustCompile("win-rate")}
	for advice, g := range map[string]guesser{"from White's": counter(white, 1), "Negate": counter(mover, 1), "only weak": counter(white, 0)} {
		results := g.results(t, v)
		require.Len(t, results, 1)
		assert.Contains(t, results[0].Advice, advice)
		assert.Equal(t, advice != "only weak", results[0].Outcome.Bad())
	}
}
