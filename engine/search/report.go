package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

const maxVariation = 20

// report describes the search as it stands.
func (s *search) report() gkeabi.Report {
	s.Lock()
	defer s.Unlock()
	s.discard(reportGarbage)
	return s.describe(&s.main, s.rank(&s.main))
}

// rank returns all moves of a root, from best to worst. Those without visits
// follow by their priors, and may have no child.
func (s *search) rank(r *root) []edge {
	ranked := slices.Clone(r.edges)
	for _, m := range r.moves {
		ranked = append(ranked, edge{move: m})
	}
	slices.SortFunc(ranked, func(a, b edge) int {
		return cmp.Or(cmp.Compare(b.weight(), a.weight()), cmp.Compare(b.move, a.move))
	})
	best, bound := 0, math.Inf(-1)
	for i := range ranked {
		e := &ranked[i]
		if e.visits == 0 || e.weight() < s.MinVisitPropForLCB*ranked[0].weight() {
			break
		}
		if lcb := s.value(e, r.mover.Sign(), r) - s.margin(e); lcb > bound {
			best, bound = i, lcb
		}
	}
	promote(ranked, best)
	return ranked
}

func (s *search) describe(r *root, ranked []edge) gkeabi.Report {
	v := &r.stats
	if ranked[0].visits > 0 {
		v = &ranked[0].child.stats
	}
	spread := max(v.deviation(), 0.5) // equal ends are for a finished game
	report := gkeabi.Report{
		Move: ranked[0].move.point().Move(r.mover), Nodes: s.nodes, Ownership: s.ownership(r),
		WinRate: new(share(v.winRate)), Score: new(v.lead), ScoreStdev: new(v.deviation()),
		Range: &gkeabi.Range{Low: v.lead - spread, High: v.lead + spread},
	}
	g := &s.scratch
	for i := range ranked[:min(len(ranked), s.options.Int("best_moves"))] {
		e := &ranked[i]
		c := gkeabi.Candidate{Move: e.move.point().Move(r.mover), Visits: e.visits, Prior: new(e.move.prior())}
		switch v := &r.stats; {
		case e.visits > 0:
			v = &e.child.stats
			c.LCB = new(share(v.winRate - r.mover.Sign()*s.margin(e)/2))
			g.CopyFrom(r.game)
			c.Variation = variation(g, e)
			fallthrough
		case i == 0: // the position's value is that of its best move
			c.WinRate, c.Score, c.ScoreStdev = new(share(v.winRate)), new(v.lead), new(v.deviation())
		}
		report.BestMoves = append(report.BestMoves, c)
	}
	return report
}

func share(x float64) float64 { return min(max(x, 0), 1) }

// variation follows the most visits after an edge, while the moves are legal.
func variation(g *board.Game, e *edge) (moves []goban.Move) {
	for g.Play(e.move.point()); len(e.child.edges) > 0 && len(moves) < maxVariation; g.Play(e.move.point()) {
		e = new(slices.MaxFunc(e.child.edges, func(a, b edge) int { return cmp.Compare(a.visits, b.visits) }))
		if e.visits == 0 || !g.Legal(e.move.point()) {
			break
		}
		moves = append(moves, e.move.point().Move(g.ToMove))
	}
	return moves
}

// ownership returns the mean over the upper part of a tree. Lines with more
// visits count for more than their share, as they are the ones to be played.
func (s *search) ownership(r *root) []float64 {
	const leastShare, deepest = 1. / 300, 40
	sums := make([]float64, len(r.ownership))
	var add func(n *node, share float64, depth int)
	add = func(n *node, share float64, depth int) {
		var below, squares float64
		for i := range n.edges {
			w := n.edges[i].weight()
			below, squares = below+w, squares+w*w
		}
		own := share
		if share >= leastShare && depth < deepest && below > 0 {
			own *= n.own.weight / (n.own.weight + below)
			for i := range n.edges {
				if w := n.edges[i].weight(); w > 0 {
					add(n.edges[i].child, (share-own)*w*w/squares, depth+1)
				}
			}
		}
		for i, x := range n.ownership {
			sums[i] += own * float64(x) / 127
		}
	}
	add(&r.node, 1, 0)
	for i, x := range sums {
		sums[i] = min(max(x, -1), 1)
	}
	return sums
}

// conclude makes the last report of a job.
func (s *search) conclude() gkeabi.Report {
	r, ranked := &s.main, s.rank(&s.main)
	e := s.judge(s.ownership(r), s.ownership(&s.passed))
	// Ownership may miss what a pass would lose, such as a point of a seki.
	best := ranked[0].move.point()
	if e.mayPass && best != board.Pass && !e.pointless.Has(best) && !s.asGood(&s.passed.node, &r.node) {
		e.mayPass, e.finished = false, false
	}
	pass := slices.IndexFunc(ranked, func(e edge) bool { return e.move.point() == board.Pass })
	switch {
	case s.job.Kind == gkeabi.KindScore, pass >= 0 && (s.over() || e.finished && s.countsAsExpected(e)):
		report := gkeabi.FinalReport(s.board, e.dead)
		report.Move, report.Nodes = r.mover.Pass(), s.nodes
		report.WinRate, report.ScoreStdev = new(winRateOf(*report.Score)), new(0.0)
		return report
	case e.mayPass && pass >= 0 && (best == board.Pass || e.pointless.Has(best) || s.countsAsExpected(e)):
		promote(ranked, pass)
	case s.PolicyTemperature > 0 && s.job.Kind == gkeabi.KindMove:
		promote(ranked, s.sample(ranked, e))
	default:
		s.preferFinishing(ranked, e)
	}
	report := s.describe(r, ranked)
	if !r.game.Rules.CaptureDead {
		report.Status = gkeabi.StatusMap(s.board, e.dead)
	}
	if s.hopeless(&report) {
		report.Move = r.mover.Resign()
	}
	return report
}

// countsAsExpected reports whether a count now would give about the score that
// the search expects, and the same winner.
func (s *search) countsAsExpected(e *ending) bool {
	score := s.board.Score(e.dead)
	return math.Abs(score-s.main.lead) < 2 && math.Abs(winRateOf(score)-s.main.winRate) < 0.5
}

// sample draws a move from the priors, but not an idle one if there is another.
func (s *search) sample(ranked []edge, e *ending) (chosen int) {
	sum := 0.0
	for i := range ranked {
		m := ranked[i].move
		if e.idle(m.point()) {
			continue
		}
		weight := math.Pow(m.prior(), 1/s.PolicyTemperature)
		sum += weight
		if random := mix(mix(s.main.key, uint64(s.job.Seed)), uint64(m.point())); float64(random>>11)/(1<<53)*sum < weight {
			chosen = i
		}
	}
	return chosen
}

// hopeless reports whether to resign. Early in a game there is time to catch up,
// above all for White against a handicap.
func (s *search) hopeless(report *gkeabi.Report) bool {
	p, mover := s.job.Position, s.main.mover
	early := p.Size.Area() / 5
	if p.Handicap >= 2 && mover == goban.White {
		early = p.Size.Area() * 3 / 5
	}
	return s.job.Kind == gkeabi.KindMove && len(p.Moves) >= early && s.job.Restriction.IsZero() &&
		0.5+mover.Sign()*(*report.WinRate-0.5) < s.options.Float("resign")
}
