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
	Over  bool // the players have ended the game
	// Played and Passed are ownership if the mover plays, and if it passes.
	Played, Passed []float64
	// SekiLiberties marks the points between both colors that neither dares to fill.
	SekiLiberties []bool
}

// Levels of ownership, from the owner's side.
const (
	dying   = -0.3  // a chain below this is dead
	failing = -0.15 // and at the end one below this, so a toss-up lives
	certain = 0.5   // a chain's fate is no longer in doubt
	likely  = 0.3   // nor is that of a point within closed borders
	safe    = 0.8   // a point needs no more stones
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
	if e.Over {
		v.closeBorders(goban.Black)
		v.closeBorders(goban.White)
	}
	return v
}

// closeBorders settles the doubts that playouts leave about stones of a color
// inside the opponent's walls. Were they alive, a whole area would be nobody's,
// and players who thought so would not have ended the game.
func (v *Verdict) closeBorders(color goban.Color) {
	const manyPoints = 8
	firm := make([]bool, v.size.Area())
	for _, c := range v.chains {
		for _, s := range c.stones {
			firm[v.size.Index(s)] = v.hold(c, v.Played)+v.hold(c, v.Passed) > 2*certain
		}
	}
	seen := make([]bool, v.size.Area())
	for start := range v.size.Points() {
		if i := v.size.Index(start); seen[i] || firm[i] || v.Board.At(start) != color {
			continue
		}
		seen[v.size.Index(start)] = true
		area := []goban.Point{start}
		var walls goban.Color // as bits
		var stones []goban.Point
		neutral := 0
		for n := 0; n < len(area); n++ {
			switch p, i := area[n], v.size.Index(area[n]); {
			case v.Board.At(p) == goban.Empty && v.territory[i] == goban.Empty:
				neutral++
			case v.Board.At(p) == color && v.Status[i] != gkeabi.Dead:
				stones = append(stones, p)
			case v.Board.At(p) == color.Opponent():
				walls |= color // a fight between two weak groups is not enclosed
			}
			for q := range v.size.Neighbors(area[n]) {
				if j := v.size.Index(q); firm[j] {
					walls |= v.Board.At(q)
				} else if !seen[j] {
					seen[j], area = true, append(area, q)
				}
			}
		}
		if walls == color.Opponent() && neutral >= manyPoints {
			for _, p := range stones {
				v.Status[v.size.Index(p)] = gkeabi.Dead
			}
			v.Dead = append(v.Dead, stones...)
		}
	}
	v.territory = v.Board.Territory(v.Dead)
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
	if hold := (v.hold(c, v.Played) + v.hold(c, v.Passed)) / 2; len(c.liberties) == 0 || hold < dying || v.Over && hold < failing {
		return gkeabi.Dead
	}
	if slices.ContainsFunc(c.liberties, func(p goban.Point) bool { return v.SekiLiberties[v.size.Index(p)] }) {
		return gkeabi.Seki
	}
	return gkeabi.Alive
}

// Settled reports whether the mover has nothing to gain by playing, and
// nothing to lose by passing.
func (v *Verdict) Settled() bool {
	if v.barelyBegun() {
		return false
	}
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
		case v.Board.At(p) != goban.Empty || v.SekiLiberties[i]:
		case !v.isDame(p), v.Rules.Scoring == goban.AreaScoring && v.playable(p):
			return false
		}
	}
	return true
}

// barelyBegun reports whether one side, such as White against a handicap, has
// yet to try for life on a board that is still nearly empty.
func (v *Verdict) barelyBegun() bool {
	var living goban.Color // as bits
	stones := 0
	for _, c := range v.chains {
		if stones += len(c.stones); v.Status[v.size.Index(c.stones[0])] != gkeabi.Dead {
			living |= c.color
		}
	}
	return living != goban.Black|goban.White && stones < v.size.Area()/4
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

// DeadLiberties returns the liberties of the opponent's dead chains, those of the
// chain with the fewest first.
func (v *Verdict) DeadLiberties() (liberties []goban.Point) {
	chains := slices.DeleteFunc(slices.Clone(v.chains), func(c chain) bool {
		return c.color == v.Mover || v.Status[v.size.Index(c.stones[0])] != gkeabi.Dead
	})
	slices.SortStableFunc(chains, func(a, b chain) int { return len(a.liberties) - len(b.liberties) })
	for _, c := range chains {
		liberties = append(liberties, c.liberties...)
	}
	return liberties
}
