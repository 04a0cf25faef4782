package search

import (
	"math"
	"slices"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// Levels of ownership, from the owner's side.
const (
	dying  = -0.2 // a chain below this is dead, so a toss-up lives
	likely = 0.4  // a point is expected to be the owner's
	firm   = 0.6  // a point's fate is no longer in doubt
	safe   = 0.9  // a play there changes nothing
)

// An ending is what ownership says about the state of a game. A search cannot
// tell that by value: a pass, a neutral point and a play in one's own area
// often score the same.
type ending struct {
	dead []goban.Point
	// finishing holds the plays that the mover still has to make before a count:
	// those on open borders and neutral points, and captures if the rules want them.
	finishing board.Set
	// pointless holds the other plays in territory that is safe whoever moves.
	pointless board.Set
	// mayPass says that the mover has nothing left to do, and finished that the
	// opponent has not either.
	mayPass, finished bool
}

// judge takes the ownership if the mover plays, and if it passes.
func (s *search) judge(played, passed []float64) *ending {
	g, e := s.main.game, &ending{mayPass: true, finished: true}
	index := func(p board.Point) int { return g.Size.Index(p.Goban()) }
	// hold is the worse of a point's two ownerships, for a player.
	hold := func(p board.Point, c goban.Color) float64 {
		return min(played[index(p)]*c.Sign(), passed[index(p)]*c.Sign())
	}
	todo := func(c goban.Color, p board.Point) {
		if e.finished = false; c == g.ToMove && g.Legal(p) {
			e.mayPass = false
			e.finishing.Add(p)
		}
	}

	var stones, liberties []board.Point
	var living goban.Color // as bits
	for head := range board.Points(g.Size) {
		if g.Head(head) != head {
			continue
		}
		c, sum := g.At(head), [2]float64{}
		stones = g.AppendStones(stones[:0], head)
		for _, p := range stones {
			sum[0], sum[1] = sum[0]+played[index(p)], sum[1]+passed[index(p)]
		}
		ifPlayed, ifPassed := sum[0]*c.Sign()/float64(len(stones)), sum[1]*c.Sign()/float64(len(stones))
		if math.Abs(ifPlayed-ifPassed) > firm {
			e.mayPass, e.finished = false, false
		}
		if (ifPlayed+ifPassed)/2 >= dying {
			living |= c
			continue
		}
		for _, p := range stones {
			e.dead = append(e.dead, p.Goban())
		}
		if liberties = g.ListLiberties(liberties, head); g.Rules.CaptureDead {
			for _, p := range liberties {
				todo(board.Other(c), p)
			}
		}
	}

	territory := s.board.Territory(e.dead)
	for p := range board.Points(g.Size) {
		switch owner := territory[index(p)]; {
		case g.At(p) != goban.Empty:
		case owner == goban.Empty:
			// In a seki, neither expects the point even with the move.
			if played[index(p)]*g.ToMove.Sign() > likely {
				todo(g.ToMove, p)
			}
			if passed[index(p)]*g.ToMove.Sign() < -likely {
				todo(board.Other(g.ToMove), p)
			}
		case math.Abs(played[index(p)]-passed[index(p)]) > firm || hold(p, owner) < -likely:
			e.mayPass, e.finished = false, false
		case hold(p, owner) > safe && !e.finishing.Has(p):
			e.pointless.Add(p)
		}
	}
	if open := len(g.Empties()); living != goban.Black|goban.White && open > g.Size.Area()*3/4 {
		e.mayPass, e.finished = false, false // one side has yet to try for life
	}
	return e
}

// steerEnding makes sure that the root tries the moves that finish the game,
// even if the evaluator would as soon pass.
func (s *search) steerEnding() {
	r := &s.main
	e := s.judge(s.ownership(r), s.ownership(&s.passed))
	var idle, finishing float64 // sums of priors
	for _, m := range r.moves {
		switch p := m.point(); {
		case e.finishing.Has(p):
			finishing += m.prior()
		case e.idle(p):
			idle += m.prior()
			r.penalty[p] = float32(s.RootEndingBonus)
		}
	}
	if idle > 0.3 && finishing > 0 && finishing < idle {
		reweigh(r.moves, func(m move) float64 {
			if e.finishing.Has(m.point()) {
				return m.prior() * idle / finishing
			}
			return m.prior()
		})
	}
}

// idle reports whether a move does nothing to bring the game to its end.
func (e *ending) idle(p board.Point) bool {
	return e.pointless.Has(p) || p == board.Pass && !e.mayPass
}

// preferFinishing replaces an idle best move by one that gets on with the game,
// unless that costs something.
func (s *search) preferFinishing(ranked []edge, e *ending) {
	if !e.idle(ranked[0].move.point()) {
		return
	}
	i := slices.IndexFunc(ranked, func(other edge) bool {
		return e.finishing.Has(other.move.point()) && (other.visits == 0 && ranked[0].visits == 0 || s.asGood(other.child, ranked[0].child))
	})
	promote(ranked, max(i, 0))
}

// asGood reports whether a is within the evaluator's noise of b, for the mover.
func (s *search) asGood(a, b *node) bool {
	const points, winRate = 1, 0.05
	sign := s.main.mover.Sign()
	return a != nil && b != nil && a.visits > 0 && sign*(b.lead-a.lead) < points && sign*(b.winRate-a.winRate) < winRate
}

func promote(ranked []edge, i int) {
	chosen := ranked[i]
	copy(ranked[1:], ranked[:i])
	ranked[0] = chosen
}

// countAsItStands answers for a game that has ended with no stone taken as dead.
func countAsItStands(e *engine.Evaluation) {
	g := e.Game
	var owners board.Map
	g.Surrounded(&owners)
	score := -g.AreaKomi()
	for p := range board.Points(g.Size) {
		e.Ownership[p] = float32(owners[p].Sign())
		score += owners[p].Sign()
	}
	e.Score, e.FinalScore, e.WinRate = float32(score), float32(score), float32(winRateOf(score))
	e.ScoreDeviation, e.WinRateError, e.ScoreError = 0, 0, 0
}

func winRateOf(score float64) float64 {
	if score == 0 {
		return 0.5
	}
	return 0.5 + math.Copysign(0.5, score)
}
