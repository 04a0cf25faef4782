package board

import "github.com/gkekit/gkekit/goban"

// A Symmetry is one of the eight ways to turn and mirror a board, numbered as
// in KataGo. The flips come first, and then the transposition.
type Symmetry uint8

// The bits of a Symmetry.
const (
	FlipY Symmetry = 1 << iota
	FlipX
	Transpose

	// Symmetries is how many there are.
	Symmetries = 8
)

// Apply returns where a point of a board goes. Pass stays Pass.
func (s Symmetry) Apply(p Point, size goban.Size) Point {
	if p == Pass {
		return p
	}
	q := p.Goban()
	if s&FlipY != 0 {
		q.Y = size.Height - 1 - q.Y
	}
	if s&FlipX != 0 {
		q.X = size.Width - 1 - q.X
	}
	if s&Transpose != 0 {
		q.X, q.Y = q.Y, q.X
	}
	return From(q)
}

// Size returns the shape of a board after the symmetry.
func (s Symmetry) Size(size goban.Size) goban.Size {
	if s&Transpose != 0 {
		return goban.Size{Width: size.Height, Height: size.Width}
	}
	return size
}
