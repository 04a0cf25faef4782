package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/board"
)

// A Tally sums up the final boards of playouts. It holds only whole numbers,
// so the order in which threads add to it does not matter.
type Tally struct {
	Playouts int64

	leads, squares int64 // Black's lead in area
	owned          [board.Span]int64
}

// count adds a final board, and returns Black's lead in area.
func (t *Tally) count(b *board.Board) int64 {
	var lead int64
	for y := range b.Size.Height {
		first := board.From(goban.Point{Y: y})
		for p := first; p < first+board.Point(b.Size.Width); p++ {
			owner := b.Owner(p)
			sign := int64(owner&1) - int64(owner>>1)
			t.owned[p.Index()] += sign
			lead += sign
		}
	}
	t.Playouts++
	t.leads += lead
	t.squares += lead * lead
	return lead
}

func (t *Tally) add(other *Tally) {
	t.Playouts += other.Playouts
	t.leads += other.leads
	t.squares += other.squares
	for p, n := range &other.owned {
		t.owned[p] += n
	}
}

// Ownership returns a map from -1, always White's, to 1, always Black's.
func (t *Tally) Ownership(size goban.Size) []float64 {
	owners := make([]float64, size.Area())
	for p := range size.Points() {
		owners[size.Index(p)] = float64(t.owned[board.From(p)]) / float64(max(t.Playouts, 1))
	}
	return owners
}

// Lead returns the mean and the standard deviation of Black's lead in area.
func (t *Tally) Lead() (mean, deviation float64) {
	n := float64(max(t.Playouts, 1))
	mean = float64(t.leads) / n
	return mean, math.Sqrt(max(float64(t.squares)/n-float64(mean*mean), 0))
}

// Tally returns the playouts since Start, but for a few that are on their way.
func (t *Tree) Tally() *Tally {
	t.mu.Lock()
	defer t.mu.Unlock()
	return new(t.tally)
}

// A Line is a move from the root, and what the search makes of it.
type Line struct {
	Move      goban.Move
	Visits    int64
	Result    float64 // 0 to 1, for the player who makes the move
	Score     float64 // from Black's side
	Variation []goban.Move
}

// Lines returns up to so many moves, best first, each with a variation of up
// to depth moves. There is at least one. It may be called during Grow.
func (t *Tree) Lines(most, depth int) []Line {
	t.top.Lock()
	edges, count := t.top.edges, t.top.count
	t.top.Unlock()
	slices.SortStableFunc(edges[:count], func(x, y edge) int {
		return cmp.Or(cmp.Compare(y.own.count, x.own.count), cmp.Compare(y.own.value, x.own.value))
	})
	var lines []Line
	for i, e := range edges[:min(count, most)] {
		if i > 0 && e.own.count == 0 {
			break
		}
		lines = append(lines, Line{
			Move: e.point.Move(t.ToMove), Visits: int64(e.own.count),
			Result: float64(e.own.value), Score: float64(e.score),
			Variation: variation(e.child, board.Other(t.ToMove), depth),
		})
	}
	return lines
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
