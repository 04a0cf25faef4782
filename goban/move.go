package goban

import (
	"fmt"
	"strings"
)

// A Color is a player, or what stands on a point.
type Color uint8

// The colors. Empty also stands for "nobody".
const (
	Empty Color = iota
	Black
	White
)

// Opponent returns the other player. Empty has none, and stays Empty.
func (c Color) Opponent() Color {
	switch c {
	case Black:
		return White
	case White:
		return Black
	}
	return Empty
}

// Sign returns 1 for Black, -1 for White and 0 for Empty. Multiplying by it
// turns a score from Black's side into one from c's side, and back.
func (c Color) Sign() float64 {
	switch c {
	case Black:
		return 1
	case White:
		return -1
	}
	return 0
}

// String returns "Black", "White" or "Empty".
func (c Color) String() string {
	if c > White {
		return fmt.Sprintf("Color(%d)", uint8(c))
	}
	return [...]string{"Empty", "Black", "White"}[c]
}

// Letter returns "B" or "W", as SGF and GTP name the players.
func (c Color) Letter() string { return c.String()[:1] }

// ParseColor reads "b", "black", "w" or "white", in any letter case.
func ParseColor(text string) (Color, error) {
	switch strings.ToLower(text) {
	case "b", "black":
		return Black, nil
	case "w", "white":
		return White, nil
	}
	return Empty, fmt.Errorf("%.20q is not a color: want B or W", text)
}

// A MoveKind says what a Move does.
type MoveKind uint8

// The kinds of move.
const (
	NoMove MoveKind = iota // the zero Move: nothing is known
	Play                   // puts a stone down, and captures
	Pass
	Resign // an engine's answer, never part of a Position
	Setup  // overwrites a point, with Empty too, and captures nothing
)

// A Move is a step in a game. Point counts only for Play and Setup.
type Move struct {
	Kind  MoveKind
	Color Color
	Point Point
}

// Play returns the move in which c plays at p.
func (c Color) Play(p Point) Move { return Move{Play, c, p} }

// Pass returns the move in which c passes.
func (c Color) Pass() Move { return Move{Kind: Pass, Color: c} }

// Resign returns the move in which c resigns.
func (c Color) Resign() Move { return Move{Kind: Resign, Color: c} }

// Setup returns the step that sets p to c.
func (c Color) Setup(p Point) Move { return Move{Setup, c, p} }

// MoveName returns the vertex of m, "pass", "resign", or "none".
func (s Size) MoveName(m Move) string {
	switch m.Kind {
	case Play, Setup:
		return s.Vertex(m.Point)
	case Pass:
		return "pass"
	case Resign:
		return "resign"
	}
	return "none"
}

// ParseMove reads a vertex, "pass" or "resign", in any letter case, as a move
// by c.
func (s Size) ParseMove(c Color, text string) (Move, error) {
	switch strings.ToLower(text) {
	case "pass":
		return c.Pass(), nil
	case "resign":
		return c.Resign(), nil
	}
	p, err := s.ParseVertex(text)
	if err != nil {
		return Move{}, err
	}
	return c.Play(p), nil
}
