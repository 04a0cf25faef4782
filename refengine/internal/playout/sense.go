package playout

import (
	"slices"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// maxDeadShape is the size of the largest space that is only one eye.
const maxDeadShape = 6

// Sensible reports whether a playout may play the empty point p: the move is
// legal, fills no eye, gives up several stones only to kill, and attacks none
// whose capture would be fatal. Those last rules keep a seki standing.
func Sensible(b *board.Board, p board.Point) bool {
	shape, c := b.Shape(p), b.ToMove
	if free := shape.Where(goban.Empty) & board.SideMask; free&(free-1) != 0 {
		return true
	}
	if shape.Enclosed(c) && !joinsAtari(b, p) {
		// Even a false eye is a liberty that the opponent cannot take.
		return !shape.IsEye(c) && b.LibertiesAfter(p, c, 3) == 3
	}
	if !b.Legal(p) {
		return false
	}
	if b.LibertiesAfter(p, c, 2) == 2 {
		return !poisoned(b, p)
	}
	return b.Captures(p, c) > 0 || sacrifice(b, p)
}

// FillsEye reports whether p is a true eye of the player to move that no
// chain in atari needs as a connection.
func FillsEye(b *board.Board, p board.Point) bool {
	return b.Shape(p).IsEye(b.ToMove) && !joinsAtari(b, p)
}

func joinsAtari(b *board.Board, p board.Point) bool {
	for _, d := range board.Sides {
		if b.At(p+d) == b.ToMove && b.Liberties(p+d) == 1 {
			return true
		}
	}
	return false
}

// poisoned reports whether p puts stones in atari that lie in the only eye
// space of the mover's chain. Taking them would leave one eye, while leaving
// them is seki, since they cannot grow into a larger dead shape.
func poisoned(b *board.Board, p board.Point) bool {
	c, shape := b.ToMove, b.Shape(p)
	enemies, friends := shape.Where(board.Other(c))&board.SideMask, shape.Where(c)&board.SideMask
	if enemies == 0 || friends == 0 {
		return false
	}
	bait := b.Head(p + board.Around[enemies.First()])
	if b.Liberties(bait) != 2 || b.Stones(bait) < 3 || b.Stones(bait) > maxDeadShape {
		return false
	}
	own := b.Head(p + board.Around[friends.First()])
	x, y := b.TwoLiberties(bait)
	var buffer [maxDeadShape + 2]board.Point
	space := b.AppendStones(append(buffer[:0], x, y), bait)
	for _, s := range space {
		for _, d := range board.Sides {
			if q := s + d; b.At(q) != board.Edge && b.Head(q) != own && !slices.Contains(space, q) {
				return false
			}
		}
	}
	if _, dead := deadShape(space[2:]); !dead {
		return false
	}
	for _, grown := range [...]board.Point{x, y} {
		space[1] = grown
		if _, dead := deadShape(space[1:]); dead {
			return false
		}
	}
	var liberties [8]board.Point
	return b.Liberties(own) <= len(liberties) &&
		!slices.ContainsFunc(b.ListLiberties(liberties[:], own), func(q board.Point) bool { return b.Shape(q).Enclosed(c) })
}

// sacrifice judges a self-atari at p. It may be a throw-in, or it may fill an
// eye space with a shape whose capture leaves the enemy only one eye.
func sacrifice(b *board.Board, p board.Point) bool {
	c := b.ToMove
	var heads [4]board.Point
	friends := b.Adjacent(heads[:0], p, c)
	if len(friends) == 0 {
		return true
	}

	var buffer [maxDeadShape]board.Point
	stones, last := append(buffer[:0], p), board.Pass
	for _, head := range friends {
		if len(stones)+b.Stones(head) > maxDeadShape {
			return false
		}
		stones = b.AppendStones(stones, head)
		if b.Liberties(head) == 2 {
			x, y := b.TwoLiberties(head)
			last = x + y - p
		}
	}
	if free := b.Shape(p).Where(goban.Empty) & board.SideMask; free != 0 {
		last = p + board.Around[free.First()]
	}
	if _, dead := deadShape(stones); !dead || b.Shape(last).Enclosed(c) {
		return false
	}
	return besieged(b, stones, last)
}

// besieged reports whether the enemies around a sacrifice have nothing but the
// space that it fills: no other eye, and no liberty that could be taken first.
// The stones would have last as their only liberty.
func besieged(b *board.Board, stones []board.Point, last board.Point) bool {
	c := b.ToMove
	var heads [2*maxDeadShape + 2]board.Point
	enemies := heads[:0]
	for _, s := range stones {
		enemies = b.Adjacent(enemies, s, board.Other(c))
	}
	for _, enemy := range enemies {
		var buffer [4]board.Point
		if b.Liberties(enemy) > len(buffer) {
			return false
		}
		for _, q := range b.ListLiberties(buffer[:], enemy) {
			if q == stones[0] || q == last {
				continue
			}
			shape := b.Shape(q) // as it will be when the stones are gone
			for i, d := range board.Around {
				if slices.Contains(stones, q+d) {
					shape &^= 3 << (2 * i)
				}
			}
			if shape.IsEye(board.Other(c)) || b.LibertiesAfter(q, c, 2) == 2 {
				return false
			}
		}
	}
	return true
}

// deadShape reports whether a connected space makes only one eye if the
// attacker moves first, and returns its vital point if it has just one.
func deadShape(space []board.Point) (vital board.Point, dead bool) {
	links, most := 0, 0
	for _, p := range space {
		n := 0
		for _, q := range space {
			if d := p - q; d == 1 || d == -1 || d == board.Stride || d == -board.Stride {
				n++
			}
		}
		links += n
		if n > most {
			most, vital = n, p
		}
	}
	hasSquare := links/2 >= len(space)
	switch size := len(space); {
	case size <= 2, size == 4 && hasSquare:
		return board.Pass, true
	case most == size-1, hasSquare && most == size-2:
		return vital, true
	}
	return board.Pass, false
}

// vitalPointAt returns the vital point and the size of the empty space at p,
// if it is a dead shape and only owner's stones border it.
func vitalPointAt(b *board.Board, p board.Point, owner goban.Color) (board.Point, int) {
	var buffer [maxDeadShape]board.Point
	space := append(buffer[:0], p)
	for i := 0; i < len(space); i++ {
		shape := b.Shape(space[i])
		if shape.Where(board.Other(owner))&board.SideMask != 0 || shape.Where(goban.Empty).Count() > 5 {
			return board.Pass, 0
		}
		for _, d := range board.Sides {
			if q := space[i] + d; b.At(q) == goban.Empty && !slices.Contains(space, q) {
				if len(space) == maxDeadShape {
					return board.Pass, 0
				}
				space = append(space, q)
			}
		}
	}
	vital, _ := deadShape(space)
	return vital, len(space)
}
