package goban

import (
	"fmt"
	"math"
	"slices"
)

// ErrTooLong refuses a move in a game that has MaxMoves steps.
var ErrTooLong = fmt.Errorf("the game has reached the limit of %d moves", MaxMoves)

// A Game is a position and its board, kept in step. If the position states no
// handicap, Black's first plays in a row become one.
type Game struct {
	position Position
	board    *Board
	implied  bool // the handicap follows from the moves
	result   Result
}

// NewGame starts a game at a position. It takes its moves as Board.Apply does.
func NewGame(p Position) (*Game, error) {
	board, err := NewBoard(p)
	if err != nil {
		return nil, err
	}
	if err := ValidateKomi(p.Komi); err != nil {
		return nil, err
	}
	p.Moves = slices.Clone(p.Moves)
	// A position that states no handicap against its own moves means it.
	return &Game{position: p, board: board, implied: p.Handicap == p.ImpliedHandicap()}, nil
}

// Position returns the game so far. Later moves do not change it.
func (g *Game) Position() Position {
	p := g.position
	p.Moves = slices.Clip(p.Moves)
	return p
}

// Board returns the board, to be read until the game next changes.
func (g *Game) Board() *Board { return g.board }

// Next returns the player whose turn it is.
func (g *Game) Next() Color { return g.position.Next() }

// Play makes a play, a pass or a resignation, whoever's turn it is, or says
// which rule forbids it. A play or pass resumes a game that had a result.
func (g *Game) Play(m Move) error {
	if m.Kind == Resign && m.Color.Opponent() != Empty {
		g.End(Result{Winner: m.Color.Opponent(), By: ByResignation})
		return nil
	}
	return g.step(m, g.board.Play)
}

// Apply takes a step as Board.Apply does, for a move that someone else has judged.
func (g *Game) Apply(m Move) error { return g.step(m, g.board.Apply) }

func (g *Game) step(m Move, play func(Move) error) error {
	p := &g.position
	if len(p.Moves) >= MaxMoves {
		return ErrTooLong
	}
	if err := play(m); err != nil {
		return err
	}
	if p.Moves = append(p.Moves, m); m.Kind != Setup {
		p.ToMove = Empty
	}
	g.changed()
	return nil
}

// Undo takes back the last play or pass, and reports whether there was one
// since the last setup stone. It is then that player's turn again.
func (g *Game) Undo() bool {
	p, last := &g.position, len(g.position.Moves)-1
	if last < 0 || p.Moves[last].Kind == Setup {
		return false
	}
	p.ToMove, p.Moves = p.Moves[last].Color, slices.Clone(p.Moves[:last])
	g.board, _ = NewBoard(*p) // each step was checked as it came
	g.changed()
	return true
}

func (g *Game) changed() {
	g.result = Result{}
	if g.implied {
		g.position.Handicap = g.position.ImpliedHandicap()
		g.board.handicap = g.position.Handicap
	}
	g.board.next = g.position.Next()
}

// End gives the game its result.
func (g *Game) End(r Result) { g.result = r }

// Result returns the result, which is zero until the game has ended. Two passes
// do not end it, since the dead stones are yet to be agreed.
func (g *Game) Result() Result { return g.result }

// An Ending is the way in which a game ended.
type Ending uint8

// The ways in which a game ends.
const (
	ByScore Ending = iota + 1
	ByResignation
	ByTime
	ByForfeit
	Void // without a winner, as by a repetition that never ends
)

// A Result is the end of a game.
type Result struct {
	Winner Color // Empty after a draw, and in a void game
	By     Ending
	Margin float64 // the winner's lead, in a game that was counted
}

// Counted returns the result of a game with a score from Black's side.
func Counted(score float64) Result {
	r := Result{By: ByScore, Margin: math.Abs(score)}
	switch FormatScore(score)[0] {
	case 'B':
		r.Winner = Black
	case 'W':
		r.Winner = White
	}
	return r
}

// String writes the result as SGF does: "B+3.5", "W+R", "B+T", "W+F", "0" or
// "Void". The zero Result is "".
func (r Result) String() string {
	switch r.By {
	case ByScore:
		return FormatScore(r.Margin * r.Winner.Sign())
	case ByResignation:
		return r.Winner.Letter() + "+R"
	case ByTime:
		return r.Winner.Letter() + "+T"
	case ByForfeit:
		return r.Winner.Letter() + "+F"
	case Void:
		return "Void"
	}
	return ""
}
