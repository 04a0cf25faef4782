package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/judge"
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

// PolicyMap returns an evaluation's policy as a report has it.
func PolicyMap(b *goban.Board, e *engine.Evaluation) []float64 {
	return gkeabi.PolicyMap(b, e.Game.ToMove, func(m goban.Move) float64 {
		return max(float64(e.Policy[pointOf(m)]), 0)
	})
}

// rank returns all moves of a root, from best to worst. Those without visits
// follow by their priors, and may have no child.
func (s *search) rank(r *root) []edge {
	ranked := slices.Clone(r.edges)
	for _, m := range r.moves {
		ranked = append(ranked, edge{move: m})
	}
	slices.SortFunc(ranked, func(a, b edge) int {
		return cmp.Or(cmp.Compare(b.weight(), a.weight()), cmp.Compare(r.unfolded(b.move), r.unfolded(a.move)))
	})
	best, bound := 0, math.Inf(-1)
	priorWeight := s.LCBPriorWeight * max(float64(s.size.Area())/100, 1+r.lopsided()) / max(math.Sqrt(r.weight/100), 1)
	for i := range ranked {
		e := &ranked[i]
		if e.visits == 0 || e.weight() < s.MinVisitPropForLCB*ranked[0].weight() {
			break
		}
		if lcb := s.value(e, r.mover.Sign(), r) - s.margin(e) + priorWeight*math.Log(e.move.prior()); lcb > bound {
			best, bound = i, lcb
		}
	}
	promote(ranked, best)
	return ranked
}

// expected returns the stats of the best move, which blunders that were tried do not blur.
func (r *root) expected(ranked []edge) *stats {
	if ranked[0].visits > 0 {
		return &ranked[0].child.stats
	}
	return &r.stats
}

func (s *search) describe(r *root, ranked []edge) gkeabi.Report {
	v := r.expected(ranked)
	report := gkeabi.Report{
		Move: ranked[0].move.point().Move(r.mover), Nodes: s.nodes, RootVisits: r.visits, Ownership: s.ownership(r),
		WinRate: new(share(v.winRate)), Score: new(v.lead), ScoreStdev: new(v.deviation()),
		Range: judge.Range(s.size, r.game.AreaKomi(), v.lead, v.deviation()),
	}
	if r == &s.main {
		report.Policy = s.policy
	}
	g := &s.scratch
	most := s.options.Int("best_moves")
	var unvisited []gkeabi.Candidate
	for i := range min(len(ranked), most) {
		e := &ranked[i]
		c := gkeabi.Candidate{Move: e.move.point().Move(r.mover), Visits: e.visits, Prior: new(s.prior(r, e.move))}
		switch v := &r.stats; {
		case e.visits > 0:
			v = &e.child.stats
			c.LCB = new(share(v.winRate - r.mover.Sign()*s.margin(e)/2))
			g.CopyFrom(r.game)
			c.Variation = variation(g, e)
			if s.job.MoveOwnership {
				c.Ownership = s.ownershipBelow(e.child)
			}
			fallthrough
		case i == 0: // the position's value is that of its best move
			c.WinRate, c.Score, c.ScoreStdev = new(share(v.winRate)), new(v.lead), new(v.deviation())
		}
		twins := r.unfold(c)
		if e.visits > 0 {
			report.BestMoves = append(report.BestMoves, twins...)
			continue
		} else if i == 0 {
			report.BestMoves, twins = twins[:1:1], twins[1:]
		}
		unvisited = append(unvisited, twins...)
	}
	slices.SortStableFunc(unvisited, func(a, b gkeabi.Candidate) int { return cmp.Compare(*b.Prior, *a.Prior) })
	report.BestMoves = append(report.BestMoves, unvisited...)
	report.BestMoves = report.BestMoves[:min(len(report.BestMoves), most)]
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

func (s *search) ownership(r *root) []float64 { return r.symmetric(s.ownershipBelow(&r.node)) }

// ownershipBelow returns the mean over the upper part of a tree. Lines with more
// visits count for more than their share, as they are the ones to be played.
func (s *search) ownershipBelow(top *node) []float64 {
	const leastShare, deepest = 1. / 300, 40
	sums := make([]float64, len(top.ownership))
	// A count as it stands does not tell which stones could be captured, so the
	// evaluation before it takes its weight.
	counted := func(e *edge) bool { return e.child.ended && s.main.game.Rules.CaptureDead }
	weight := func(n *node, e *edge) float64 {
		if e.visits == 0 || counted(e) {
			return 0
		}
		// In a decided game even a blunder gets visits, as it costs so little utility.
		const noise = 2 // points
		loss := (n.lead - e.child.lead) * n.mover.Sign()
		return e.weight() * math.Exp(min(1-loss/noise, 0))
	}
	var add func(n *node, share float64, depth int)
	add = func(n *node, share float64, depth int) {
		here, below, squares := n.own.weight, 0.0, 0.0
		for i := range n.edges {
			w := weight(n, &n.edges[i])
			if below, squares = below+w, squares+w*w; counted(&n.edges[i]) {
				here += n.edges[i].weight()
			}
		}
		own := share
		if share >= leastShare && depth < deepest && below > 0 {
			own *= here / (here + below)
			for i := range n.edges {
				if w := weight(n, &n.edges[i]); w > 0 {
					add(n.edges[i].child, (share-own)*w*w/squares, depth+1)
				}
			}
		}
		for i, x := range n.ownership {
			sums[i] += own * float64(x) / 127
		}
	}
	add(top, 1, 0)
	for i, x := range sums {
		sums[i] = min(max(x, -1), 1)
	}
	return sums
}

func promote(ranked []edge, i int) {
	chosen := ranked[i]
	copy(ranked[1:], ranked[:i])
	ranked[0] = chosen
}
