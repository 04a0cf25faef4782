package reading

import (
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// A Fate is the outcome of a chase in which every attacking move is an atari.
type Fate uint8

// The fates of a chain.
const (
	Escapes Fate = iota // it reaches three liberties, or cannot be kept in atari
	Unclear             // a ko decides, or there is too much to read
	Caught
)

// maxMoves is how many of the fleeing side's moves one question may try. A
// ladder across the largest board takes about 45.
const maxMoves = 200

// Flee reads out the chain at p, which is in atari, with its owner to move.
func (r *Reader) Flee(p board.Point) Fate {
	r.budget = maxMoves
	return r.flee(p)
}

// Chase reads out the chain at p with its enemy to move.
func (r *Reader) Chase(p board.Point) Fate {
	r.budget = maxMoves
	return r.chase(p)
}

func (r *Reader) flee(p board.Point) Fate {
	c, fate := r.At(p), Caught
	moves := r.rescues(p)
	for _, move := range moves.list() {
		if r.budget--; r.budget < 0 || int(moves.n) == len(moves.points) {
			return Unclear
		}
		if !r.Try(move, c) {
			if r.ko.Get().point == move {
				fate = min(fate, Unclear)
			}
			continue
		}
		fate = min(fate, r.chase(p))
		r.Undo()
		if fate == Escapes {
			break
		}
	}
	return fate
}

func (r *Reader) chase(p board.Point) Fate {
	liberties := r.liberties(p, 3)
	if liberties.n > 2 {
		return Escapes
	}
	fate := Escapes
	for _, move := range liberties.list() {
		if !r.Try(move, board.Other(r.At(p))) {
			if r.ko.Get().point == move {
				fate = Unclear
			}
			continue
		}
		switch {
		case r.ko.Get().point != board.Pass:
			fate = max(fate, Unclear)
		case r.At(p) == goban.Empty:
			fate = Caught
		default:
			fate = max(fate, r.flee(p))
		}
		r.Undo()
		if fate == Caught {
			break
		}
	}
	return fate
}

// rescues returns the moves that might get the chain at p out of atari: the
// capture of a neighbor, and the extension.
func (r *Reader) rescues(p board.Point) (moves few) {
	stones, liberties := r.walk(p, 2)
	enemy := board.Other(r.At(p))
	stones = append(r.fleeing[:0], stones...) // safe from the walks below
	for _, s := range stones {
		for _, d := range board.Sides {
			if r.At(s+d) == enemy {
				if theirs := r.liberties(s+d, 2); theirs.n == 1 {
					moves.add(theirs.points[0])
				}
			}
		}
	}
	for _, q := range liberties.list() {
		moves.add(q)
	}
	return moves
}
