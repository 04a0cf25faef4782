package playout

import (
	"math/bits"
	"slices"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/board"
)

// maxDeadShape is the size of the largest space that is only one eye.
const maxDeadShape = 6

// Sensible reports whether a playout may play the empty point p: the move is
// legal, fills no eye, and gives up several stones only to kill. That last
// rule is what keeps a seki standing.
func Sensible(b *board.Board, p board.Point) bool {
	shape, c := b.Shape(p), b.ToMove
	if free := shape.Where(goban.Empty) & board.SideMask; free&(free-1) != 0 {
		return true
	}
	if !b.Legal(p) || FillsEye(b, p) {
		return false
	}
	if b.LibertiesAfter(p, c, 2) == 2 || b.Captures(p, c) > 0 {
		return true
	}
	return killingSacrifice(b, p)
}

// FillsEye reports whether p is a true eye of the player to move that no
// chain in atari needs as a connection.
func FillsEye(b *board.Board, p board.Point) bool {
	if !b.Shape(p).IsEye(b.ToMove) {
		return false
	}
	for _, d := range board.Sides {
		if b.At(p+d) == b.ToMove && b.Liberties(p+d) == 1 {
			return false
		}
	}
	return true
}

// killingSacrifice judges a self-atari at p. It may be a throw-in, or it may
// fill an eye space with a shape whose capture leaves only one eye.
func killingSacrifice(b *board.Board, p board.Point) bool {
	c := b.ToMove
	var heads [4]board.Point
	friends := b.Adjacent(heads[:0], p, c)
	weakest := board.MaxArea
	for _, d := range board.Sides {
		if b.At(p+d) == board.Other(c) {
			weakest = min(weakest, b.Liberties(p+d))
		}
	}
	if len(friends) == 0 {
		return weakest <= 3 || b.Shape(p).Where(c) != 0
	}
	if weakest > 2 && !lastResort(b, friends) {
		return false
	}

	var buffer [maxDeadShape]board.Point
	stones := append(buffer[:0], p)
	for _, head := range friends {
		if len(stones)+b.Stones(head) > maxDeadShape {
			return false
		}
		for s, n := head, b.Stones(head); n > 0; s, n = b.Next(s), n-1 {
			stones = append(stones, s)
		}
		if b.Liberties(head) == 2 {
			x, y := b.TwoLiberties(head)
			if other := x + y - p; b.LibertiesAfter(other, c, 2) == 2 || b.Shape(other).IsEye(c) {
				return false // the chain can connect out, or has an eye of its own
			}
		}
	}
	_, dead := deadShape(stones)
	return dead
}

// lastResort reports whether the chains that a self-atari joins have an enemy
// with two liberties, so that the sacrifice is part of a fight to the death.
func lastResort(b *board.Board, friends []board.Point) bool {
	var heads [1]board.Point
	return b.Stones(friends[0]) < maxDeadShape && len(b.WeakEnemies(heads[:0], friends[0], 2)) > 0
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
		if shape.Where(board.Other(owner))&board.SideMask != 0 || bits.OnesCount16(uint16(shape.Where(goban.Empty))) > 5 {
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
