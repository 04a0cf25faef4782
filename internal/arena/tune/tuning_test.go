package tune

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/arenatest"
	"github.com/gkekit/gkekit/internal/arena/match"
	"github.com/gkekit/gkekit/internal/arena/stats"
)

var read, write, handicapOf = arenatest.Read, arenatest.Write, arenatest.Weakness

func small(a match.Entrant, games int) match.Settings {
	return match.Settings{A: a, B: a, Games: games, Size: goban.Square(5), Komi: 0.5, RandomMoves: 3, Margin: time.Second}
}

func simulated() match.Entrant { return match.Entrant{Source: arenatest.Simulated()} }

var simulatedParams = []Param{{"x", 0, 10, false}, {"scale", 1, 1000, true}, {"depth", 1, 9, false}}

func simulatedTuning(games int) Tuning {
	return Tuning{Settings: small(simulated(), games), Params: simulatedParams}
}

func tune(t *testing.T, dir string, tuning Tuning) Summary {
	t.Helper()
	summary, err := Runner{Dir: dir}.Run(t.Context(), tuning)
	require.NoError(t, err)
	return summary
}

func TestTuningFindsTheOptimumOfASimulatedEngine(t *testing.T) {
	t.Parallel()
	dir, tuning := t.TempDir(), simulatedTuning(600)
	tuning.ClosingGames, tuning.SPRT = 200, &match.SPRT{Elo1: 100, Alpha: 0.05, Beta: 0.05}
	s := tune(t, dir, tuning)
	require.Greater(t, handicapOf(gkeabi.Options{"x": "3", "scale": "10", "depth": "6"}), 300.0)
	assert.Less(t, handicapOf(s.Options()), 40.0, s.Options())
	assert.Equal(t, "h1", s.Closing.Test.Verdict)
	closing, err := match.ReadManifest(closingFolder(dir, 600), match.MatchKind)
	require.NoError(t, err)
	assert.Equal(t, s.Options(), closing.A.Options)
	assert.Empty(t, closing.B.Options)

	reported, err := Report(dir)
	require.NoError(t, err)
	assert.Equal(t, s.Options(), reported.Options())
	assert.Equal(t, s.Closing.Pairs, reported.Closing.Pairs)
	x := reported.Params[2]
	assert.Len(t, x.History, 151)
	assert.Equal(t, []float64{3, x.Value}, []float64{x.History[0], x.History[150]})
}

// The rows of the table in docs/performance.md. Games are drawn by the Elo formula.
func TestSPSAOverManySimulatedTunings(t *testing.T) {
	t.Parallel()
	for games, most := range map[int]float64{200: 70, 1000: 15, 4000: 5} {
		var left []float64
		for seed := range uint32(21) {
			plan := simulatedTuning(games).plan()
			for name, start := range map[string]float64{"x": 3, "scale": 10, "depth": 6} {
				a := plan.Params[name]
				a.Start, a.Whole = start, name == "depth"
				plan.Params[name] = a
			}
			s := newSPSA(plan, seed, games, arena.Shard{Index: 1, Count: 1})
			rng := rand.New(rand.NewPCG(uint64(seed), 0))
			for pair := range games / 2 {
				trial, lead := s.Trial(pair), -2
				for range 2 {
					if rng.Float64() < stats.Score(handicapOf(trial.B)-handicapOf(trial.A)) {
						lead += 2
					}
				}
				s.Add(match.Result{Game: 2*pair + 1, Trial: trial}, lead, true)
			}
			assert.Empty(t, s.open)
			left = append(left, handicapOf(summarize(part{spsa: s}).Options()))
		}
		slices.Sort(left)
		t.Logf("%d games end %.1f Elo from the optimum at the median, and %.1f at worst", games, left[10], left[20])
		assert.Less(t, left[10], most)
	}
}

func TestGainsAreThoseOfFishtest(t *testing.T) {
	s := spsa{plan: &plan{CEnd: 0.05}, iterations: 10_000}
	c, step := s.gains(10_000)
	assert.InDeltaSlice(t, []float64{0.05, 0.002 * 0.05}, []float64{c, step}, 1e-12)
	c, step = s.gains(1)
	assert.InDeltaSlice(t, []float64{0.126756, 0.000166974}, []float64{c, step}, 1e-6)
}

func TestATuningResumesInTheMiddleOfAPairAndFromItsRecords(t *testing.T) {
	t.Parallel()
	calm, dir, tuning := t.TempDir(), t.TempDir(), simulatedTuning(20)
	want := tune(t, calm, tuning)
	ctx, stop := context.WithCancel(t.Context())
	s, err := Runner{Dir: dir, Progress: func(_ *match.Result, s Summary) {
		if s.Games == 7 {
			stop()
		}
	}}.Run(ctx, tuning)
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, 7, s.Games)
	write(t, dir, arena.Results, read(t, dir, arena.Results)[:1500])
	assert.Equal(t, want, tune(t, dir, tuning))

	tuning.Games = 30
	_, err = Runner{Dir: dir, Jobs: 3}.Run(t.Context(), tuning)
	require.NoError(t, err)
	var games []match.Result
	for lines := json.NewDecoder(strings.NewReader(read(t, dir, arena.Results))); lines.More(); {
		games = append(games, match.Result{})
		require.NoError(t, lines.Decode(&games[len(games)-1]))
	}
	slices.SortFunc(games, func(a, b match.Result) int { return a.Game - b.Game })
	require.Len(t, games, 30)
	for pair := range slices.Chunk(games, 2) {
		assert.Equal(t, pair[0].Trial, pair[1].Trial)
		assert.NotEqual(t, pair[0].Trial.A, pair[0].Trial.B)
	}

	tuning.Params = simulatedParams[:2]
	_, err = Runner{Dir: dir}.Run(t.Context(), tuning)
	assert.ErrorContains(t, err, "tuning.params.depth.high is 9, not unset")
	_, err = match.Runner{Dir: dir}.Run(t.Context(), small(simulated(), 2))
	assert.ErrorContains(t, err, "not this match's")
}

func TestTheClosingMatchKeepsItsSettingsAndTheEnginesOwnValues(t *testing.T) {
	t.Parallel()
	dir, tuning := t.TempDir(), simulatedTuning(2)
	tuning.Params, tuning.ClosingGames = []Param{{Name: "x", Low: 5, High: 9}}, 2
	assert.Contains(t, tune(t, dir, tuning).Warnings, "x is 3, outside its range: the tuning starts at 5, and is tested against 3")

	tuning.SPRT = &match.SPRT{Elo1: 50, Alpha: 0.05, Beta: 0.05}
	s, err := Runner{Dir: dir}.Run(t.Context(), tuning)
	assert.ErrorContains(t, err, "or remove it to test the values anew")
	require.NotNil(t, s.Closing)
	assert.Equal(t, 2, s.Closing.Games)
}

func TestShardsOfATuningAreAveraged(t *testing.T) {
	t.Parallel()
	dir, tuning, sum := t.TempDir(), simulatedTuning(24), 0.0
	tuning.ClosingGames = 2
	for _, index := range []int{1, 3} {
		tuning.Shard = arena.Shard{Index: index, Count: 3}
		s := tune(t, filepath.Join(dir, fmt.Sprint(index)), tuning)
		assert.Nil(t, s.Closing)
		sum += s.Params[2].Value
	}
	s, err := Report(dir)
	require.NoError(t, err)
	assert.Equal(t, []any{16, 24, "2"}, []any{s.Games, s.Planned, s.MissingShards})
	assert.InDelta(t, sum/2, s.Params[2].Value, 1e-9)
	assert.NotEqual(t, 3.0, s.Params[2].Value)
}

func TestMistakesInATuningAreNamedBeforeAnyGame(t *testing.T) {
	for params, want := range map[string]string{
		"y=0:1":         `no numeric option "y": it has x, scale, depth`,
		"book=0:1":      `no numeric option "book"`,
		"x=0:11":        "takes a number from 0 to 10",
		"depth=1.5:4":   "takes a whole number",
		"x=2:2":         "the range of x is empty",
		"x=5:1":         "the range of x is empty",
		"x=0:inf":       "must be finite",
		"x=NaN:1":       "must be finite",
		"x=0:5:log":     "must lie above 0",
		"x=0,5":         "want NAME=LOW:HIGH",
		"=0:5":          "want NAME=LOW:HIGH",
		"x=0:5 x=1:2":   "named twice",
		"":              "no option to tune",
		"x=0:5:logical": "want NAME=LOW:HIGH",
	} {
		dir, tuning := filepath.Join(t.TempDir(), "out"), simulatedTuning(2)
		tuning.Params = nil
		var err error
		for text := range strings.FieldsSeq(params) {
			var p Param
			p, err = ParseParam(text)
			tuning.Params = append(tuning.Params, p)
		}
		if err == nil {
			_, err = Runner{Dir: dir}.Run(t.Context(), tuning)
		}
		assert.ErrorContains(t, err, want)
		assert.NoDirExists(t, dir)
	}
	assert.ErrorContains(t, simulatedTuning(3).Validate(), "plays pairs")
}
