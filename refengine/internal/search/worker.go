package search

import (
	"slices"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/playout"
	"github.com/gkekit/gkekit/refengine/internal/prior"
)

const (
	maxDepth = 96
	// flushEvery is how many playouts a worker tallies before it shares them.
	flushEvery = 128
	// Passing is looked at seldom until the game nears its end.
	passSeldom, passOften = 64, 4
)

type step struct {
	node *node
	edge *edge
}

// A worker is all that one thread writes to, apart from the nodes.
type worker struct {
	tree    *Tree
	board   board.Board
	player  playout.Player
	policy  prior.Policy
	tallies Tallies
	// Every passEvery playouts, one begins with a pass.
	playouts, passEvery int
	cpuct               float32 // as of the last visit to the root

	path   [maxDepth]step
	record [maxDepth + 3*board.MaxArea]board.Point
	first  [board.Span]goban.Color // who played each point first, for RAVE
}

func newWorker(t *Tree) *worker {
	return &worker{tree: t, player: playout.Player{Policy: playout.Default()}}
}

func (w *worker) reset(index int) {
	w.playouts, w.passEvery = 0, passOften
	w.player.Rand = board.Rand(uint64(w.tree.Seed)<<32|uint64(index)) * 0x9e3779b97f4a7c15
}

// simulate makes the next playout.
func (w *worker) simulate() {
	if w.playouts++; w.playouts%w.passEvery == 0 {
		w.playFrom(w.tree.passRoot, &w.tallies.Passed)
	} else {
		w.playFrom(w.tree.root, &w.tallies.Played)
	}
	if w.playouts%flushEvery == 0 {
		w.flush()
	}
}

// playFrom goes down the tree, plays the game out, and records the result.
func (w *worker) playFrom(from *node, tally *Tally) {
	t, b := w.tree, &w.board
	b.CopyFrom(&t.start)
	path := w.descend(from)
	record := w.record[: 0 : len(path)+3*b.Size.Area()]
	for _, s := range path {
		record = append(record, s.edge.point)
	}
	record = w.player.Finish(b, record)

	score := float32(float64(tally.count(b)) - t.Komi)
	if t.MoveOwnership && from == t.root {
		t.tallyMove(path[0].edge.point, b)
	}
	// The late moves of a playout say little about what to play now.
	w.backUp(path, record[:min(len(record), len(path)+b.Size.Area()/3)], score)
}

// descend plays the most urgent moves until it leaves the tree.
func (w *worker) descend(n *node) []step {
	path := w.path[:0]
	for n != nil && len(path) < maxDepth {
		n.Lock()
		if n == w.tree.root {
			w.cpuct = w.tree.exploration(n.result.count)
		}
		e := n.choose(&w.tree.Params, w.cpuct)
		e.pending++
		child, own := e.child, e.own
		n.Unlock()

		path = append(path, step{n, e})
		secondPass := len(path) > 1 && e.point == board.Pass && w.board.Last == board.Pass
		w.board.Play(e.point)
		if child == nil && own.count >= w.tree.ExpandAfter && !secondPass {
			child = w.expand(n, e, len(path), 1-own.value)
		}
		n = child
	}
	return path
}

// expand gives an edge its node, unless memory has run out.
func (w *worker) expand(parent *node, e *edge, depth int, expected float32) *node {
	child := w.tree.pool.get()
	if child == nil {
		w.tree.full.Store(true)
		return nil
	}
	w.addEdges(child, &w.board, depth, expected)
	parent.Lock()
	defer parent.Unlock()
	if e.child == nil {
		e.child = child
	} else {
		w.tree.pool.put(child) // another thread was quicker
	}
	return e.child
}

// addEdges fills in an empty node.
func (w *worker) addEdges(n *node, b *board.Board, depth int, expected float32) {
	moves := w.policy.Moves(b, maxEdges, w.tree.mask(b.ToMove, depth), w.tree.PriorTemperature)
	n.result, n.count = mean{1, expected}, len(moves)
	for i, move := range moves {
		n.edges[i] = edge{point: move.Point, prior: move.Prior}
	}
}

// backUp adds the result of a game to the nodes that it passed.
func (w *worker) backUp(path []step, record []board.Point, score float32) {
	t := w.tree
	forBlack := t.reward(score-float32(t.DynamicKomi), t.start.Size)
	clear(w.first[:(t.start.Size.Height+1)*board.Stride])
	for i, p := range slices.Backward(record) {
		c := t.ToMove
		if i%2 == 1 {
			c = board.Other(c)
		}
		w.first[p.Index()] = c
		if i >= len(path) {
			continue
		}
		w.first[board.Pass] = goban.Empty // every game ends with passes
		result := forBlack
		if c == goban.White {
			result = 1 - forBlack
		}
		n, played := path[i].node, path[i].edge
		n.Lock()
		n.result.add(result)
		played.pending--
		played.own.add(result)
		played.score += (score - played.score) / played.own.cappedCount()
		for j := range n.width() {
			if e := &n.edges[j]; w.first[e.point.Index()] == c || e == played {
				e.rave.add(result)
			}
		}
		n.Unlock()
	}
}

// reward turns Black's lead into Black's result.
func (p *Params) reward(lead float32, size goban.Size) float32 {
	// A lead of less than half a point is only partly a win: a draw, or the
	// doubt in a count by territory.
	win := min(max(lead, -0.5), 0.5)
	return 0.5 + float32((1-p.ScoreUtility)*win) + p.bonus(lead, size)
}

// bonus is the part of a result that comes from the margin.
func (p *Params) bonus(lead float32, size goban.Size) float32 {
	return p.ScoreUtility / 2 * lead / (max(lead, -lead) + float32(size.Area())/5)
}

func (w *worker) flush() {
	t := w.tree
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tallies.Played.take(&w.tallies.Played, t.start.Size)
	t.tallies.Passed.take(&w.tallies.Passed, t.start.Size)
	w.playouts, w.passEvery = 0, passSeldom
	if t.tallies.Played.calm(t.start.Size) {
		w.passEvery = passOften
	}
}
