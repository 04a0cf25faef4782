package board

import (
	"slices"

	"github.com/gkekit/gkekit/goban"
)

// Ladders reads chases in which every attacking move is an atari. It judges
// them as KataGo's networks expect: the chased side wins any single ko, and
// loses a double ko. The zero value is ready. It belongs to one thread, and
// allocates only when a chase branches more deeply than any before.
type Ladders struct {
	boards []*Board // one for each open branch
	prey   Point
	budget int
	// doubt says that a ko or a limit has ended some line of the last reading.
	doubt bool
}

const (
	maxLadderMoves    = 25000 // in one chase; past that the chain escapes
	maxLadderBranches = 128
)

// A Fate is the outcome of a chase.
type Fate uint8

// The fates of a chain.
const (
	Escapes Fate = iota
	Unclear      // a ko plays a part, or there is too much to read
	Caught
)

// Fate is Caught for those who must be sure of the answer.
func (l *Ladders) Fate(b *Board, p Point) Fate {
	switch caught, _ := l.Caught(b, p); {
	case l.doubt:
		return Unclear
	case caught:
		return Caught
	}
	return Escapes
}

// Caught reports whether the chain at p is lost, whoever's turn it is on b: in
// atari even if it moves first, or with two liberties if its enemy does. For
// the latter it returns the ataris that work, with Pass in place of the others.
func (l *Ladders) Caught(b *Board, p Point) (caught bool, ataris [2]Point) {
	if l.doubt = false; b.At(p) == goban.Empty || b.Liberties(p) > 2 || b.Liberties(p) == 0 {
		return false, ataris
	}
	l.prey, l.doubt = p, b.Ko != Pass
	if b.Liberties(p) == 1 {
		return l.start(l.branch(b, 0)), ataris
	}
	x, y := b.TwoLiberties(p)
	for i, move := range [2]Point{x, y} {
		if move == b.Ko || hopeless(b, move, x+y-move) {
			continue
		}
		after := l.branch(b, 0)
		if after.ToMove = Other(b.At(p)); after.Legal(move) {
			if after.Play(move); l.start(after) {
				caught, ataris[i] = true, move
			}
		}
	}
	return caught, ataris
}

func (l *Ladders) start(b *Board) bool {
	b.ToMove, b.Ko, l.budget = b.At(l.prey), Pass, maxLadderMoves
	return l.read(b, 1, b.Size.Area()*3/2) && l.budget > 0
}

func (l *Ladders) branch(from *Board, level int) *Board {
	if level == len(l.boards) {
		l.boards = append(l.boards, new(Board))
	}
	l.boards[level].CopyFrom(from)
	return l.boards[level]
}

// read reports whether the prey is caught, and spoils b. A chase that is still
// going after so many moves is a cycle, which the prey does not escape.
func (l *Ladders) read(b *Board, level, movesLeft int) bool {
	if l.doubt = l.doubt || b.Ko != Pass || movesLeft == 0; movesLeft == 0 {
		return true
	}
	if l.budget--; l.budget <= 0 || level >= maxLadderBranches {
		l.budget, l.doubt = 0, true
		return false
	}
	var buffer [16]Point
	moves, fleeing := buffer[:0], b.ToMove == b.At(l.prey)
	switch liberties := b.Liberties(l.prey); {
	case fleeing && (liberties > 1 || b.Ko != Pass), liberties > 2:
		return false
	case fleeing:
		exit := b.Liberty(l.prey)
		if openSides(b, exit) == 3 {
			return false
		}
		moves = b.WeakEnemies(moves[:0:len(buffer)-1], l.prey, 1)
		for i, head := range moves {
			moves[i] = b.Liberty(head)
		}
		if moves = buffer[:len(moves)]; !slices.Contains(moves, exit) {
			moves = append(moves, exit)
		}
	case liberties == 1:
		return true
	case inDoubleKo(b, l.prey):
		l.doubt = true
		return true
	default:
		x, y := b.TwoLiberties(l.prey)
		if openSides(b, y) > openSides(b, x) {
			x, y = y, x
		}
		for _, move := range [2]Point{x, y} {
			if !hopeless(b, move, x+y-move) {
				moves = append(moves, move)
			}
		}
	}
	for i, move := range moves {
		if !b.Legal(move) {
			continue
		}
		after, next := b, level // the last move needs no copy
		if i < len(moves)-1 {
			after, next = l.branch(b, level), level+1
		}
		if after.Play(move); l.read(after, next, movesLeft-1) != fleeing {
			return !fleeing
		}
	}
	return fleeing
}

func openSides(b *Board, p Point) int { return (b.Shape(p).Where(goban.Empty) & SideMask).Count() }

// hopeless reports whether an atari leaves an exit with three liberties.
func hopeless(b *Board, atari, exit Point) bool {
	return openSides(b, exit) == 3 && !slices.Contains(Sides[:], atari-exit)
}

// inDoubleKo reports whether both liberties of the chain at p are kos, and it
// gains nothing by filling one or by a capture.
func inDoubleKo(b *Board, p Point) bool {
	x, y := b.TwoLiberties(p)
	c := b.At(p)
	for _, mouth := range [2]Point{x, y} {
		if !b.Shape(mouth).Enclosed(c) || b.Captures(mouth, Other(c)) != 1 {
			return false
		}
		var joined Set
		liberties := 0
		for _, head := range b.touching(mouth) {
			if head == Pass {
				continue
			}
			if b.Liberties(head) > 3 {
				return false
			}
			var buffer [3]Point
			for _, q := range b.ListLiberties(buffer[:], head) {
				if q != mouth && !joined.Has(q) {
					joined.Add(q)
					liberties++
				}
			}
		}
		if liberties > 2 {
			return false
		}
	}
	var weak [1]Point
	return len(b.WeakEnemies(weak[:0], p, 1)) == 0
}
