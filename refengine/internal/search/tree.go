// Package search is a Monte Carlo tree search with RAVE and priors, in which
// any number of threads grow one tree.
package search

import (
	"context"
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
	Board  *goban.Board // also the judge of superko
	ToMove goban.Color
	// Recent is the last move and the one before it, or passes.
	Recent [2]board.Point
	// Komi is what to take off Black's lead in area to get the score.
	Komi float64
	// Ambition raises the score that counts as a win for Black.
	Ambition float64
	Seed     uint32
}

// A Tree is a search. Between calls of Grow it keeps what it has learned. The
// zero Tree is ready for Start.
type Tree struct {
	Root
	start board.Board
	top   *node
	// idle has one edge, a pass. A few playouts start there, to see what the
	// opponent threatens.
	idle    *node
	pool    pool
	workers []*worker
	full    atomic.Bool

	mu      sync.Mutex
	tallies Tallies
}

// Prepare unpacks the weights, which would otherwise delay the first search.
func Prepare() {
	playout.Default()
	prior.Prepare()
}

// Start prepares to search a position with up to so many threads and bytes of
// nodes. If path is not nil, it leads there from the last position, and that
// part of the tree is kept.
func (t *Tree) Start(root Root, path []goban.Move, threads int, memory int64) {
	limit := int(memory / nodeBytes)
	if limit < t.pool.made {
		t.top, t.idle, t.pool = nil, nil, pool{}
	}
	t.pool.limit = limit
	if root.Komi != t.Komi || root.Ambition != t.Ambition {
		path = nil // the old results are those of another game
	}
	t.follow(path, root.ToMove)
	t.pool.put(t.idle)

	t.Root, t.tallies = root, Tallies{}
	t.start.Load(root.Board, root.ToMove)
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
	t.plant()
}

// follow makes the node at the end of path the top, and frees all others.
func (t *Tree) follow(path []goban.Move, toMove goban.Color) {
	old, c := t.top, t.ToMove
	link := &t.top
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
	t.top = kept
}

var onlyPass = edge{point: board.Pass, prior: 1}

// plant makes sure of a top node whose moves all obey the game's rules.
func (t *Tree) plant() {
	t.idle = t.pool.get()
	t.idle.edges[0], t.idle.count = onlyPass, 1
	if t.top == nil {
		t.top = t.pool.get()
		t.worker(0).expand(t.top, &t.start, 0.5)
	}
	n := t.top
	n.count = len(slices.DeleteFunc(n.edges[:n.count], func(e edge) bool {
		illegal := !t.Board.Legal(e.point.Move(t.ToMove))
		if illegal {
			t.pool.put(e.child)
		}
		return illegal
	}))
	if n.count == 0 {
		n.edges[0], n.count = onlyPass, 1
	}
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
		for few := int64(8); t.prune(ctx, t.top, few)+t.prune(ctx, t.idle, few) > t.pool.limit/2; {
			few *= 2
		}
	}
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
