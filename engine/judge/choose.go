package judge

import (
	"math"
	"slices"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// A Line is a move, and what a search expects after it.
type Line struct {
	Move goban.Move
	// Searched says that the move has had enough visits to have a Value.
	Searched bool
	Value
}

// A Pass is what a search expects after a pass, if the opponent may play on.
type Pass struct {
	Value
	// Trusted says that it has had many visits, as a move that may end the game should.
	Trusted bool
}

// Choose returns the move to make. The lines are the search's moves, best first,
// and there is at least one.
//
// If the answer is idle, or is not the first line, the search should make sure of
// the pass and of some finishing plays, and ask again.
func (v *Verdict) Choose(lines []Line, passed Pass) goban.Move {
	pass := Line{Move: v.mover.Pass(), Searched: true, Value: passed.Value}
	plays := slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return l.Move.Kind != goban.Play })
	first := lines[0]
	switch {
	case !v.evidence.Request.Restriction.Permits(pass.Move):
		return first.Move
	case !v.Idle(first.Move) && (!v.settled || v.worse(pass, first)):
		return first.Move
	case v.winsByPassing(plays):
		return pass.Move
	}

	// Whatever is played must be about as good as a pass, or as a play that beats it.
	standard := pass
	if i := slices.IndexFunc(plays, func(l Line) bool {
		return v.worse(pass, l) && (!v.settled || !v.Idle(l.Move) || v.farWorse(v.giveOrTake(pass, 1), l))
	}); i >= 0 {
		if standard = plays[i]; !v.Idle(standard.Move) {
			return standard.Move
		}
	}
	spurned := false
	for _, l := range plays {
		if v.Finishing(l.Move) && l.Searched {
			if !v.farWorse(l, standard) {
				return l.Move
			}
			spurned = true
		}
	}
	if standard != pass {
		return standard.Move
	}
	if m, found := v.safeFinish(plays, pass, spurned); found {
		return m
	}
	for _, l := range plays {
		if v.betterThanWaiting(l, pass, passed.Trusted) {
			return l.Move
		}
	}
	return pass.Move
}

// worse reports whether the search shows a to be worse for the mover than b,
// beyond its noise.
func (v *Verdict) worse(a, b Line) bool { return v.behind(a, b, 1) }

// farWorse asks for twice as much, where the ownership says that a is the right move.
func (v *Verdict) farWorse(a, b Line) bool { return v.behind(a, b, 2) }

func (v *Verdict) behind(a, b Line, times float64) bool {
	sign, noise := v.mover.Sign(), v.evidence.Noise
	points, wins := (b.Score-a.Score)*sign/times, (b.WinRate-a.WinRate)*sign/times
	return a.Searched && b.Searched && (wins > noise.WinRate || points > noise.Score && wins > -noise.WinRate)
}

// winsByPassing reports whether a pass ends a game, counted as it stands, with a
// win that playing on might lose.
func (v *Verdict) winsByPassing(plays []Line) bool {
	p, sign := v.evidence.Request.Position, v.mover.Sign()
	return p.Rules.CaptureDead && p.Passes() == 1 && !v.mustCapture && v.evidence.Board.Score(nil)*sign > 0 &&
		!slices.ContainsFunc(plays, func(l Line) bool { return l.Searched && (l.WinRate-0.5)*sign > 0.5-v.evidence.Noise.WinRate })
}

// giveOrTake returns a pass as better (1) or worse (-1) for the mover, if it is rated by
// an exact count. In a lopsided game the estimates of plays are points away from that.
func (v *Verdict) giveOrTake(pass Line, direction float64) Line {
	if v.evidence.Request.Position.Rules.CaptureDead {
		pass.Score += direction * v.mover.Sign() * math.Abs(pass.Score) / 4
	}
	return pass
}

// ruinous reports whether a step toward a capture that the rules want costs too much.
func (v *Verdict) ruinous(l, pass Line) bool { return v.farWorse(l, v.giveOrTake(pass, -1)) }

// safeFinish finds a finishing play that the search has not vouched for, and that
// loses no stones. Once it has spurned a neutral point, only captures are left to try.
func (v *Verdict) safeFinish(plays []Line, pass Line, capturesOnly bool) (goban.Move, bool) {
	e := &v.evidence
	var moves []goban.Move
	for _, l := range plays {
		moves = append(moves, l.Move)
	}
	for p := range v.size.Points() {
		moves = append(moves, v.mover.Play(p))
	}
	var seki []goban.Point
	if v.settled {
		seki = e.Board.Count(v.Dead).Seki
	}
	for _, m := range moves {
		if !v.Finishing(m) || !e.Request.Restriction.Permits(m) || !e.Board.Legal(m) {
			continue
		}
		wanted := !capturesOnly && !v.touches(m.Point, seki)
		if v.mustCapture && v.needed[v.size.Index(m.Point)]&v.mover != 0 {
			wanted = !slices.ContainsFunc(plays, func(l Line) bool { return l.Move == m && v.ruinous(l, pass) })
		}
		if wanted && !v.losesStones(m) {
			return m, true
		}
	}
	return goban.Move{}, false
}

func (v *Verdict) touches(p goban.Point, stones []goban.Point) bool {
	for q := range v.size.Neighbors(p) {
		if slices.Contains(stones, q) {
			return true
		}
	}
	return false
}

// losesStones reports whether the chain of a legal play can be caught at once.
func (v *Verdict) losesStones(m goban.Move) bool {
	next := v.evidence.Board.Clone()
	if next.Play(m) != nil || next.At(m.Point) == goban.Empty {
		return true
	}
	var b board.Board
	b.Load(next, m.Color.Opponent())
	p := board.From(m.Point)
	if b.Liberties(p) == 1 {
		return next.Prisoners() == v.evidence.Board.Prisoners()
	}
	caught, _ := new(board.Ladders).Caught(&b, p)
	return caught
}

// betterThanWaiting reports whether a play that neither beats the pass nor
// finishes the game should still be made.
func (v *Verdict) betterThanWaiting(l, pass Line, trusted bool) bool {
	switch {
	case v.evidence.Board.IsEye(v.mover, l.Move.Point):
		return false
	case !trusted && !v.settled: // time ran out, and the game does not look over
		return !v.Idle(l.Move) && !v.farWorse(l, pass)
	case !l.Searched:
		return false
	case v.mustCapture: // an approach move must come first
		return !v.ruinous(l, pass) && v.territory[v.size.Index(l.Move.Point)] != v.mover.Opponent()
	case v.worse(l, pass):
		return false
	}
	// By area a needless defense is free, and by territory it costs a point.
	free := v.evidence.Request.Position.Rules.Scoring == goban.AreaScoring
	return !v.settled && !v.Idle(l.Move) && (free || (l.Score-pass.Score)*v.mover.Sign() >= 0)
}

// Finished reports whether the game can be counted after the mover's pass: nothing
// is left for either side, and the count is about what the search expects.
func (v *Verdict) Finished(expected Value) bool {
	e := &v.evidence
	if !v.settled || e.Request.Position.Rules.CaptureDead && v.Dead != nil {
		return false
	}
	score := e.Board.Score(v.Dead)
	return math.Abs(score-expected.Score) < 2*e.Noise.Score && math.Abs(WinRate(score)-expected.WinRate) <= 0.5+e.Noise.WinRate
}

// Range returns the likely results of a game that goes on: a standard deviation
// each way from the score, within what a count by area allows after the komi.
func Range(size goban.Size, areaKomi, score, deviation float64) *gkeabi.Range {
	area, spread := float64(size.Area()), max(deviation, 0.5) // equal ends are for a finished game
	return &gkeabi.Range{
		Low:  min(max(score-spread, -area-areaKomi), score),
		High: max(min(score+spread, area-areaKomi), score),
	}
}

// WinRate returns that of a game that has ended with a score: 0, 1, or a half for a draw.
func WinRate(score float64) float64 {
	if score == 0 {
		return 0.5
	}
	return 0.5 + math.Copysign(0.5, score)
}
