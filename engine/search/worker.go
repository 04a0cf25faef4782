package search

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
)

// A worker is what one thread needs.
type worker struct {
	evaluator engine.Evaluator
	helper    engine.Helper // the same, or nil
	batch     []engine.Evaluation
	visits    []visit       // one for each entry of the batch
	blocked   []step        // the paths that met a leaf of a running visit
	each      time.Duration // what an evaluation took lately
	active    time.Time     // when it last evaluated or helped
}

// A visit is a way from a root to a leaf.
type visit struct {
	path  []step
	leaf  *node
	depth int // from the job's position
}

type step struct {
	node *node
	edge int
}

func (w *worker) evaluate(ctx context.Context, batch []engine.Evaluation) error {
	began := time.Now()
	if err := w.evaluator.Evaluate(ctx, batch); err != nil {
		return err
	}
	w.active = time.Now()
	w.each = w.active.Sub(began) / time.Duration(len(batch))
	for i := range batch {
		e := &batch[i]
		if sum := float64(e.Score + e.FinalScore + e.ScoreDeviation); !(e.WinRate >= 0 && e.WinRate <= 1) || math.IsNaN(sum-sum) {
			return errors.New("the evaluator gave a win rate that is not from 0 to 1, or a score that is not finite")
		}
		keepPossible(e)
	}
	return nil
}

// work runs batches until the search is done. The first worker also publishes.
func (w *worker) work(ctx context.Context, s *search, first bool) {
	s.threads.Add(1)
	defer s.threads.Add(-1)
	nextReport := time.Now().Add(reportEvery)
	for ctx.Err() == nil {
		n, more := w.gather(s)
		switch {
		case n > 0:
			err := w.evaluate(ctx, w.batch[:n])
			w.finish(s, n, err, ctx.Err() != nil)
		case !more:
			return
		case len(w.blocked) > 0 || w.helper != nil: // all that is worth a visit is being evaluated
			w.help(s.nextToHelp())
		}
		if first && time.Now().After(nextReport) {
			s.job.Publish(s.report())
			nextReport = time.Now().Add(reportEvery)
		}
	}
}

// nextToHelp takes the workers that have a batch in turn. It may return nil.
func (s *search) nextToHelp() *worker {
	s.Lock()
	defer s.Unlock()
	if len(s.evaluating) == 0 {
		return nil
	}
	next := s.evaluating[0]
	s.evaluating = append(slices.Delete(s.evaluating, 0, 1), next)
	return next
}

// help works on the batch of another worker, or else waits a little.
func (w *worker) help(other *worker) {
	const between = 300 * time.Microsecond // two batches; a sleep may miss much of the second
	switch {
	case w.helper != nil && other != nil && w.helper.Help(other.evaluator):
		w.active = time.Now()
	case time.Since(w.active) < between:
		runtime.Gosched()
	default:
		time.Sleep(min(time.Since(w.active)/4, time.Millisecond))
	}
}

// wanted returns how many visits the worker should make now.
func (w *worker) wanted(s *search) int {
	ramp := 1 + s.main.visits/int64(s.BatchRamp)
	if s.maxNodes > 0 && s.deadline.IsZero() && s.job.Threads < 2 {
		ramp = 1 + (ramp-1)/16 // a batch trades the worth of a visit for time, and only visits count here
	}
	n := min(int64(s.Batch), int64(max(s.BatchPoints/s.size.Area(), 1)), ramp)
	if w.helper != nil {
		// Visits that run at once know nothing of each other, so a thread does more
		// good by making one of them quicker.
		n = min(n, max(ramp/s.threads.Load(), 1), max(ramp-s.running, 0))
	}
	if s.maxNodes > 0 {
		n = min(n, s.maxNodes-s.nodes-s.running)
	}
	if !s.deadline.IsZero() {
		left := time.Until(s.deadline)
		fit := int64(left / max(w.each, 1))
		if left <= 0 || s.decided(fit*int64(s.job.Threads)) {
			return 0
		}
		n = min(n, max(fit, 1)) // a batch that the deadline cuts short is lost
	}
	if s.err != nil {
		return 0
	}
	return int(n)
}

// decided reports whether a clock is better saved, because so many more visits
// could not give another move the most.
func (s *search) decided(toCome int64) bool {
	if s.job.Kind != gkeabi.KindMove || s.job.Limits.Clock == nil || s.focus.root != nil {
		return false
	}
	var most, second int64
	for _, e := range s.main.edges {
		most, second = max(most, e.visits), max(second, min(most, e.visits))
	}
	return most-second > toCome
}

// gather fills the start of the batch with leaves, and says how many.
func (w *worker) gather(s *search) (n int, more bool) {
	s.Lock()
	defer s.Unlock()
	wanted := w.wanted(s)
	for len(w.batch) < wanted {
		w.batch, w.visits = append(w.batch, engine.Evaluation{Game: new(board.Game)}), append(w.visits, visit{})
	}
	w.blocked = w.blocked[:0]
	for tries := 0; n < wanted && tries < 3*wanted && (s.maxNodes == 0 || s.nodes+s.running < s.maxNodes); tries++ {
		v, e := &w.visits[n], &w.batch[n]
		if err := s.descend(v, e.Game); err != nil {
			s.err = err
			release(v.path)
			break
		}
		switch leaf := v.leaf; {
		case leaf.visits > 0: // the end of a game, or of a cycle
			s.backUp(v)
		case leaf.running > 0:
			// The path stays taken for now, which sends the next try elsewhere.
			w.blocked = append(w.blocked, v.path...)
		case leaf.ended && e.Game.Rules.CaptureDead:
			countAsItStands(e)
			s.expand(leaf, e, v.depth)
			s.backUp(v)
		default:
			// Where two passes count the board as it stands, the tree does that itself.
			e.Symmetry, e.Resume = s.symmetry(leaf.key), leaf.ended || e.Game.Rules.CaptureDead
			e.Optimism, e.Advantage = s.optimism, s.advantage
			leaf.running++
			s.running++
			n++
		}
	}
	release(w.blocked)
	if n > 0 {
		s.evaluating = append(s.evaluating, w)
	}
	return n, wanted > 0 || w.helper != nil && s.running > 0
}

func (w *worker) finish(s *search, n int, err error, stopped bool) {
	s.Lock()
	defer s.Unlock()
	s.evaluating = slices.DeleteFunc(s.evaluating, func(other *worker) bool { return other == w })
	if err != nil && !stopped {
		s.err = err
	}
	for i := range n {
		v := &w.visits[i]
		v.leaf.running--
		s.running--
		if err != nil {
			release(v.path)
			continue
		}
		s.expand(v.leaf, &w.batch[i], v.depth)
		s.backUp(v)
	}
}

// descend plays on g from a root to a node that has not been evaluated, or that
// ends the game or a cycle. It goes on through a transposition, so that no visit is
// spent on what is known.
func (s *search) descend(v *visit, g *board.Game) error {
	r := s.start()
	if v.path, v.depth = v.path[:0], 0; r == &s.passed {
		v.depth = 1
	}
	g.CopyFrom(r.game)
	for n := &r.node; ; n, r = v.leaf, nil {
		n.running++ // before a sweep can come
		i := s.choose(n, r)
		if r != nil && s.focus.move != nil {
			i = n.force(*s.focus.move)
		}
		v.depth++
		if i < len(n.edges) {
			g.Play(n.edges[i].move.point())
		} else if err := s.addEdge(n, g, v.depth); err != nil {
			n.running--
			return err
		}
		e := &n.edges[i]
		e.running++
		v.path, v.leaf = append(v.path, step{n, i}), e.child
		cycle := e.child.running > 0 && slices.ContainsFunc(v.path, func(s step) bool { return s.node == e.child })
		if e.child.visits == 0 || e.child.ended || cycle {
			return nil
		}
	}
}

// start returns the root for the next visit. The position after a pass gets a share
// near the end, and in an analysis, which says what is at stake.
func (s *search) start() *root {
	var share int64
	switch {
	case s.focus.root != nil:
		return s.focus.root
	case s.counting, s.nearEnd && s.passed.visits < trustedVisits:
		share = 1
	case s.job.Kind == gkeabi.KindAnalyze:
		share = 12
	case s.nearEnd:
		share = 32
	default:
		return &s.main
	}
	if (s.passed.visits+int64(s.passed.running))*share < s.main.visits+int64(s.main.running) {
		return &s.passed
	}
	return &s.main
}

// addEdge plays the best move of n that has no edge yet.
func (s *search) addEdge(n *node, g *board.Game, depth int) error {
	m := n.moves[len(n.moves)-1]
	g.Play(m.point())
	child, err := s.find(s.key(g, n.key, depth), &s.main.node, &s.passed.node)
	if err == nil {
		child.ended = g.Passes() >= 2
		n.moves, n.edges = n.moves[:len(n.moves)-1], append(n.edges, edge{child: child, move: m})
	}
	return err
}

func (s *search) backUp(v *visit) {
	s.nodes++
	last := v.path[len(v.path)-1]
	if leaf := v.leaf; leaf.ended && last.node.edges[last.edge].visits >= leaf.visits {
		// The same result once more.
		leaf.own.weightSquares += leaf.own.weightSquares / float64(leaf.ownVisits)
		leaf.own.weight += leaf.own.weight / float64(leaf.ownVisits)
		leaf.ownVisits++
		s.update(leaf)
	}
	for _, at := range slices.Backward(v.path) {
		at.node.edges[at.edge].visits++
		s.update(at.node)
	}
	release(v.path)
}

func release(path []step) {
	for _, at := range path {
		at.node.running--
		at.node.edges[at.edge].running--
	}
}
