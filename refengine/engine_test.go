package refengine_test

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host/verify/verifytest"
	"github.com/gkekit/gkekit/refengine"
	"github.com/gkekit/gkekit/refengine/internal/diagram"
)

var empty9 = goban.Position{Size: goban.Square(9), Rules: goban.Chinese, Komi: 7.5}

func newEngine(t testing.TB) gkeabi.Engine {
	e, err := refengine.Descriptor().New(gkeabi.Env{})
	require.NoError(t, err)
	return e
}

func newJob(kind gkeabi.Kind, p goban.Position, nodes int64) *gkeabi.Job {
	return &gkeabi.Job{
		Request: gkeabi.Request{Kind: kind, Position: p, Limits: gkeabi.Limits{Nodes: nodes}},
		Options: gkeabi.Options{"resign": "0"},
	}
}

func think(t testing.TB, e gkeabi.Engine, job *gkeabi.Job) gkeabi.Report {
	r, err := e.Think(t.Context(), job)
	require.NoError(t, err)
	return r
}

func ask(t testing.TB, kind gkeabi.Kind, p goban.Position, nodes int64) gkeabi.Report {
	return think(t, newEngine(t), newJob(kind, p, nodes))
}

// workers lends a job goroutines, and passes its reports on.
type workers struct {
	threads int
	publish func(gkeabi.Report)
}

func (w workers) Go(fn func())            { go fn() }
func (w workers) Publish(r gkeabi.Report) { w.publish(r) }
func (w workers) Parallel(fn func(int)) {
	var wg sync.WaitGroup
	for i := range w.threads {
		wg.Go(func() { fn(i) })
	}
	wg.Wait()
}

func TestConforms(t *testing.T) { verifytest.Run(t, refengine.Descriptor()) }

func TestGamesAreLegalAndEnd(t *testing.T) {
	for i, size := range []goban.Size{{Width: 2, Height: 2}, {Width: 3, Height: 2}, {Width: 2, Height: 25}, {Width: 7, Height: 5}} {
		p := goban.Position{Size: size, Rules: goban.Chinese, Komi: 0.5}
		if i == 3 {
			p.Rules = goban.Japanese
		}
		b, err := goban.NewBoard(p)
		require.NoError(t, err)
		e := newEngine(t)
		for p.Passes() < 2 {
			r := think(t, e, newJob(gkeabi.KindMove, p, 60))
			require.NoError(t, b.Play(r.Move), "\n%v", b)
			p = p.With(r.Move)
			require.Less(t, len(p.Moves), 50+4*size.Area(), "\n%v", b)
		}
		require.True(t, think(t, e, newJob(gkeabi.KindAnalyze, p, 60)).Finished())
	}
}

// Setup stones can make what play cannot: full boards, chains with no liberty.
func TestAnswersLegallyOnAnyBoard(t *testing.T) {
	e, random := newEngine(t), rand.New(rand.NewPCG(1, 2))
	for range 150 {
		p := goban.Position{
			Size:   goban.Size{Width: 2 + random.IntN(7), Height: 2 + random.IntN(7)},
			Rules:  goban.Rules{Scoring: goban.Scoring(random.IntN(2)), Ko: goban.KoRule(random.IntN(3))},
			ToMove: goban.Color(1 + random.IntN(2)),
		}
		filled := 1.2 * random.Float64()
		for q := range p.Size.Points() {
			if random.Float64() < filled {
				p.Moves = append(p.Moves, goban.Color(1+random.IntN(2)).Setup(q))
			}
		}
		b, err := goban.NewBoard(p)
		require.NoError(t, err)
		require.True(t, b.Legal(think(t, e, newJob(gkeabi.KindMove, p, 12)).Move), "\n%v", b)
	}
}

func TestThreadsShareOneTreeAndTheNodeLimit(t *testing.T) {
	job := newJob(gkeabi.KindAnalyze, empty9, 600)
	job.Threads, job.Workers = 4, workers{4, func(gkeabi.Report) {}}
	r := think(t, newEngine(t), job)
	assert.EqualValues(t, 600, r.Nodes)
	var visits int64
	for _, c := range r.BestMoves {
		visits += c.Visits
	}
	assert.Greater(t, visits, int64(600/2))
	assert.NotEmpty(t, r.BestMoves[0].Variation)
}

func TestReportsProgressUntilStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var published int64
	job := newJob(gkeabi.KindAnalyze, empty9, 0)
	job.Limits.UntilStopped = true
	job.Workers = workers{1, func(r gkeabi.Report) {
		if published = r.Nodes; r.Score != nil {
			stop()
		}
	}}
	r, err := newEngine(t).Think(ctx, job)
	require.NoError(t, err)
	assert.Positive(t, published)
	assert.GreaterOrEqual(t, r.Nodes, published)
}

func TestHasAMoveWithNoTimeAtAll(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	r, err := newEngine(t).Think(ctx, newJob(gkeabi.KindMove, empty9, 0))
	require.NoError(t, err)
	assert.Equal(t, goban.Play, r.Move.Kind)

	job := newJob(gkeabi.KindMove, empty9, 0)
	job.Limits = gkeabi.Limits{UntilStopped: true, Clock: &gkeabi.Clock{Main: time.Millisecond}}
	assert.Equal(t, goban.Play, think(t, newEngine(t), job).Move.Kind)
}

func TestTheSeedFixesTheReport(t *testing.T) {
	e, job := newEngine(t), newJob(gkeabi.KindAnalyze, empty9, 150)
	first := think(t, e, job)
	assert.Equal(t, first, think(t, e, job))
	job.Seed++
	assert.NotEqual(t, first, think(t, e, job))
}

func TestReusesTheTree(t *testing.T) {
	for _, reuse := range []string{"true", "false"} {
		e := newEngine(t)
		first := think(t, e, newJob(gkeabi.KindMove, empty9, 300))
		job := newJob(gkeabi.KindMove, empty9.With(first.Move), 1)
		job.Options["reuse_tree"] = reuse
		assert.Equal(t, reuse == "true", think(t, e, job).BestMoves[0].Visits > 1)
	}
}

func TestReusesTheTreeInAHandicapGame(t *testing.T) {
	d := diagram.New(t, goban.White, `....... ....... ....X.. ....... ..X.... ....... .......`)
	d.Handicap = 2
	e := newEngine(t)
	first := think(t, e, newJob(gkeabi.KindMove, d.Position, 600))
	next := d.With(first.Move, first.BestMoves[0].Variation[0])
	assert.Greater(t, think(t, e, newJob(gkeabi.KindMove, next, 1)).BestMoves[0].Visits, int64(1))
}

func TestEachConstantChangesTheSearch(t *testing.T) {
	usual := ask(t, gkeabi.KindAnalyze, empty9, 200)
	for name, value := range map[string]string{
		"cpuct": "3", "rave_equivalence": "5", "rave_prior": "5", "expand_after": "20", "score_utility": "0.8", "prior_temperature": "2",
	} {
		job := newJob(gkeabi.KindAnalyze, empty9, 200)
		job.Options[name] = value
		assert.NotEqual(t, *usual.Score, *think(t, newEngine(t), job).Score, name)
	}
}

func TestMoreBestMovesOnlyLengthenTheList(t *testing.T) {
	job := newJob(gkeabi.KindMove, empty9, 400)
	job.Options["cpuct"], job.Options["rave_prior"] = "0", "1" // a wide search
	usual := think(t, newEngine(t), job)
	job.Options["best_moves"] = "82"
	long := think(t, newEngine(t), job)
	require.Greater(t, len(long.BestMoves), 10)
	long.BestMoves = long.BestMoves[:10]
	assert.Equal(t, usual, long)
}

func TestObeysSuperko(t *testing.T) {
	// After two passes, simple ko would let White take back and save its group.
	d := diagram.New(t, goban.Black, `
		.XO.O
		XO.OO
		XXOO.`)
	p := d.With(d.At("C2").Move(goban.Black), goban.White.Pass(), goban.Black.Pass())
	retake := d.At("B2").Move(goban.White)
	considered := func(rules goban.Rules) (moves []goban.Move) {
		p.Rules = rules
		for _, c := range ask(t, gkeabi.KindMove, p, 200).BestMoves {
			moves = append(moves, c.Move)
		}
		return moves
	}
	assert.Contains(t, considered(goban.Rules{Scoring: goban.AreaScoring}), retake)
	assert.NotContains(t, considered(goban.Chinese), retake)
}

func TestResignsOnlyLostGames(t *testing.T) {
	d := diagram.New(t, goban.White, `
		.........
		..X...X..
		.XOX.XOX.
		.........
		..O.X.O..
		.X.O.O.X.
		..X...X..
		.........
		.........`)
	resignsAt := func(komi float64) (turn int) {
		e, p := newEngine(t), d.Position
		for p.Komi = komi; turn < 5; turn++ {
			job := newJob(gkeabi.KindMove, p, 200)
			job.Options = nil
			move := think(t, e, job).Move
			if move.Kind == goban.Resign {
				break
			}
			p = p.With(move, goban.Black.Pass())
		}
		return turn
	}
	assert.Equal(t, 2, resignsAt(-100))
	assert.Equal(t, 5, resignsAt(100))
}

func TestTwoPassesInAnOpenGameAreAnalyzed(t *testing.T) {
	p := empty9.With(goban.Black.Play(goban.Point{X: 4, Y: 4}), goban.White.Play(goban.Point{X: 2, Y: 4}), goban.Black.Pass(), goban.White.Pass())
	r := ask(t, gkeabi.KindAnalyze, p, 300)
	assert.Equal(t, goban.Play, r.Move.Kind)
	assert.InDelta(t, 0.5, *r.WinRate, 0.3)
}

func BenchmarkSearch(b *testing.B) {
	for _, size := range []goban.Size{goban.Square(9), goban.Square(19)} {
		b.Run(size.String(), func(b *testing.B) {
			const playouts = 5000
			e, p := newEngine(b), empty9
			p.Size = size
			b.ReportAllocs()
			for b.Loop() {
				think(b, e, newJob(gkeabi.KindAnalyze, p, playouts))
			}
			b.ReportMetric(float64(b.N)*playouts/b.Elapsed().Seconds(), "playouts/s")
		})
	}
}
