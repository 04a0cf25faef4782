// Package reading answers tactical questions exactly, by trying moves and
// taking them back on a board made of revertable objects.
package reading

import (
	"slices"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/revert"
)

// A Reader holds a position. It belongs to one thread.
type Reader struct {
	history revert.History
	stones  *revert.Slice[goban.Color]
	ko      *revert.Value[ko]
	size    goban.Size

	budget int

	// Scratch for walking a chain.
	seen           [board.Span]uint32
	walks          uint32
	found, fleeing [board.MaxArea]board.Point
}

// A ko is a play that is forbidden.
type ko struct {
	point board.Point
	color goban.Color
}

// New returns a reader, which needs Load before anything else.
func New() *Reader {
	r := new(Reader)
	r.stones = revert.NewSlice[goban.Color](&r.history, board.Span)
	r.ko = revert.NewValue(&r.history, ko{})
	return r
}

// Load takes the position of b. No move may be waiting for Undo.
func (r *Reader) Load(b *board.Board) {
	for p := range board.Point((max(b.Size.Height, r.size.Height) + 2) * board.Stride) {
		if c := b.At(p); c != r.At(p) {
			r.stones.Set(int(p), c)
		}
	}
	r.size = b.Size
	r.ko.Set(ko{b.Ko, b.ToMove})
}

// At returns the color at p.
func (r *Reader) At(p board.Point) goban.Color { return r.stones.At(int(p)) }

// Try plays c on the empty point p if that is legal. Undo takes it back.
func (r *Reader) Try(p board.Point, c goban.Color) bool {
	if r.ko.Get() == (ko{p, c}) {
		return false
	}
	r.history.Begin()
	r.stones.Set(int(p), c)
	captured, free, friends := 0, 0, 0
	var last board.Point
	for _, d := range board.Sides {
		switch q := p + d; r.At(q) {
		case goban.Empty:
			free++
		case c:
			friends++
		case board.Other(c):
			if stones, liberties := r.walk(q, 1); liberties.n == 0 {
				for _, s := range stones {
					r.stones.Set(int(s), goban.Empty)
				}
				captured, last = captured+len(stones), q
			}
		}
	}
	if captured == 1 && free+friends == 0 {
		r.ko.Set(ko{last, board.Other(c)})
	} else {
		r.ko.Set(ko{})
	}
	if captured+free == 0 && r.liberties(p, 1).n == 0 {
		r.Undo()
		return false
	}
	return true
}

// Undo takes back the last move that Try made.
func (r *Reader) Undo() { r.history.Revert() }

// few is a short list of points.
type few struct {
	points [7]board.Point
	n      int16
}

func (f *few) list() []board.Point { return f.points[:f.n] }

func (f *few) add(p board.Point) {
	if int(f.n) < len(f.points) && !slices.Contains(f.list(), p) {
		f.points[f.n] = p
		f.n++
	}
}

// liberties returns those of the chain at p, but may stop once it has enough.
func (r *Reader) liberties(p board.Point, enough int16) few {
	_, liberties := r.walk(p, enough)
	return liberties
}

// walk visits the chain at p until it has found enough liberties. The stones
// are valid until the next walk.
func (r *Reader) walk(p board.Point, enough int16) (stones []board.Point, liberties few) {
	if r.walks++; r.walks == 0 {
		r.seen, r.walks = [board.Span]uint32{}, 1
	}
	c := r.At(p)
	r.seen[p.Index()] = r.walks
	stones = append(r.found[:0], p)
	for i := 0; i < len(stones) && liberties.n < enough; i++ {
		for _, d := range board.Sides {
			switch q := stones[i] + d; r.At(q) {
			case goban.Empty:
				liberties.add(q)
			case c:
				if r.seen[q.Index()] != r.walks {
					r.seen[q.Index()] = r.walks
					stones = append(stones, q)
				}
			}
		}
	}
	return stones, liberties
}
