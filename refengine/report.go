package refengine

import (
	"math"
	"slices"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/explain"
	"github.com/gkekit/gkekit/refengine/internal/judge"
	"github.com/gkekit/gkekit/refengine/internal/playout"
	"github.com/gkekit/gkekit/refengine/internal/search"
)

const (
	usualBestMoves = 10
	maxVariation   = 20
	// resignAfter is how many playouts must agree that a game is lost.
	resignAfter = 150
)

// progress reports the search as it stands.
func (g *game) progress(tree *search.Tree) gkeabi.Report {
	return g.report(tree.Tallies(), tree.Lines(usualBestMoves, maxVariation))
}

func (g *game) report(tallies *search.Tallies, lines []search.Line) gkeabi.Report {
	r := gkeabi.Report{Move: lines[0].Move, Nodes: tallies.Played.Playouts + tallies.Passed.Playouts}
	for _, line := range lines {
		r.BestMoves = append(r.BestMoves, g.candidate(line))
	}
	if tallies.Played.Playouts > 0 {
		// The score is that of all playouts. The best move's alone would flatter
		// the mover, since a move becomes the best partly by luck.
		lead, deviation := tallies.Played.Lead()
		deviation = max(deviation, 0.5) // equal ends are for a finished game
		r.Score = new(lead - g.areaKomi())
		if i := slices.IndexFunc(r.BestMoves, func(c gkeabi.Candidate) bool { return c.Visits > 0 }); i >= 0 {
			r.WinRate = r.BestMoves[i].WinRate
		}
		r.Range = &gkeabi.Range{Low: *r.Score - deviation, High: *r.Score + deviation}
		r.ScoreStdev = &deviation
		r.Ownership = tallies.Played.Ownership(g.size)
	}
	return r
}

func (g *game) candidate(line search.Line) gkeabi.Candidate {
	c := gkeabi.Candidate{Move: line.Move, Visits: line.Visits, Prior: &line.Prior}
	// The search knows superko only at its root.
	b := g.board.Clone()
	for i, m := range slices.Concat([]goban.Move{line.Move}, line.Variation) {
		if b.Play(m) != nil {
			break
		}
		c.Variation = line.Variation[:i]
	}
	if line.Visits > 0 {
		c.Score = &line.Score
	}
	if line.Visits > 0 && g.dynamicKomi() == 0 { // else the wins are not the game's
		c.WinRate, c.LCB = &line.WinRate, new(lowerBound(line.WinRate, float64(line.Visits)))
		if g.mover == goban.White {
			c.WinRate, c.LCB = new(1-*c.WinRate), new(1-*c.LCB)
		}
	}
	return c
}

// lowerBound returns the low end of Wilson's 95% interval. Its products are
// rounded by conversion, so that no processor fuses them with a sum.
func lowerBound(rate, playouts float64) float64 {
	const z = 1.96
	spread := float64(z * math.Sqrt(float64(rate*(1-rate))/playouts+z*z/float64(4*playouts*playouts)))
	return max((rate+z*z/(2*playouts)-spread)/(1+z*z/playouts), 0)
}

// conclude makes the last report of a job.
func (g *game) conclude(tree *search.Tree) gkeabi.Report {
	tallies, lines := tree.Tallies(), tree.Lines(usualBestMoves, maxVariation)
	evidence := judge.Evidence{
		Board: g.board, Rules: g.Position.Rules, Mover: g.mover, Over: g.over(),
		Played: tallies.Played.Ownership(g.size), Passed: tallies.Passed.Ownership(g.size),
		SekiLiberties: tallies.Played.SekiLiberties(g.size),
	}
	if tallies.Passed.Playouts == 0 {
		evidence.Passed = evidence.Played
	}
	verdict := judge.Judge(evidence)
	preferUseful(lines, verdict)
	settled := verdict.Settled() && g.Restriction.Permits(g.mover.Pass())
	if g.Position.Rules.CaptureDead && verdict.Dead != nil && !g.over() {
		if settled || lines[0].Move.Kind == goban.Pass {
			lines = g.cleanUp(lines, verdict)
		}
		settled = false
	}
	r := g.report(tallies, lines)
	r.Status = verdict.Status

	if g.over() || settled {
		final := gkeabi.FinalReport(g.board, verdict.Dead)
		final.Move, final.Nodes, final.ScoreStdev = g.mover.Pass(), r.Nodes, new(0.0)
		final.WinRate = new(0.5 + min(max(*final.Score, -0.5), 0.5))
		explain.Count(&final, g.board)
		return final
	}
	if r.Nodes >= resignAfter && lines[0].Visits > 0 && g.lost(lines[0]) {
		r.Move = g.mover.Resign()
	}
	explain.Move(&r, g.board, evidence.Passed)
	if most := g.options.Int("best_moves"); most > usualBestMoves { // last, so that they change no choice
		for _, line := range tree.Lines(most, maxVariation) {
			if len(r.BestMoves) < most && !slices.ContainsFunc(lines, func(l search.Line) bool { return l.Move == line.Move }) {
				r.BestMoves = append(r.BestMoves, g.candidate(line))
			}
		}
	}
	return r
}

// cleanUp puts first a move toward capturing the opponent's dead stones, for
// rules that would count them as alive. Playouts capture them in any case, so
// the search sees no hurry.
func (g *game) cleanUp(lines []search.Line, verdict *judge.Verdict) []search.Line {
	targets := slices.DeleteFunc(verdict.DeadLiberties(), func(p goban.Point) bool {
		return !g.board.Legal(g.mover.Play(p)) || !g.Restriction.Permits(g.mover.Play(p))
	})
	var fast board.Board
	fast.Load(g.board, g.mover)
	choice := search.Line{Move: g.mover.Pass()}
	if i := slices.IndexFunc(targets, func(p goban.Point) bool { return playout.Sensible(&fast, board.From(p)) }); i >= 0 {
		choice.Move = g.mover.Play(targets[i])
	} else if i := slices.IndexFunc(lines, func(l search.Line) bool { return l.Move.Kind == goban.Play }); i >= 0 && len(targets) > 0 {
		choice = lines[i] // an approach move must come first
	}
	if i := slices.IndexFunc(lines, func(l search.Line) bool { return l.Move == choice.Move }); i >= 0 {
		choice = lines[i]
		lines = slices.Delete(lines, i, i+1)
	}
	return slices.Insert(lines, 0, choice)
}

// over reports whether the job takes the game as ended. A host that asks for a
// move after two passes wants the game resumed.
func (g *game) over() bool {
	return g.Kind == gkeabi.KindScore || g.Kind == gkeabi.KindAnalyze && g.Position.Passes() >= 2
}

func (g *game) lost(best search.Line) bool {
	return g.Kind == gkeabi.KindMove && g.dynamicKomi() == 0 && best.WinRate < g.options.Float("resign")
}

// preferUseful brings a move that gets on with the game to the front, in place
// of a pass or a play in safe territory that does no better. The search cannot
// tell them apart when all win. A move with few playouts may just be lucky.
func preferUseful(lines []search.Line, verdict *judge.Verdict) {
	const slackRate, slackPoints = 0.02, 1.5
	best := lines[0]
	i := slices.IndexFunc(lines, func(l search.Line) bool {
		return l.Move.Kind == goban.Play && !verdict.Pointless(l.Move.Point) && l.Visits*8 >= best.Visits &&
			best.WinRate-l.WinRate < slackRate && (best.Score-l.Score)*l.Move.Color.Sign() < slackPoints
	})
	if i > 0 {
		useful := lines[i]
		copy(lines[1:], lines[:i])
		lines[0] = useful
	}
}
