package goban

import (
	"math/bits"
	"slices"
)

// pointSet is small enough to live on the stack.
type pointSet [MaxSize]uint32

func (s *pointSet) has(p Point) bool { return s[p.Y]&(1<<p.X) != 0 }

// add reports whether p is new to the set.
func (s *pointSet) add(p Point) bool {
	fresh := !s.has(p)
	s[p.Y] |= 1 << p.X
	return fresh
}

// Group returns the stones connected to the one at p, and their liberties.
// An empty point has neither.
func (b *Board) Group(p Point) (stones, liberties []Point) {
	if b.At(p) == Empty {
		return nil, nil
	}
	stones, border := b.region(p)
	return stones, slices.DeleteFunc(border, func(q Point) bool { return b.At(q) != Empty })
}

// Breathless returns the stones that have no liberty, which only setup can leave.
func (b *Board) Breathless() (points []Point) {
	var seen pointSet
	for p := range b.size.Points() {
		if !seen.has(p) {
			stones, liberties := b.Group(p)
			if seen.addAll(stones); len(liberties) == 0 {
				points = append(points, stones...)
			}
		}
	}
	return points
}

// IsEye reports whether p is an eye that c should not fill: all its neighbors
// are c's, and the opponent holds too few diagonals to make it false.
func (b *Board) IsEye(c Color, p Point) bool {
	if b.At(p) != Empty {
		return false
	}
	allowed := -3 // becomes 1 with four neighbors, 0 or less on the edge
	for q := range b.size.Neighbors(p) {
		if b.At(q) != c {
			return false
		}
		allowed++
	}
	enemies := 0
	for _, q := range [...]Point{{p.X - 1, p.Y - 1}, {p.X + 1, p.Y - 1}, {p.X - 1, p.Y + 1}, {p.X + 1, p.Y + 1}} {
		if b.size.Contains(q) && b.At(q) == c.Opponent() {
			enemies++
		}
	}
	return enemies <= max(allowed, 0)
}

// region returns the connected points of p's color, and those around them.
func (b *Board) region(p Point) (inside, border []Point) {
	return b.size.flood(p, func(q Point) bool { return b.At(q) == b.At(p) })
}

// flood returns the points that p reaches through those that are open, and the
// points around them.
func (s Size) flood(p Point, open func(Point) bool) (inside, border []Point) {
	var seen pointSet
	seen.add(p)
	inside = []Point{p}
	for i := 0; i < len(inside); i++ {
		for q := range s.Neighbors(inside[i]) {
			switch {
			case !seen.add(q):
			case open(q):
				inside = append(inside, q)
			default:
				border = append(border, q)
			}
		}
	}
	return inside, border
}

// breathes reports whether the group at p has a liberty outside seen.
func (b *Board) breathes(p Point, seen *pointSet) bool {
	seen.add(p)
	for q := range b.size.Neighbors(p) {
		if c := b.At(q); (c == Empty || c == b.At(p)) && seen.add(q) && (c == Empty || b.breathes(q, seen)) {
			return true
		}
	}
	return false
}

// casualties returns the stones that the play m would take off the board: the
// opponent's, or after a suicide the mover's, the new one included. They are
// appended to an empty buffer, since every job replays its whole game.
func (b *Board) casualties(m Move, buffer []Point) (removed []Point, suicide bool) {
	removed, alive := buffer, false
	for q := range b.size.Neighbors(m.Point) {
		c := b.At(q)
		if c == Empty || c == m.Color && alive {
			alive = true
			continue
		}
		var seen pointSet
		seen.add(m.Point)
		if breathes := b.breathes(q, &seen); c == m.Color {
			alive = breathes
		} else if !breathes && !slices.Contains(removed, q) {
			removed = seen.appendOf(removed, b, c)
		}
	}
	if alive || len(removed) > 0 {
		return removed, false
	}
	own, _ := b.size.flood(m.Point, func(q Point) bool { return b.At(q) == m.Color })
	return own, true
}

// appendOf appends the points of the set that hold a color.
func (s *pointSet) appendOf(points []Point, b *Board, c Color) []Point {
	for y, row := range s {
		for ; row != 0; row &= row - 1 {
			if p := (Point{bits.TrailingZeros32(row), y}); b.At(p) == c {
				points = append(points, p)
			}
		}
	}
	return points
}

// isKoStone reports whether the stone at p stands alone, with one liberty.
func (b *Board) isKoStone(p Point) bool {
	liberties := 0
	for q := range b.size.Neighbors(p) {
		if c := b.At(q); c == b.At(p) {
			return false
		} else if c == Empty {
			liberties++
		}
	}
	return liberties == 1
}
