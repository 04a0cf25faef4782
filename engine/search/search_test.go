package search

import (
	"context"
	"errors"
	"math"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// A counter counts the board as it stands and likes all moves alike, so whatever
// a test finds is the search's doing.
type counter struct {
	evaluations, largestBatch atomic.Int64
	after                     func(ctx context.Context, batch []engine.Evaluation) error
}

func (c *counter) Evaluate(ctx context.Context, batch []engine.Evaluation) error {
	c.evaluations.Add(int64(len(batch)))
	c.largestBatch.Store(max(c.largestBatch.Load(), int64(len(batch))))
	for i := range batch {
		e := &batch[i]
		countAsItStands(e)
		e.WinRate, e.ScoreDeviation = 0.5+e.Score/float32(4*e.Game.Size.Area()), 2
		for p := range board.Points(e.Game.Size) {
			e.Policy[p], e.Ownership[p] = 1, e.Ownership[p]/2
		}
		e.Policy[board.Pass] = 1
	}
	if c.after != nil {
		return c.after(ctx, batch)
	}
	return nil
}

func newTree() (*Tree, *counter) {
	c := new(counter)
	return New(func() engine.Evaluator { return c }), c
}

func newJob(p goban.Position, nodes int64) *gkeabi.Job {
	d := gkeabi.Descriptor{Options: Options(), MaxThreads: 8}
	return d.NewJob(gkeabi.Request{Kind: gkeabi.KindMove, Position: p, Limits: gkeabi.Limits{Nodes: nodes}})
}

func think(t *testing.T, tree *Tree, job *gkeabi.Job) gkeabi.Report {
	t.Helper()
	r, err := tree.Think(t.Context(), job)
	require.NoError(t, err)
	requireSound(t, tree)
	return r
}

// requireSound checks that no visit is left running, that every edge leads to a
// node of the table, and that the buckets hold what the nodes gave them.
func requireSound(t *testing.T, tree *Tree) {
	t.Helper()
	s := tree.last
	require.Zero(t, s.running)
	require.Equal(t, s.made, len(s.nodeOf)+len(s.free))
	nodes := []*node{&s.main.node, &s.passed.node}
	for _, n := range s.nodeOf {
		nodes = append(nodes, n)
	}
	members, weights := map[*bucket]int{}, map[*bucket]float64{}
	for _, n := range nodes {
		if n.bucket != nil {
			members[n.bucket]++
			weights[n.bucket] += n.shared.weight
		}
	}
	require.Len(t, s.buckets, len(members))
	for b, count := range members {
		if b.nodes != count || math.Abs(b.weight-weights[b]) > 1e-6 {
			t.Fatalf("a bad bucket: %+v", b)
		}
	}
	for _, n := range nodes {
		visits := n.ownVisits
		for _, e := range n.edges {
			if visits += e.visits; e.running != 0 || s.nodeOf[e.child.key] != e.child {
				t.Fatalf("a bad edge: %+v", e)
			}
		}
		if n.running != 0 || n.mark || visits != n.visits {
			t.Fatalf("a bad node: %+v", n)
		}
	}
}

func position(rules goban.Rules, drawing string) goban.Position {
	rows := strings.Fields(drawing)
	p := goban.Position{Size: goban.Size{Width: len(rows[0]), Height: len(rows)}, Rules: rules, Komi: 0.5}
	for q := range p.Size.Points() {
		if i := strings.IndexByte("XO", rows[q.Y][q.X]); i >= 0 {
			p.Moves = append(p.Moves, goban.Color(i+1).Setup(q))
		}
	}
	return p
}

func play(c goban.Color, x, y int) goban.Move { return c.Play(goban.Point{X: x, Y: y}) }

var empty5 = goban.Position{Size: goban.Square(5), Rules: goban.Chinese, Komi: 0.5}

func TestFindsACaptureForEitherColor(t *testing.T) {
	for _, mover := range []goban.Color{goban.Black, goban.White} {
		p := position(goban.Chinese, ".XO.O. XXO.OO .XO... XOOXXX .OXOO. .OXXXX")
		if mover == goban.White {
			for i, m := range p.Moves {
				p.Moves[i].Color = m.Color.Opponent()
			}
		}
		p.ToMove = mover
		tree, _ := newTree()
		job := newJob(p, 300)
		job.Options["resign"] = "0"
		r := think(t, tree, job)
		assert.Equal(t, play(mover, 5, 4), r.Move)
		best := r.BestMoves[0]
		assert.Less(t, mover.Sign()**best.LCB, mover.Sign()**best.WinRate)
		assert.Positive(t, mover.Sign()*(*r.Score-*tree.IfPassed().Score))
		assert.Equal(t, mover.Opponent(), tree.IfPassed().Move.Color)
	}
}

func TestThreadsShareTheNodes(t *testing.T) {
	for _, threads := range []int{1, 2, 8} {
		tree, c := newTree()
		job := newJob(empty5, 2000)
		job.Threads = threads
		assert.EqualValues(t, 2000, think(t, tree, job).Nodes)
		assert.EqualValues(t, tree.Params.Batch, c.largestBatch.Load())
	}
}

// A waiter is a counter whose small batches last until another thread has helped.
type waiter struct {
	counter
	running, most, helps atomic.Int64
}

func (w *waiter) Help(other engine.Evaluator) bool {
	if other != w || w.running.Load() == 0 {
		return false
	}
	w.helps.Add(1)
	runtime.Gosched()
	return true
}

func TestThreadsHelpWhileTheSearchIsSmall(t *testing.T) {
	const nodes = 40
	w := new(waiter)
	w.after = func(_ context.Context, batch []engine.Evaluation) error {
		running := w.running.Add(int64(len(batch)))
		defer w.running.Add(-int64(len(batch)))
		for most := w.most.Load(); running > most && !w.most.CompareAndSwap(most, running); {
			most = w.most.Load()
		}
		for helps := w.helps.Load(); w.helps.Load() == helps; {
			runtime.Gosched()
		}
		return nil
	}
	tree, job := New(func() engine.Evaluator { return w }), newJob(empty5, nodes)
	job.Threads, job.Kind = 8, gkeabi.KindAnalyze
	assert.EqualValues(t, nodes, think(t, tree, job).Nodes)
	assert.LessOrEqual(t, w.most.Load(), int64(1+nodes/tree.Params.BatchRamp))
}

func TestTheRootHasItsOwnOptimism(t *testing.T) {
	tree, c := newTree()
	var asked []float32
	c.after = func(_ context.Context, batch []engine.Evaluation) error {
		for i := range batch {
			asked = append(asked, batch[i].Optimism)
		}
		return nil
	}
	job := newJob(empty5, 3)
	job.Options["policy_optimism"] = "0.75"
	think(t, tree, job)
	assert.Equal(t, []float32{0.2, 0.2, 0.75, 0.75}, asked[:4])
}

func TestTranspositionsShareANode(t *testing.T) {
	tree, _ := newTree()
	think(t, tree, newJob(empty5, 1))
	keyAfter := func(points ...board.Point) uint64 {
		g, key := new(board.Game), tree.last.main.key
		g.CopyFrom(tree.last.main.game)
		for _, p := range points {
			g.Play(p)
			key = tree.last.key(g, key, 9)
		}
		return key
	}
	a, b, c := board.From(goban.Point{X: 1}), board.From(goban.Point{X: 2}), board.From(goban.Point{X: 3})
	assert.Equal(t, keyAfter(a, b, c), keyAfter(c, b, a))
	assert.NotEqual(t, keyAfter(a, b, c), keyAfter(b, a, c))
	assert.NotEqual(t, keyAfter(a, b, c, board.Pass), keyAfter(a, board.Pass, c, b))
}

func TestReuse(t *testing.T) {
	for _, reuse := range []bool{true, false} {
		tree, _ := newTree()
		first := think(t, tree, newJob(empty5, 3000))
		job := newJob(empty5.With(first.Move), 1)
		job.Options["reuse_tree"] = strconv.FormatBool(reuse)
		var visits int64
		for _, c := range think(t, tree, job).BestMoves {
			visits += c.Visits
		}
		assert.Equal(t, reuse, visits > first.BestMoves[0].Visits/2, "%d visits", visits)

		job.Position.Komi++
		think(t, tree, job)
		assert.LessOrEqual(t, tree.last.main.visits, tree.last.nodes, "another komi")
	}
}

func TestALongSearchStaysWithinItsMemory(t *testing.T) {
	tree, _ := newTree()
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	job := newJob(empty5, 100)
	job.Options["memory"], job.Threads = "1", 2
	think(t, tree, job)
	before := heap()
	job.Limits.Nodes = 15000
	r := think(t, tree, job)
	assert.Less(t, heap()-before, int64(1<<20)+8<<16, "the tree, and a batch that a late thread may add")
	assert.Less(t, tree.table.made, 1700)
	assert.Greater(t, tree.last.main.visits, int64(14000))
	assert.NotEmpty(t, r.BestMoves[0].Variation)
}

func TestCyclesEnd(t *testing.T) {
	for _, rules := range []goban.Rules{goban.Japanese, goban.TrompTaylor, goban.NewZealand} {
		for _, size := range []goban.Size{goban.Square(2), {Width: 3, Height: 2}} {
			tree, _ := newTree()
			job := newJob(goban.Position{Size: size, Rules: rules}, 1500)
			job.Options["memory"] = "1"
			assert.EqualValues(t, 1500, think(t, tree, job).Nodes)
		}
	}
}

func TestMoreBestMovesOnlyLengthenTheList(t *testing.T) {
	listed := func(most string) []gkeabi.Candidate {
		tree, _ := newTree()
		job := newJob(goban.Position{Size: goban.Square(6), Komi: 0.5}, 2000)
		job.Options["best_moves"] = most
		return think(t, tree, job).BestMoves
	}
	long := listed("37")
	require.Greater(t, len(long), 20)
	assert.Equal(t, long[:20], listed("20"))
}

func TestRestrictionHoldsToItsDepth(t *testing.T) {
	tree, _ := newTree()
	job := newJob(empty5, 500)
	think(t, tree, job) // what this leaves must not be taken for the restricted search
	black, white := []goban.Move{play(goban.Black, 0, 0), play(goban.Black, 1, 0)}, play(goban.White, 4, 4)
	job.Restriction = gkeabi.Restriction{Allow: append(black, white), Depth: 2}
	r := think(t, tree, job)
	require.Len(t, r.BestMoves, 2)
	for _, c := range r.BestMoves {
		assert.Contains(t, black, c.Move)
		assert.Equal(t, white, c.Variation[0])
	}

	job.Restriction = gkeabi.Restriction{Allow: black[:1], Avoid: black[:1]}
	assert.Equal(t, goban.Black.Pass(), think(t, tree, job).Move)
}

func TestTrompTaylorCountsTheBoardAsItStands(t *testing.T) {
	// White has passed, and Black's stone spoils all of White's side.
	p := position(goban.TrompTaylor, "..XO... ..XO.X. ..XO...").With(goban.White.Pass())
	tree, _ := newTree()
	think(t, tree, newJob(p, 300))
	for _, e := range tree.last.main.edges {
		if e.move.point() == board.Pass {
			assert.InDelta(t, 9+1-3-0.5, e.child.lead, 1e-6)
			assert.InDelta(t, 1, e.child.winRate, 1e-6)
			return
		}
	}
	t.Fatal("the pass was not tried")
}

func TestResigns(t *testing.T) {
	tree, c := newTree()
	c.after = func(_ context.Context, batch []engine.Evaluation) error {
		for i := range batch {
			batch[i].WinRate = 0.001
		}
		return nil
	}
	start := position(goban.Chinese, "X.... .X.O. ..... .O.X. ....O")
	start.Komi = 7
	turnsUntilResigning := func(resign string) (turns int) {
		for p := start; turns < 5; turns++ {
			job := newJob(p, 2)
			job.Options["resign"] = resign
			move := think(t, tree, job).Move
			if move == goban.Black.Resign() {
				assert.GreaterOrEqual(t, tree.last.main.visits, int64(trustedVisits))
				break
			}
			p = p.With(move, goban.White.Pass())
		}
		return turns
	}
	assert.Equal(t, 2, turnsUntilResigning("0.02"))
	assert.Equal(t, 5, turnsUntilResigning("0"))
}

func TestAPassRestsOnEnoughVisits(t *testing.T) {
	tree, _ := newTree()
	r := think(t, tree, newJob(position(goban.Japanese, ".X.XO.O. XXXXOOOO"), 1))
	assert.Equal(t, goban.Black.Pass(), r.Move)
	assert.GreaterOrEqual(t, tree.last.passed.visits, int64(trustedVisits))
}

func TestAClockEndsTheSearch(t *testing.T) {
	tree, _ := newTree()
	job := newJob(empty5, 0)
	job.Limits = gkeabi.Limits{Clock: &gkeabi.Clock{Main: time.Second}, UntilStopped: true}
	assert.Equal(t, goban.Play, think(t, tree, job).Move.Kind)
}

func TestAStopOrAFailureLeavesTheTreeSound(t *testing.T) {
	tree, c := newTree()
	ctx, stop := context.WithCancel(t.Context())
	c.after = func(ctx context.Context, _ []engine.Evaluation) error {
		if c.evaluations.Load() > 200 {
			stop()
		}
		return ctx.Err()
	}
	job := newJob(empty5, 1<<40)
	job.Threads = 3
	for range 2 { // the second is stopped before it begins
		r, err := tree.Think(ctx, job)
		require.NoError(t, err)
		assert.Equal(t, goban.Play, r.Move.Kind)
		requireSound(t, tree)
	}

	broken := errors.New("broken")
	c.after = func(context.Context, []engine.Evaluation) error {
		if c.evaluations.Load() > 500 {
			return broken
		}
		return nil
	}
	_, err := tree.Think(t.Context(), job)
	assert.ErrorIs(t, err, broken)
	requireSound(t, tree)

	c.after = func(_ context.Context, batch []engine.Evaluation) error {
		batch[0].WinRate = 7
		return nil
	}
	_, err = tree.Think(t.Context(), job)
	assert.ErrorContains(t, err, "win rate")
	c.after = nil
	think(t, tree, newJob(empty5, 100))
}
