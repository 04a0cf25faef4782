package playout

import (
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// A feature is a tactical reason to play a point. Each has variants, by the size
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
	features

	sizes, grades = 3, 4
	// VariantsEach is the number of variants of one feature.
	VariantsEach = sizes * grades
	// Variants is the number of variants of all features together.
	Variants = features * VariantsEach
	// MaxCandidates is the most candidates that Find returns.
	MaxCandidates = 64
)

// A Candidate is a move with a feature. One move may have several.
type Candidate struct {
	Point   board.Point
	Variant uint8
}

// Tactics finds the tactical moves of a position.
type Tactics struct {
	b    *board.Board
	list [MaxCandidates]Candidate
	n    int
}

// Find returns the candidates of the player to move, valid until the next call.
// Some may be illegal or senseless.
func (t *Tactics) Find(b *board.Board) []Candidate {
	t.pressing(b)
	t.minor()
	return t.list[:t.n]
}

// pressing starts the list with the answers to an atari by the last move.
func (t *Tactics) pressing(b *board.Board) []Candidate {
	t.b, t.n = b, 0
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
			t.add(escapePressed, p, stones, t.escapeGrade(p, room))
		}
		var enemies [4]board.Point
		for _, enemy := range b.WeakEnemies(enemies[:0], head, 1) {
			t.add(captureToSave, b.Liberty(enemy), stones, min(b.Stones(enemy), grades)-1)
		}
	}
	return t.list[:t.n]
}

// minor adds all other candidates to the list, and returns those.
func (t *Tactics) minor() []Candidate {
	b, first := t.b, t.n
	for _, head := range b.Ataris() {
		t.settleAtari(head)
	}
	var heads [4]board.Point
	if b.Last != board.Pass {
		for _, head := range b.Adjacent(heads[:0], b.Last, b.ToMove) {
			t.defend(head)
		}
		if b.Liberties(b.Last) == 2 {
			t.atari(atariLast, b.Last)
		}
		t.eyeShapes()
	}
	if b.At(b.Before) == b.ToMove {
		for _, head := range b.Adjacent(heads[:0], b.Before, board.Other(b.ToMove)) {
			if b.Liberties(head) == 2 && head != b.Head(b.Last) {
				t.atari(atariFollowUp, head)
			}
		}
	}
	return t.list[first:t.n]
}

func (t *Tactics) add(m int, p board.Point, stones, grade int) {
	if t.n < len(t.list) {
		size := min(stones/2, sizes-1) // 1, 2 or 3, more
		t.list[t.n] = Candidate{p, uint8((m*sizes+size)*grades + grade)}
		t.n++
	}
}

// settleAtari captures or rescues a chain with one liberty.
func (t *Tactics) settleAtari(head board.Point) {
	b := t.b
	p, stones := b.Liberty(head), b.Stones(head)
	c := b.At(head)
	switch {
	case head == b.Head(b.Last):
		t.add(captureLast, p, stones, b.LibertiesAfter(p, c, 3))
	case c == b.ToMove && b.Last != board.Pass && b.Touches(b.Last, head): // pressing has it
	default:
		// An old atari comes up at every move, so a glance must do.
		shape := b.Shape(p)
		friends := (shape.Where(c) & board.SideMask).Count()
		room := min((shape.Where(goban.Empty)&board.SideMask).Count()+2*(friends-1), grades-1)
		if c != b.ToMove {
			t.add(captureOther, p, stones, room)
		} else if room >= 2 {
			t.add(escapeOther, p, stones, t.escapeGrade(p, room))
		}
	}
}

// escapeGrade tells apart an escape to two liberties on the first line, where
// it seldom works, one that connects a ko, any other, and one to three.
func (t *Tactics) escapeGrade(p board.Point, room int) int {
	switch shape := t.b.Shape(p); {
	case shape.Enclosed(t.b.ToMove):
		return 1
	case room == 2 && shape.Where(board.Edge) != 0:
		return 0
	}
	return room
}

// defend helps a chain that the last move has left with two or three liberties.
func (t *Tactics) defend(head board.Point) {
	b := t.b
	liberties, stones := b.Liberties(head), b.Stones(head)
	if liberties != 2 && (liberties != 3 || stones < 3) {
		return
	}
	var heads [6]board.Point
	enemies := b.WeakEnemies(heads[:0], head, liberties)
	for _, enemy := range enemies {
		switch size := b.Stones(enemy); {
		case b.Liberties(enemy) == 1:
			t.add(captureToRelieve, b.Liberty(enemy), stones, min(size, 2)-1+2*(liberties-2))
		case liberties == 2:
			t.atari(atariNeighbor, enemy)
		case size > 1:
			var points [3]board.Point
			for _, p := range b.ListLiberties(points[:], enemy) {
				gain := b.LibertiesAfter(p, b.At(enemy), 5) - b.Liberties(enemy)
				t.add(raceAttack, p, size, min(max(gain+1, 0), grades-1))
			}
		}
	}
	feature := extendPressed
	if liberties == 3 {
		feature = raceExtend
	}
	var points [3]board.Point
	for _, p := range b.ListLiberties(points[:], head) {
		if gain := b.LibertiesAfter(p, b.ToMove, liberties+2) - liberties; gain > 0 {
			t.add(feature, p, stones, gain-1+2*min(len(enemies), 1))
		}
	}
}

// atari attacks a chain with two liberties, graded by its room to run.
func (t *Tactics) atari(m int, target board.Point) {
	b := t.b
	x, y := b.TwoLiberties(target)
	c, stones := b.At(target), b.Stones(target)
	atX, atY := b.LibertiesAfter(x, c, 4), b.LibertiesAfter(y, c, 4)
	t.add(m, x, stones, chaseGrade(atY, atX))
	t.add(m, y, stones, chaseGrade(atX, atY))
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
func (t *Tactics) eyeShapes() {
	b := t.b
	for free := b.Shape(b.Last).Where(goban.Empty) & board.SideMask; free != 0; free &= free - 1 {
		p := b.Last + board.Around[free.First()]
		// The rim of such a space has few empty points around it.
		if shape := b.Shape(p); shape.Where(b.ToMove)&board.SideMask == 0 && shape.Where(goban.Empty).Count() <= 3 {
			if vital, size := vitalPointAt(b, p, b.At(b.Last)); vital != board.Pass {
				t.add(vitalPoint, vital, 2*(size-3), min(len(b.Captured()), 1))
				return
			}
		}
	}
}
