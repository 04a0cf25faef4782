package board

import (
	"fmt"
	"slices"

	"github.com/gkekit/gkekit/goban"
)

// A Game is a Board with its rules and its history. Once its history has room,
// nothing that it does allocates. Copy one with CopyFrom.
type Game struct {
	Board
	Rules     goban.Rules
	Komi      float64 // with White's bonus for a handicap
	Prisoners goban.Prisoners

	hash    uint64
	turns   []Turn
	seen    []uint64 // see situation
	used    Set      // the points that have ever had a stone
	earlier [2]Board // before turn i is earlier[i%2]
}

// A Turn is a play or a pass.
type Turn struct {
	Color goban.Color
	Point Point
	Hash  uint64 // of the stones before it
}

// NewGame plays a position out, such as a job's. Like goban.NewBoard, it takes
// the moves as they were recorded, even against the rules.
func NewGame(p goban.Position) (*Game, error) {
	slow, err := goban.NewBoard(goban.Position{Size: p.Size, Prisoners: p.Prisoners})
	if err != nil {
		return nil, err
	}
	g := &Game{Rules: p.Rules, Komi: p.Komi + float64(p.Rules.Bonus(p.Handicap))}
	g.Reset(p.Size)
	for i, m := range p.Moves {
		if err := slow.Apply(m); err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		if m.Kind == goban.Setup {
			if i+1 == len(p.Moves) || p.Moves[i+1].Kind != goban.Setup {
				g.setUp(slow)
			}
			continue
		}
		g.giveTurn(m.Color)
		if m.Kind == goban.Pass {
			g.Play(Pass)
		} else {
			g.Play(From(m.Point))
		}
	}
	g.giveTurn(p.Next())
	g.Prisoners = slow.Prisoners()
	return g, nil
}

func (g *Game) setUp(from *goban.Board) {
	g.Load(from, goban.Black)
	g.hash, g.turns = 0, g.turns[:0]
	for p := range Points(g.Size) {
		if g.At(p) != goban.Empty {
			g.hash ^= key(p, g.At(p))
			g.used.Add(p)
		}
	}
}

func (g *Game) giveTurn(c goban.Color) {
	if g.ToMove != c {
		g.ToMove, g.Ko = c, Pass
	}
}

// CopyFrom makes g the same game as from.
func (g *Game) CopyFrom(from *Game) {
	g.Board.CopyFrom(&from.Board)
	g.Rules, g.Komi, g.Prisoners, g.hash, g.used = from.Rules, from.Komi, from.Prisoners, from.hash, from.used
	g.turns, g.seen = append(g.turns[:0], from.turns...), append(g.seen[:0], from.seen...)
	for i := range min(len(g.turns), len(g.earlier)) {
		g.earlier[i].CopyFrom(&from.earlier[i])
	}
}

// Turns returns the plays and passes since the last setup stone.
func (g *Game) Turns() []Turn { return g.turns }

// Earlier returns the board as it was 0, 1 or 2 turns ago, or nil if there
// were not so many.
func (g *Game) Earlier(turns int) *Board {
	switch {
	case turns == 0:
		return &g.Board
	case turns > min(len(g.turns), len(g.earlier)):
		return nil
	}
	return &g.earlier[(len(g.turns)-turns)%2]
}

// Passes returns how many passes in a row the game ends with.
func (g *Game) Passes() int {
	n := 0
	for n < len(g.turns) && g.turns[len(g.turns)-1-n].Point == Pass {
		n++
	}
	return n
}

// Hash returns a Zobrist hash of the stones, the same on every platform.
func (g *Game) Hash() uint64 { return g.hash }

// Legal reports whether the rules let the player to move play p, or pass.
func (g *Game) Legal(p Point) bool {
	switch {
	case p == Pass:
		return true
	case g.At(p) != goban.Empty:
		return false
	case !g.Board.Legal(p) && (p == g.Ko || !g.Rules.Suicide || g.Shape(p).Where(g.ToMove)&SideMask == 0):
		return false
	}
	return !g.Banned(p)
}

// Banned reports whether it is the ko rule that forbids the empty point p.
func (g *Game) Banned(p Point) bool {
	if p == g.Ko || g.Rules.Ko == goban.SimpleKo {
		return p == g.Ko
	}
	suicide := !g.Board.Legal(p)
	if suicide && (!g.Rules.Suicide || g.Shape(p).Where(g.ToMove)&SideMask == 0) || !suicide && !g.used.Has(p) {
		return false
	}
	hash, victim := g.hash, g.ToMove
	if !suicide {
		hash, victim = hash^key(p, g.ToMove), Other(g.ToMove)
	}
	for _, head := range g.touching(p) {
		if g.At(head) == victim && g.Liberties(head) == 1 {
			for n, s := g.Stones(head), head; n > 0; n, s = n-1, g.Next(s) {
				hash ^= key(s, victim)
			}
		}
	}
	return slices.Contains(g.seen, g.situation(hash, Other(g.ToMove)))
}

// Play makes a move on an empty point, or passes. It does not ask Legal.
func (g *Game) Play(p Point) {
	c := g.ToMove
	g.earlier[len(g.turns)%2].CopyFrom(&g.Board)
	g.turns = append(g.turns, Turn{c, p, g.hash})
	g.remember()
	g.Board.Play(p)
	if p != Pass {
		g.hash ^= key(p, c)
		g.used.Add(p)
		victim := Other(c)
		if g.Liberties(p) == 0 {
			victim = c
			g.capture(p)
		}
		for _, s := range g.Captured() {
			g.hash ^= key(s, victim)
		}
		if victim == goban.White {
			g.Prisoners.ByBlack += g.nCaptured
		} else {
			g.Prisoners.ByWhite += g.nCaptured
		}
	}
	g.remember()
}

func (g *Game) remember() {
	if now := g.situation(g.hash, g.ToMove); len(g.seen) == 0 || g.seen[len(g.seen)-1] != now {
		g.seen = append(g.seen, now)
	}
}

// situation returns what the superko rule compares.
func (g *Game) situation(hash uint64, toMove goban.Color) uint64 {
	if g.Rules.Ko == goban.PositionalSuperko {
		return hash
	}
	return hash ^ key(Pass, toMove)
}

// AreaKomi returns what to take from a count by area to get the score. Under
// territory scoring, each stone played so far has cost its player a point.
func (g *Game) AreaKomi() float64 {
	if g.Rules.Scoring == goban.AreaScoring {
		return g.Komi
	}
	komi := g.Komi + float64(g.Prisoners.ByWhite-g.Prisoners.ByBlack)
	for p := range Points(g.Size) {
		komi += g.At(p).Sign()
	}
	return komi
}

func key(p Point, c goban.Color) uint64 {
	h := (uint64(p)<<2 | uint64(c)) * 0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}
