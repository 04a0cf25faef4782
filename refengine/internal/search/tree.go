// Package search is a Monte Carlo tree search with RAVE and priors, in which
// any number of threads grow one tree.
package search

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/playout"
	"github.com/gkekit/gkekit/refengine/internal/prior"
)

// A Root is the position to search.
type Root struct {
	Params
	Board *goban.Board // the judge of superko
	// Stones is Board, less any stones that setup has left without a liberty.
	Stones *goban.Board
	ToMove goban.Color
	// Recent is the last move and the one before it, or passes.
	Recent [2]board.Point
	// Komi is what to take off Black's lead in area to get the score.
	Komi float64
	// DynamicKomi raises the score that counts as a win for Black.
	DynamicKomi float64
	Seed        uint32
	// Permitted, if not nil, holds the only moves that each color may make
	// within Depth moves of the root.
	Permitted *[goban.White + 1]prior.Mask
	Depth     int
	// MoveOwnership asks for the Ownership of each Line.
	MoveOwnership bool
}

// A Tree is a search. Between calls of Grow it keeps what it has learned. The
// zero Tree is ready for Start.
type Tree struct {
	Root
	start board.Board
	root  *node
	// passRoot has one edge, a pass. A few playouts start there, to see what the
	// opponent threatens.
	passRoot *node
	pool     pool
	workers  []*worker
	full     atomic.Bool

	mu      sync.Mutex
	tallies Tallies
	byMove  map[board.Point]*Tally // of the root's moves, if MoveOwnership is set
	policy  []float64
}

// Prepare unpacks the weights, which would otherwise delay the first search.
func Prepare() error { return errors.Join(playout.Prepare(), prior.Prepare()) }

// Start prepares to search a position with up to so many threads and bytes of
// nodes. If path is not nil, it leads there from the last position, and that
// part of the tree is kept.
func (t *Tree) Start(root Root, path []goban.Move, threads int, memory int64) {
	limit := int(memory / nodeBytes)
	if limit < t.pool.made {
		t.root, t.passRoot, t.pool = nil, nil, pool{}
	}
	t.pool.limit = limit
	// A dynamic komi fades by a few points a move at most, and new results soon
	// outweigh those for the old one.
	const fading = 4
	if root.Komi != t.Komi || math.Abs(root.DynamicKomi-t.DynamicKomi) > fading || root.Params != t.Params || root.Permitted != nil || t.Permitted != nil {
		path = nil // the old results are those of another game
	}
	t.follow(path, root.ToMove)
	t.pool.put(t.passRoot)

	t.Root, t.tallies, t.byMove = root, Tallies{}, map[board.Point]*Tally{}
	t.start.Load(cmp.Or(root.Stones, root.Board), root.ToMove)
	t.start.Last, t.start.Before = root.Recent[0], root.Recent[1]
	if t.start.At(t.start.Last) != board.Other(root.ToMove) {
		t.start.Last = board.Pass
	}
	for len(t.workers) < threads {
		t.workers = append(t.workers, nil) // made when its thread comes
	}
	for i, w := range t.workers {
		if w != nil {
			w.reset(i)
		}
	}
	t.prepareRoot()
	t.ratePolicy()
}

// follow makes the node at the end of path the root, and frees all others.
func (t *Tree) follow(path []goban.Move, toMove goban.Color) {
	old, c := t.root, t.ToMove
	link := &t.root
	for _, m := range path {
		if *link == nil {
			break
		}
		edges := (*link).edges[:(*link).count]
		i := slices.IndexFunc(edges, func(e edge) bool { return e.point.Move(c) == m })
		if i < 0 {
			link = new(*node)
			break
		}
		link, c = &edges[i].child, board.Other(c)
	}
	var kept *node
	if path != nil && c == toMove {
		kept, *link = *link, nil
	}
	if kept != old {
		t.pool.put(old)
	}
	t.root = kept
}

var onlyPass = edge{point: board.Pass, prior: 1}

// prepareRoot makes sure of a root node whose moves all obey the game's rules.
func (t *Tree) prepareRoot() {
	t.passRoot = t.pool.get()
	t.passRoot.edges[0], t.passRoot.count = onlyPass, 1
	if t.root == nil {
		t.root = t.pool.get()
		t.worker(0).addEdges(t.root, &t.start, 0, 0.5)
	}
	n := t.root
	n.count = len(slices.DeleteFunc(n.edges[:n.count], func(e edge) bool {
		mask := t.mask(t.ToMove, 0)
		illegal := !t.Board.Legal(e.point.Move(t.ToMove)) || mask != nil && !mask[e.point]
		if illegal {
			t.pool.put(e.child)
		}
		return illegal
	}))
	if n.count == 0 {
		n.edges[0], n.count = edge{point: t.lastResort(), prior: 1}, 1
	}
}

// mask returns the moves that c may make at some depth, or nil for all.
func (t *Tree) mask(c goban.Color, depth int) *prior.Mask {
	if t.Permitted == nil || depth >= t.Depth {
		return nil
	}
	return &t.Permitted[c]
}

// lastResort returns a pass or, if that is not permitted, any play that is.
func (t *Tree) lastResort() board.Point {
	if mask := t.mask(t.ToMove, 0); mask != nil && !mask[board.Pass] {
		for _, p := range t.start.Empties() {
			if mask[p] && t.Board.Legal(p.Move(t.ToMove)) {
				return p
			}
		}
	}
	return board.Pass
}

func (t *Tree) worker(i int) *worker {
	if t.workers[i] == nil {
		t.workers[i] = newWorker(t)
		t.workers[i].reset(i)
	}
	return t.workers[i]
}

// Grow runs playouts on the threads of parallel. Each thread asks more before
// every playout, and all end when one is told no or ctx ends. The first
// playout is made in any case, so that there is something to report.
func (t *Tree) Grow(ctx context.Context, parallel func(func(worker int)), more func(worker int) bool) {
	var done atomic.Bool
	more(0)
	t.worker(0).simulate()
	for {
		t.full.Store(false)
		parallel(func(i int) {
			w := t.worker(i)
			defer w.flush()
			for !done.Load() && !t.full.Load() {
				if ctx.Err() != nil || !more(i) {
					done.Store(true)
					return
				}
				w.simulate()
			}
		})
		if done.Load() || ctx.Err() != nil {
			return
		}
		for few := int64(8); t.prune(ctx, t.root, few)+t.prune(ctx, t.passRoot, few) > t.pool.limit/2; {
			few *= 2
		}
	}
}

// StudyPass runs playouts on this thread until so many have begun with a pass,
// and as many without, or until more says no. It reports whether any were missing.
func (t *Tree) StudyPass(playouts int64, more func() bool) bool {
	w, tallies := t.worker(0), t.Tallies()
	defer w.flush()
	passes, plays := playouts-tallies.Passed.Playouts, playouts-tallies.Played.Playouts
	for i := int64(0); i < max(passes, plays) && more(); i++ {
		if i < passes {
			w.playFrom(t.passRoot, &w.tallies.Passed)
		}
		if i < plays {
			w.playFrom(t.root, &w.tallies.Played)
		}
	}
	return max(passes, plays) > 0
}

// prune frees the subtrees of moves with few playouts, and returns how many
// nodes are left. The moves keep their results, and grow new subtrees if the
// search comes back to them.
func (t *Tree) prune(ctx context.Context, n *node, few int64) int {
	if ctx.Err() != nil {
		return 0
	}
	left := 1
	for i := range n.count {
		switch e := &n.edges[i]; {
		case e.child == nil:
		case int64(e.own.count) < few:
			t.pool.put(e.child)
			e.child = nil
		default:
			left += t.prune(ctx, e.child, few)
		}
	}
	return left
}
