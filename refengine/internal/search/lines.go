package search

import (
	"cmp"
	"slices"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// A Line is a move from the root, and what the search makes of it.
type Line struct {
	Move      goban.Move
	Visits    int64
	WinRate   float64 // 0 to 1, for the player who makes the move
	Prior     float64
	Score     float64 // from Black's side
	Variation []goban.Move
	Ownership []float64 // if Root.MoveOwnership asks for it
}

// Lines returns up to so many moves, best first, each with a variation of up
// to depth moves. There is at least one. It may be called during Grow.
func (t *Tree) Lines(most, depth int) []Line {
	t.root.Lock()
	edges, count := t.root.edges, t.root.count
	t.root.Unlock()
	slices.SortStableFunc(edges[:count], func(x, y edge) int {
		return cmp.Or(cmp.Compare(y.own.count, x.own.count), cmp.Compare(y.own.value, x.own.value))
	})
	var lines []Line
	for i, e := range edges[:min(count, most)] {
		if i > 0 && e.own.count == 0 {
			break
		}
		lines = append(lines, t.line(&e, depth))
	}
	return lines
}

// Pass returns what the playouts that begin with a pass make of it. It must not
// be called during Grow.
func (t *Tree) Pass() Line { return t.line(&t.passRoot.edges[0], 0) }

func (t *Tree) line(e *edge, depth int) Line {
	return Line{
		Move: e.point.Move(t.ToMove), Visits: int64(e.own.count),
		WinRate: t.winRate(e), Score: float64(e.score), Prior: float64(e.prior),
		Variation: variation(e.child, board.Other(t.ToMove), depth), Ownership: t.ownershipAfter(e.point),
	}
}

// winRate takes the bonus for the margin out of a move's results again.
func (t *Tree) winRate(e *edge) float64 {
	lead := (e.score - float32(t.DynamicKomi)) * float32(t.ToMove.Sign())
	rate := (e.own.value - float32(t.ScoreUtility/2) - t.bonus(lead, t.start.Size)) / (1 - t.ScoreUtility)
	return float64(min(max(rate, 0), 1))
}

// ratePolicy takes the network's own view of every move: no restriction or
// temperature applies, and no move is left out as too unlikely.
func (t *Tree) ratePolicy() {
	var priors [board.Span]float64
	for _, m := range t.worker(0).policy.Moves(&t.start, board.MaxArea+1, nil, 1) {
		priors[m.Point] = float64(m.Prior)
	}
	t.policy = gkeabi.PolicyMap(t.Board, t.ToMove, func(m goban.Move) float64 {
		if m.Kind == goban.Pass {
			return priors[board.Pass]
		}
		return priors[board.From(m.Point)]
	})
}

// Policy returns the root's, as a gkeabi.Report has it. It must not be changed.
func (t *Tree) Policy() []float64 { return t.policy }

// Visits returns how many playouts have begun with one of the root's moves, in
// earlier searches too. It may be called during Grow.
func (t *Tree) Visits() (sum int64) {
	t.root.Lock()
	defer t.root.Unlock()
	for _, e := range t.root.edges[:t.root.count] {
		sum += int64(e.own.count)
	}
	return sum
}

// Gap returns how many more playouts the best move has than any other.
func (t *Tree) Gap() int64 {
	t.root.Lock()
	defer t.root.Unlock()
	var first, second int32
	for _, e := range t.root.edges[:t.root.count] {
		first, second = max(first, e.own.count), max(second, min(first, e.own.count))
	}
	return int64(first - second)
}

func variation(n *node, c goban.Color, depth int) (moves []goban.Move) {
	for ; n != nil && len(moves) < depth; c = board.Other(c) {
		n.Lock()
		best := *n.busiest()
		n.Unlock()
		if best.own.count == 0 {
			break
		}
		moves, n = append(moves, best.point.Move(c)), best.child
	}
	return moves
}
