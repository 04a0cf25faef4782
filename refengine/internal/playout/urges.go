package playout

import (
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// A motive is a tactical reason to play a point. Each has variants, by the size
// of the chain at stake and by how well the move works. "Pressed" chains are the
// mover's, and touch the last move.
const (
	captureLast      = iota // take the chain that just moved
	captureOther            // take any other chain
	captureToSave           // take a neighbor of a pressed chain in atari
	captureToRelieve        // or of one with two liberties
	escapePressed           // extend a pressed chain out of atari
	escapeOther             // or any other chain
	extendPressed           // extend a pressed chain with two liberties
	atariLast               // atari the chain that just moved
	atariNeighbor           // atari a neighbor of a pressed chain with two
	atariFollowUp           // atari a chain next to the mover's last stone
	raceAttack              // fill a liberty in a race at three liberties
	raceExtend              // gain liberties in such a race
	vitalPoint              // make or spoil two eyes in a small space
	motives

	sizes, grades = 3, 4
	// VariantsEach is the number of variants of one motive.
	VariantsEach = sizes * grades
	// Variants is the number of variants of all motives together.
	Variants = motives * VariantsEach
	// MaxUrges is the most urges that Find returns.
	MaxUrges = 64
)

// An Urge is a move with a motive. One move may have several.
type Urge struct {
	Point   board.Point
	Variant uint8
}

// Urges finds the tactical moves of a position.
type Urges struct {
	b    *board.Board
	list [MaxUrges]Urge
	n    int
}

// Find returns the urges of the player to move, valid until the next call.
// Some may be illegal or senseless.
func (u *Urges) Find(b *board.Board) []Urge {
	u.pressing(b)
	u.minor()
	return u.list[:u.n]
}

// pressing starts the list with the answers to an atari by the last move.
func (u *Urges) pressing(b *board.Board) []Urge {
	u.b, u.n = b, 0
	if b.Last == board.Pass {
		return nil
	}
	var heads [4]board.Point
	for _, head := range b.Adjacent(heads[:0], b.Last, b.ToMove) {
		if b.Liberties(head) != 1 {
			continue
		}
		p, stones := b.Liberty(head), b.Stones(head)
		if room := b.LibertiesAfter(p, b.ToMove, 3); room >= 2 {
			u.add(escapePressed, p, stones, u.escapeGrade(p, room))
		}
		var enemies [4]board.Point
		for _, enemy := range b.WeakEnemies(enemies[:0], head, 1) {
			u.add(captureToSave, b.Liberty(enemy), stones, min(b.Stones(enemy), grades)-1)
		}
	}
	return u.list[:u.n]
}

// minor adds all other urges to the list, and returns those.
func (u *Urges) minor() []Urge {
	b, first := u.b, u.n
	for _, head := range b.Ataris() {
		u.settleAtari(head)
	}
	var heads [4]board.Point
	if b.Last != board.Pass {
		for _, head := range b.Adjacent(heads[:0], b.Last, b.ToMove) {
			u.defend(head)
		}
		if b.Liberties(b.Last) == 2 {
			u.atari(atariLast, b.Last)
		}
		u.eyeShapes()
	}
	if b.At(b.Before) == b.ToMove {
		for _, head := range b.Adjacent(heads[:0], b.Before, board.Other(b.ToMove)) {
			if b.Liberties(head) == 2 && head != b.Head(b.Last) {
				u.atari(atariFollowUp, head)
			}
		}
	}
	return u.list[first:u.n]
}

func (u *Urges) add(m int, p board.Point, stones, grade int) {
	if u.n < len(u.list) {
		size := min(stones/2, sizes-1) // 1, 2 or 3, more
		u.list[u.n] = Urge{p, uint8((m*sizes+size)*grades + grade)}
		u.n++
	}
}

// settleAtari captures or rescues a chain with one liberty.
func (u *Urges) settleAtari(head board.Point) {
	b := u.b
	p, stones := b.Liberty(head), b.Stones(head)
	c := b.At(head)
	switch {
	case head == b.Head(b.Last):
		u.add(captureLast, p, stones, b.LibertiesAfter(p, c, 3))
	case c == b.ToMove && b.Last != board.Pass && b.Touches(b.Last, head): // pressing has it
	default:
		// An old atari comes up at every move, so a glance must do.
		shape := b.Shape(p)
		friends := (shape.Where(c) & board.SideMask).Count()
		room := min((shape.Where(goban.Empty)&board.SideMask).Count()+2*(friends-1), grades-1)
		if c != b.ToMove {
			u.add(captureOther, p, stones, room)
		} else if room >= 2 {
			u.add(escapeOther, p, stones, u.escapeGrade(p, room))
		}
	}
}

// escapeGrade tells apart an escape to two liberties on the first line, where
// it seldom works, one that connects a ko, any other, and one to three.
func (u *Urges) escapeGrade(p board.Point, room int) int {
	switch shape := u.b.Shape(p); {
	case shape.Enclosed(u.b.ToMove):
		return 1
	case room == 2 && shape.Where(board.Edge) != 0:
		return 0
	}
	return room
}

// defend helps a chain that the last move has left with two or three liberties.
func (u *Urges) defend(head board.Point) {
	b := u.b
	liberties, stones := b.Liberties(head), b.Stones(head)
	if liberties != 2 && (liberties != 3 || stones < 3) {
		return
	}
	var heads [6]board.Point
	enemies := b.WeakEnemies(heads[:0], head, liberties)
	for _, enemy := range enemies {
		switch size := b.Stones(enemy); {
		case b.Liberties(enemy) == 1:
			u.add(captureToRelieve, b.Liberty(enemy), stones, min(size, 2)-1+2*(liberties-2))
		case liberties == 2:
			u.atari(atariNeighbor, enemy)
		case size > 1:
			var points [3]board.Point
			for _, p := range b.ListLiberties(points[:], enemy) {
				gain := b.LibertiesAfter(p, b.At(enemy), 5) - b.Liberties(enemy)
				u.add(raceAttack, p, size, min(max(gain+1, 0), grades-1))
			}
		}
	}
	motive := extendPressed
	if liberties == 3 {
		motive = raceExtend
	}
	var points [3]board.Point
	for _, p := range b.ListLiberties(points[:], head) {
		if gain := b.LibertiesAfter(p, b.ToMove, liberties+2) - liberties; gain > 0 {
			u.add(motive, p, stones, gain-1+2*min(len(enemies), 1))
		}
	}
}

// atari attacks a chain with two liberties, graded by its room to run.
func (u *Urges) atari(m int, target board.Point) {
	b := u.b
	x, y := b.TwoLiberties(target)
	c, stones := b.At(target), b.Stones(target)
	atX, atY := b.LibertiesAfter(x, c, 4), b.LibertiesAfter(y, c, 4)
	u.add(m, x, stones, chaseGrade(atY, atX))
	u.add(m, y, stones, chaseGrade(atX, atY))
}

// chaseGrade takes the liberties that a chain would have by running, and by
// playing first on the attacker's point. Both count the other point too.
func chaseGrade(running, blocked int) int {
	if running <= 2 && blocked <= 2 {
		return 0 // it is caught anyway
	}
	return max(running-1, 1)
}

// eyeShapes looks for small enclosed spaces next to the last move.
func (u *Urges) eyeShapes() {
	b := u.b
	for free := b.Shape(b.Last).Where(goban.Empty) & board.SideMask; free != 0; free &= free - 1 {
		p := b.Last + board.Around[free.First()]
		// The rim of such a space has few empty points around it.
		if shape := b.Shape(p); shape.Where(b.ToMove)&board.SideMask == 0 && shape.Where(goban.Empty).Count() <= 3 {
			if vital, size := vitalPointAt(b, p, b.At(b.Last)); vital != board.Pass {
				u.add(vitalPoint, vital, 2*(size-3), min(len(b.Captured()), 1))
				return
			}
		}
	}
}
