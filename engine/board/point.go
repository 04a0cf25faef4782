// Package board is a board for searches. A Board is a flat value that plays a
// move in some tens of nanoseconds, never allocates, and knows every chain's
// exact liberties. It has simple ko, no suicide and no undo: copy it instead.
// A Game adds the rules, komi, a hash and the history.
package board

import (
	"iter"
	"math/bits"

	"github.com/gkekit/gkekit/goban"
)

// A Point indexes a grid with a frame of Edge around the board, so that every
// point of the board has eight neighbors at fixed offsets.
type Point int16

const (
	// Stride is the distance between two rows.
	Stride = 32
	// Span is the length of an array indexed by Point.
	Span = Stride * Stride
	// Pass lies on the frame. It also stands for "no point".
	Pass Point = 0
	// MaxArea is the number of points on the largest board.
	MaxArea = goban.MaxSize * goban.MaxSize
	// Edge is the color of the frame.
	Edge = goban.Color(3)
)

// Around holds the offsets of a point's neighbors: first the four sides, then
// the four corners, each clockwise. Around[i^2] is opposite to Around[i].
var Around = [8]Point{-Stride, 1, Stride, -1, 1 - Stride, 1 + Stride, Stride - 1, -Stride - 1}

// Sides holds the offsets of the four points that touch a point.
var Sides = (*[4]Point)(Around[:4])

// From converts a point of package goban.
func From(p goban.Point) Point { return Point((p.Y+1)*Stride + p.X + 1) }

// Goban is the inverse of From.
func (p Point) Goban() goban.Point { return goban.Point{X: int(p%Stride) - 1, Y: int(p/Stride) - 1} }

// Move returns the move in which c plays p, or passes.
func (p Point) Move(c goban.Color) goban.Move {
	if p == Pass {
		return c.Pass()
	}
	return c.Play(p.Goban())
}

// Points returns the points of a board, in the order of goban.Size.Index.
func Points(size goban.Size) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for y := range size.Height {
			for x := range size.Width {
				if !yield(From(goban.Point{X: x, Y: y})) {
					return
				}
			}
		}
	}
}

// A Set is a set of points.
type Set [Span / 32]uint32

// Add puts p into the set.
func (s *Set) Add(p Point) { s[p.Index()/32] |= 1 << (p.Index() % 32) }

// Has reports whether p is in the set.
func (s *Set) Has(p Point) bool { return s[p.Index()/32]>>(p.Index()%32)&1 != 0 }

// Index returns p in a form that spares an array of length Span its bounds
// check.
func (p Point) Index() uint { return uint(p) % Span }

// Other returns the opponent of a player, without a branch.
func Other(c goban.Color) goban.Color { return c ^ 3 }

// A Shape is the colors of the eight points around a point, two bits each, in
// the order of Around.
type Shape uint16

// At returns the color of neighbor i.
func (s Shape) At(i int) goban.Color { return goban.Color(s >> (2 * i) & 3) }

// Where returns a mask with bit 2i set if neighbor i has color c.
func (s Shape) Where(c goban.Color) Shape {
	s ^= Shape(c) * 0x5555
	return ^(s | s>>1) & 0x5555
}

// First returns the first neighbor in a mask from Where.
func (s Shape) First() int { return bits.TrailingZeros32(uint32(s)|1<<16) / 2 & 7 }

// Count returns the number of neighbors in a mask from Where. It needs no
// instruction that old processors lack.
func (s Shape) Count() int { return int((s + s>>2) & 0x3333 * 0x1111 >> 12) }

// Masks for the result of Where.
const (
	SideMask   Shape = 0x0055
	CornerMask Shape = 0x5500
)

// Swapped returns the shape with black and white exchanged.
func (s Shape) Swapped() Shape { return s ^ (s^s>>1)&0x5555*3 }

// Enclosed reports whether all sides are c's or the edge.
func (s Shape) Enclosed(c goban.Color) bool { return s&(Shape(c)*SideMask) == Shape(c)*SideMask }

// IsEye reports whether the shape is that of a true eye of c.
func (s Shape) IsEye(c goban.Color) bool {
	if !s.Enclosed(c) {
		return false
	}
	enemies := s.Where(Other(c)) & CornerMask
	return enemies == 0 || enemies&(enemies-1) == 0 && s.Where(Edge) == 0
}
