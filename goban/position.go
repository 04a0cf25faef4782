package goban

import "slices"

// MaxMoves is the most steps that a game may have, setup stones included.
const MaxMoves = 65536

// Prisoners counts the stones that each player has captured.
type Prisoners struct{ ByBlack, ByWhite int }

// A Position is a game so far: its settings and every step. It is plain data;
// NewBoard plays it out.
type Position struct {
	Size  Size
	Rules Rules
	Komi  float64
	// Handicap is how many of the first stones are handicap stones. It places
	// nothing: they stand in Moves.
	Handicap int
	// Prisoners were captured before Moves begin, as in a diagram.
	Prisoners Prisoners
	// Moves holds setup stones, plays and passes, in any order of colors.
	Moves []Move
	// ToMove overrides whose turn it is. Read the turn with Next.
	ToMove Color
}

// Next returns the player whose turn it is: ToMove if set, else the opponent
// of whoever moved last, else Black, or White in a handicap game.
func (p Position) Next() Color {
	if p.ToMove != Empty {
		return p.ToMove
	}
	for _, m := range slices.Backward(p.Moves) {
		if m.Kind != Setup {
			return m.Color.Opponent()
		}
	}
	if p.Handicap >= 2 {
		return White
	}
	return Black
}

// With returns the position after more moves, and leaves p as it is.
func (p Position) With(moves ...Move) Position {
	p.Moves = slices.Concat(p.Moves, moves)
	if slices.ContainsFunc(moves, func(m Move) bool { return m.Kind != Setup }) {
		p.ToMove = Empty
	}
	return p
}

// WithHandicap returns a copy with so many handicap stones on the fixed points. 0
// adds none.
func (p Position) WithHandicap(stones int) (Position, error) {
	if stones == 0 {
		return p, nil
	}
	points, err := p.Size.HandicapPoints(stones)
	p = p.With()
	for _, point := range points {
		p.Moves = append(p.Moves, Black.Setup(point))
	}
	p.Handicap = len(points)
	return p, err
}

// Passes returns how many passes in a row the moves end with.
func (p Position) Passes() int {
	n := 0
	for n < len(p.Moves) && p.Moves[len(p.Moves)-1-n].Kind == Pass {
		n++
	}
	return n
}

// ImpliedHandicap returns the handicap of a game that states none: some servers
// and records give it as Black's first plays in a row. It is 0 if they are
// fewer than two.
func (p Position) ImpliedHandicap() int {
	n := 0
	for n < len(p.Moves) && p.Moves[n].Kind == Play && p.Moves[n].Color == Black {
		n++
	}
	if n < 2 {
		return 0
	}
	return n
}

// A Change leads from one position to another.
type Change struct {
	Restart bool   // first clear the board, and take the new size, rules and komi
	Undo    int    // or else first take back this many plays and passes
	Play    []Move // then make these; only after Restart can one be a Setup
}

// Since tells an engine that holds earlier how to reach p. The zero Position
// stands for an engine that holds nothing yet.
func (p Position) Since(earlier Position) Change {
	shared := 0
	for shared < min(len(p.Moves), len(earlier.Moves)) && p.Moves[shared] == earlier.Moves[shared] {
		shared++
	}
	undo, play := earlier.Moves[shared:], p.Moves[shared:]
	isSetup := func(m Move) bool { return m.Kind == Setup }
	sameTerms := p.Size == earlier.Size && p.Rules == earlier.Rules && p.Komi == earlier.Komi &&
		p.Handicap == earlier.Handicap && p.Prisoners == earlier.Prisoners
	if !sameTerms || slices.ContainsFunc(undo, isSetup) || slices.ContainsFunc(play, isSetup) {
		return Change{Restart: true, Play: p.Moves}
	}
	return Change{Undo: len(undo), Play: play}
}
