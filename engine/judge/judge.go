// Package judge ends games for a search: it tells which stones are dead, when
// to pass, when the game is over, and when to resign.
//
// A search cannot tell these by value alone, since a pass, a neutral point and
// a play in one's own area often score the same. So it also searches the
// position after a pass, and hands both results to Weigh.
package judge

import (
	"math"
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// Evidence is what a search has found.
type Evidence struct {
	Request gkeabi.Request
	Board   *goban.Board // of the request's position
	// Played and Passed are the ownership if the mover plays, and if it passes.
	Played, Passed []float64
	// Noise is how far apart the search may rate two moves that are equally good.
	Noise Value
}

// A Value is a score and a win rate, from Black's side.
type Value struct{ Score, WinRate float64 }

// Levels of ownership, from the owner's side.
const (
	dying   = -0.2 // a chain below this is dead, so a toss-up lives
	likely  = 0.3  // a point within closed borders is expected to stay the owner's
	certain = 0.5  // the fate of a chain or a point is no longer in doubt
	safe    = 0.8  // a stone of the opponent would die there
)

type chain struct {
	color             goban.Color
	stones, liberties []goban.Point
	played, passed    float64 // how firmly its owner holds it
	dead              bool
}

// A Verdict is the state of a game.
type Verdict struct {
	// Dead holds the stones that cannot live, also where they must be captured.
	Dead []goban.Point
	// Over says that the job asks for a count: it is a score job, or an analysis
	// after two passes of a game whose borders are closed. A host that asks for a
	// move after two passes wants the game resumed.
	Over bool

	evidence  Evidence
	size      goban.Size
	mover     goban.Color
	chains    []chain
	territory []goban.Color
	// settled says that the borders are closed, and that no chain or territory
	// depends on who moves next.
	settled bool
	// needed is a map of who must capture or connect at a point, as bits.
	needed []goban.Color
	// mustCapture says that the rules want the mover to capture dead stones, and some are left.
	mustCapture bool
}

// Weigh reads the state of a game from the evidence.
func Weigh(e Evidence) *Verdict {
	position := e.Request.Position
	v := &Verdict{evidence: e, size: position.Size, mover: position.Next()}
	v.findChains()
	ended := e.Request.Kind == gkeabi.KindScore || e.Request.Kind == gkeabi.KindAnalyze && position.Passes() >= 2
	if ended {
		v.closeBorders(goban.Black)
		v.closeBorders(goban.White)
	}
	closed := v.closed()
	if v.Over = e.Request.Kind == gkeabi.KindScore || ended && closed; ended && !v.Over {
		v.findChains() // in an open game, doubtful stones may yet live
	}
	v.settled = closed && v.calm()

	v.findNeeded()
	return v
}

func (v *Verdict) findNeeded() {
	v.needed = make([]goban.Color, v.size.Area())
	for _, c := range v.chains {
		switch {
		case c.dead && v.evidence.Request.Position.Rules.CaptureDead:
			v.mustCapture = v.mustCapture || c.color != v.mover
			for _, p := range c.liberties {
				v.needed[v.size.Index(p)] |= c.color.Opponent()
			}
		case !c.dead && len(c.liberties) == 1 && v.touchesEnemy(c):
			v.needed[v.size.Index(c.liberties[0])] |= c.color
		}
	}
}

// touchesEnemy reports whether a chain touches a living stone of the opponent.
func (v *Verdict) touchesEnemy(c chain) bool {
	for _, s := range c.stones {
		for q := range v.size.Neighbors(s) {
			if v.evidence.Board.At(q) == c.color.Opponent() && v.territory[v.size.Index(q)] == goban.Empty {
				return true
			}
		}
	}
	return false
}

func (v *Verdict) findChains() {
	b := v.evidence.Board
	seen := make([]bool, v.size.Area())
	v.chains = nil
	for p := range v.size.Points() {
		if b.At(p) == goban.Empty || seen[v.size.Index(p)] {
			continue
		}
		c := chain{color: b.At(p)}
		c.stones, c.liberties = b.Group(p)
		for _, s := range c.stones {
			i := v.size.Index(s)
			seen[i], c.played, c.passed = true, c.played+v.evidence.Played[i], c.passed+v.evidence.Passed[i]
		}
		stones := c.color.Sign() * float64(len(c.stones))
		c.played, c.passed = c.played/stones, c.passed/stones
		// Whose turn it is should not decide, so both cases count alike.
		c.dead = len(c.liberties) == 0 || c.played+c.passed < 2*dying
		v.chains = append(v.chains, c)
	}
	v.removeDead()
}

func (v *Verdict) removeDead() {
	v.Dead = nil
	for _, c := range v.chains {
		if c.dead {
			v.Dead = append(v.Dead, c.stones...)
		}
	}
	v.territory = v.evidence.Board.Territory(v.Dead)
}

// closeBorders settles the doubts about stones of a color inside the opponent's
// walls. Were they alive, a whole area would be nobody's, and players who thought
// so would not have ended the game.
func (v *Verdict) closeBorders(color goban.Color) {
	const manyPoints = 8
	b, wall, seen := v.evidence.Board, make([]bool, v.size.Area()), make([]bool, v.size.Area())
	for _, c := range v.chains {
		for _, s := range c.stones {
			wall[v.size.Index(s)] = c.played+c.passed > 2*certain
		}
	}
	for _, doubtful := range v.chains {
		start := doubtful.stones[0]
		if i := v.size.Index(start); seen[i] || wall[i] || doubtful.color != color {
			continue
		}
		seen[v.size.Index(start)] = true
		area, neutral := []goban.Point{start}, 0
		var walls goban.Color // as bits
		for n := 0; n < len(area); n++ {
			if v.neutral(area[n]) {
				neutral++
			} else if b.At(area[n]) == color.Opponent() {
				walls |= color // a fight between two weak groups is not enclosed
			}
			for q := range v.size.Neighbors(area[n]) {
				if j := v.size.Index(q); wall[j] {
					walls |= b.At(q)
				} else if !seen[j] {
					seen[j], area = true, append(area, q)
				}
			}
		}
		if walls != color.Opponent() || neutral < manyPoints {
			continue
		}
		for i, c := range v.chains {
			v.chains[i].dead = c.dead || slices.Contains(area, c.stones[0])
		}
	}
	v.removeDead()
}

func (v *Verdict) neutral(p goban.Point) bool {
	return v.evidence.Board.At(p) == goban.Empty && v.territory[v.size.Index(p)] == goban.Empty
}

// hold returns the worse of the two ownerships of a point, for a player.
func (v *Verdict) hold(p goban.Point, c goban.Color) float64 {
	i := v.size.Index(p)
	return min(v.evidence.Played[i]*c.Sign(), v.evidence.Passed[i]*c.Sign())
}

// closed reports whether the game has come so far that it can be counted.
func (v *Verdict) closed() bool {
	const fewPoints = 3
	var living goban.Color // as bits
	stones, unfenced := 0, 0
	for _, c := range v.chains {
		if stones += len(c.stones); !c.dead {
			living |= c.color
		}
	}
	for p := range v.size.Points() {
		if v.neutral(p) && max(v.hold(p, goban.Black), v.hold(p, goban.White)) > safe {
			unfenced++
		}
	}
	// One side, such as White against a handicap, may have yet to try for life.
	barelyBegun := living != goban.Black|goban.White && stones < v.size.Area()/4
	return !barelyBegun && unfenced <= fewPoints && v.evidence.Board.Closed(v.Dead)
}

// calm reports whether each chain and each point of territory has a clear fate,
// whoever moves.
func (v *Verdict) calm() bool {
	for _, c := range v.chains {
		if min(c.played, c.passed) < certain && max(c.played, c.passed) > -certain || math.Abs(c.played-c.passed) > 2*certain {
			return false
		}
	}
	for i, owner := range v.territory {
		if owner != goban.Empty && v.hold(v.size.Point(i), owner) < likely {
			return false
		}
	}
	return true
}

// Finishing reports whether a move, of either color, is one that must come before
// a count: a play on an open border or a neutral point, the connection of a border
// stone in atari, or a step toward a capture that the rules want.
func (v *Verdict) Finishing(m goban.Move) bool {
	switch {
	case m.Kind != goban.Play:
		return false
	case v.needed[v.size.Index(m.Point)]&m.Color != 0:
		return true
	case !v.neutral(m.Point):
		return false
	}
	for q := range v.size.Neighbors(m.Point) {
		if v.hold(q, m.Color) > certain {
			return true
		}
	}
	return v.hold(m.Point, m.Color.Opponent()) < safe
}

// Idle reports whether a move does nothing for the game: it is a pass, or a play
// in territory that is safe whoever moves.
func (v *Verdict) Idle(m goban.Move) bool {
	if m.Kind != goban.Play {
		return true
	}
	owner := v.territory[v.size.Index(m.Point)]
	if owner == goban.Empty || v.Finishing(m) || v.hold(m.Point, owner) < certain {
		return false
	}
	for q := range v.size.Neighbors(m.Point) {
		if v.hold(q, owner) < certain {
			return false
		}
	}
	return true
}

// Settled reports whether the borders are closed, and no chain or territory
// depends on who moves next. Neutral points and captures may be left.
func (v *Verdict) Settled() bool { return v.settled }
