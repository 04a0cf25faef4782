// Package judge draws conclusions from where playouts end: which stones are
// dead or in seki, and whether anything is left to play for.
package judge

import (
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// Evidence is what the playouts of a position show. The slices are maps.
type Evidence struct {
	Board *goban.Board
	Rules goban.Rules
	Mover goban.Color
	// Played and Passed are ownership if the mover plays, and if it passes.
	Played, Passed []float64
	// Shunned marks the points between both colors that neither dares to fill.
	Shunned []bool
}

// Levels of ownership, from the owner's side.
const (
	dying   = -0.3 // a chain below this is dead
	certain = 0.5  // a chain's fate is no longer in doubt
	likely  = 0.3  // nor is that of a point within closed borders
	safe    = 0.8  // a point needs no more stones
)

type chain struct {
	color             goban.Color
	stones, liberties []goban.Point
}

// A Verdict is the state of a game.
type Verdict struct {
	Status []gkeabi.Status // a map
	Dead   []goban.Point

	Evidence
	size      goban.Size
	chains    []chain
	territory []goban.Color
}

// Judge weighs the evidence.
func Judge(e Evidence) *Verdict {
	size := e.Board.Size()
	v := &Verdict{Evidence: e, size: size, Status: make([]gkeabi.Status, size.Area())}
	for p := range size.Points() {
		if e.Board.At(p) == goban.Empty || v.Status[size.Index(p)] != gkeabi.NoStone {
			continue
		}
		c := chain{color: e.Board.At(p)}
		c.stones, c.liberties = e.Board.Group(p)
		status := v.statusOf(c)
		for _, s := range c.stones {
			v.Status[size.Index(s)] = status
		}
		if status == gkeabi.Dead {
			v.Dead = append(v.Dead, c.stones...)
		}
		v.chains = append(v.chains, c)
	}
	v.territory = e.Board.Territory(v.Dead)
	return v
}

// hold returns how firmly a chain's owner holds its points.
func (v *Verdict) hold(c chain, ownership []float64) float64 {
	sum := 0.0
	for _, s := range c.stones {
		sum += ownership[v.size.Index(s)]
	}
	return sum * c.color.Sign() / float64(len(c.stones))
}

func (v *Verdict) statusOf(c chain) gkeabi.Status {
	// Whose turn it is should not decide, so both cases count alike.
	if played, passed := v.hold(c, v.Played), v.hold(c, v.Passed); played+passed < 2*dying {
		return gkeabi.Dead
	}
	if slices.ContainsFunc(c.liberties, func(p goban.Point) bool { return v.Shunned[v.size.Index(p)] }) {
		return gkeabi.Seki
	}
	return gkeabi.Alive
}

// Settled reports whether the mover has nothing to gain by playing, and
// nothing to lose by passing.
func (v *Verdict) Settled() bool {
	for _, c := range v.chains {
		played, passed := v.hold(c, v.Played), v.hold(c, v.Passed)
		if min(played, passed) < certain && max(played, passed) > -certain || v.canBeSqueezed(c) {
			return false
		}
	}
	for i, owner := range v.territory {
		switch p := v.size.Point(i); {
		case owner != goban.Empty:
			if v.firmness(i, owner) < likely {
				return false
			}
		case v.Board.At(p) != goban.Empty || v.Shunned[i]:
		case !v.isDame(p), v.Rules.Scoring == goban.AreaScoring && v.playable(p):
			return false
		}
	}
	return true
}

// firmness returns the worse of the two ownerships of a point, for owner.
func (v *Verdict) firmness(i int, owner goban.Color) float64 {
	return min(v.Played[i]*owner.Sign(), v.Passed[i]*owner.Sign())
}

// playable reports whether a stone of the mover at p might live.
func (v *Verdict) playable(p goban.Point) bool {
	return v.firmness(v.size.Index(p), v.Mover.Opponent()) < safe
}

// borders returns the colors, as bits, of the living stones next to p.
func (v *Verdict) borders(p goban.Point) (colors goban.Color) {
	for q := range v.size.Neighbors(p) {
		if v.Status[v.size.Index(q)] != gkeabi.Dead {
			colors |= v.Board.At(q)
		}
	}
	return colors
}

// isDame reports whether p can never become territory.
func (v *Verdict) isDame(p goban.Point) bool { return v.borders(p) == goban.Black|goban.White }

// canBeSqueezed reports whether filling the neutral points would put a living
// chain of the opponent in atari. Saving it then costs a point of territory.
func (v *Verdict) canBeSqueezed(c chain) bool {
	if c.color == v.Mover || v.Status[v.size.Index(c.stones[0])] != gkeabi.Alive {
		return false
	}
	inside, outside := 0, 0
	for _, p := range c.liberties {
		if v.territory[v.size.Index(p)] == goban.Empty && v.playable(p) {
			outside++
		} else {
			inside++
		}
	}
	return inside == 1 && outside > 0
}

// Pointless reports whether a play lies in territory that is safe whoever
// moves next, where it gains nothing and may cost a point.
func (v *Verdict) Pointless(p goban.Point) bool {
	owner := v.territory[v.size.Index(p)]
	if owner == goban.Empty || v.firmness(v.size.Index(p), owner) < certain {
		return false
	}
	for q := range v.size.Neighbors(p) {
		if v.firmness(v.size.Index(q), owner) < certain {
			return false
		}
	}
	return true
}
