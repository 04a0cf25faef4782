package refengine

import (
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/explain"
	"github.com/gkekit/gkekit/refengine/internal/judge"
	"github.com/gkekit/gkekit/refengine/internal/search"
)

const (
	maxBestMoves = 10
	maxVariation = 20
	// resignAfter is how many playouts must agree that a game is lost.
	resignAfter = 150
)

// progress reports the search as it stands.
func (g *game) progress(tree *search.Tree) gkeabi.Report {
	return g.report(tree.Tallies(), tree.Lines(maxBestMoves, maxVariation))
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
		r.WinRate, r.Score = r.BestMoves[0].WinRate, new(lead-g.areaKomi())
		r.Range = &gkeabi.Range{Low: *r.Score - deviation, High: *r.Score + deviation}
		r.Ownership = tallies.Played.Ownership(g.size)
	}
	return r
}

func (g *game) candidate(line search.Line) gkeabi.Candidate {
	c := gkeabi.Candidate{Move: line.Move, Visits: line.Visits}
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
	if line.Visits > 0 && g.ambition() == 0 { // else the wins are not the game's
		c.WinRate = &line.WinRate
		if g.mover == goban.White {
			c.WinRate = new(1 - line.WinRate)
		}
	}
	return c
}

// conclude makes the last report of a job.
func (g *game) conclude(tree *search.Tree) gkeabi.Report {
	tallies, lines := tree.Tallies(), tree.Lines(maxBestMoves, maxVariation)
	evidence := judge.Evidence{
		Board: g.board, Rules: g.Position.Rules, Mover: g.mover, Over: g.over(),
		Played: tallies.Played.Ownership(g.size), Passed: tallies.Passed.Ownership(g.size),
		Shunned: tallies.Played.Shunned(g.size),
	}
	if tallies.Passed.Playouts == 0 {
		evidence.Passed = evidence.Played
	}
	verdict := judge.Judge(evidence)
	preferUseful(lines, verdict)
	r := g.report(tallies, lines)
	r.Status = verdict.Status

	if g.over() || verdict.Settled() {
		score := g.board.Score(verdict.Dead)
		r.Move, r.BestMoves = g.mover.Pass(), []gkeabi.Candidate{}
		r.Score, r.Range = &score, &gkeabi.Range{Low: score, High: score}
		r.WinRate = new(0.5 + min(max(score, -0.5), 0.5))
		explain.Count(&r, g.board)
		return r
	}
	if r.Nodes >= resignAfter && g.lost(lines[0]) {
		r.Move = g.mover.Resign()
	}
	explain.Move(&r, g.board, evidence.Passed)
	return r
}

// over reports whether the job takes the game as ended. A host that asks for a
// move after two passes wants the game resumed.
func (g *game) over() bool {
	return g.Kind == gkeabi.KindScore || g.Kind == gkeabi.KindAnalyze && g.Position.Passes() >= 2
}

func (g *game) lost(best search.Line) bool {
	return g.Kind == gkeabi.KindMove && g.ambition() == 0 && best.WinRate < g.options.Float("resign")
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
