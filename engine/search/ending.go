package search

import (
	"context"
	"math"
	"slices"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/judge"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

const (
	// trustedVisits is what a position needs before a pass, a resignation or a
	// count rests on it. A job gets them even beyond its limit of nodes.
	trustedVisits = 24
	// Before a pass, so many finishing plays get so many visits each.
	triedPlays, triedVisits = 4, 2
)

func (s *search) verdict() *judge.Verdict {
	return judge.Weigh(judge.Evidence{
		Request: s.job.Request, Board: s.board, Played: s.ownership(&s.main), Passed: s.ownership(&s.passed),
		Noise: judge.Value{Score: 1, WinRate: 0.05},
	})
}

func (v *stats) value() judge.Value { return judge.Value{Score: v.lead, WinRate: v.winRate} }

// steerEnding makes sure that the root tries the moves that finish the game,
// even if the evaluator would as soon pass.
func (s *search) steerEnding() {
	r, v := &s.main, s.verdict()
	var idle, finishing float64 // sums of priors
	for _, m := range r.moves {
		if move := m.point().Move(r.mover); v.Finishing(move) {
			finishing += m.prior()
		} else if v.Idle(move) {
			idle += m.prior()
			r.penalty[m.point()] = float32(s.RootEndingBonus)
		}
	}
	s.counting, s.nearEnd = v.Over, v.Settled() || idle > 0.3
	if s.steered = idle > 0.3 && finishing > 0 && finishing < idle; s.steered {
		reweigh(r.moves, func(m move) float64 {
			if v.Finishing(m.point().Move(r.mover)) {
				return m.prior() * idle / finishing
			}
			return m.prior()
		})
	}
}

// A decision is what a job ends with.
type decision struct {
	*judge.Verdict
	ranked []edge // the chosen move first
	// final says that the move ends the game or nearly so, and must be made sure of.
	final, resign bool
}

// conclude makes the last report of a job.
func (s *search) conclude(ctx context.Context, w *worker, resigner *judge.Resigner) (gkeabi.Report, error) {
	r, d := &s.main, s.decide(resigner)
	// Each round may change which plays finish the game.
	for round := 0; d.final && round < 3 && s.confirm(ctx, w, d); round++ {
		d = s.decide(resigner)
	}
	if s.err != nil {
		return gkeabi.Report{}, s.err
	}
	if d.Over || d.ranked[0].move.point() == board.Pass && d.Finished(s.passed.expected(s.rank(&s.passed)).value()) {
		report := gkeabi.FinalReport(s.board, d.Dead)
		report.Move, report.Nodes, report.RootVisits, report.Policy = r.mover.Pass(), s.nodes, r.visits, s.policy
		report.WinRate, report.ScoreStdev = new(judge.WinRate(*report.Score)), new(0.0)
		return report, nil
	}
	report := s.describe(r, d.ranked)
	if !r.game.Rules.CaptureDead {
		report.Status = gkeabi.StatusMap(s.board, d.Dead)
	}
	if d.resign && r.visits >= trustedVisits {
		report.Move = r.mover.Resign()
	}
	return report, nil
}

func (s *search) decide(resigner *judge.Resigner) decision {
	r := &s.main
	d := decision{Verdict: s.verdict(), ranked: s.rank(r)}
	lines := make([]judge.Line, len(d.ranked))
	for i, e := range d.ranked {
		if lines[i].Move = e.move.point().Move(r.mover); e.visits > 0 {
			lines[i].Searched, lines[i].Value = true, e.child.value()
		}
	}
	chosen := d.Choose(lines, s.pass())
	ordinary := chosen == lines[0].Move && !d.Idle(chosen) && !s.steered
	if ordinary && s.draws() {
		chosen = s.sample(d)
	}
	d.resign = resigner.Resigns(s.job.Request, r.expected(d.ranked).value(), s.options.Float("resign"))
	d.final = d.Over || d.resign || !ordinary
	promote(d.ranked, slices.IndexFunc(d.ranked, func(e edge) bool { return r.standsFor(e.move.point(), pointOf(chosen)) }))
	return d
}

// pass rates a pass by the opponent's best reply, which the mean over all
// replies would hide if it was found late.
func (s *search) pass() judge.Pass {
	worst, sign := &s.passed.stats, s.passed.mover.Sign()
	for _, e := range s.passed.edges {
		if e.visits >= triedVisits && e.move.point() != board.Pass && sign*s.utilityOf(&e.child.stats) > sign*s.utilityOf(worst) {
			worst = &e.child.stats
		}
	}
	return judge.Pass{Value: worst.value(), Trusted: s.passed.visits >= trustedVisits}
}

// confirm searches on until a decision rests on enough visits, or time is up. It
// reports whether it has added any.
func (s *search) confirm(ctx context.Context, w *worker, d decision) bool {
	before := s.nodes
	visit := func(r *root, first *board.Point, visits int64) {
		if visits > 0 {
			s.maxNodes, s.focus = s.nodes+visits, focus{r, first}
			w.work(ctx, s, false)
		}
	}
	tryFinishing := func(r *root) {
		tried := 0
		for _, e := range s.rank(r) {
			if p := e.move.point(); !d.Over && tried < triedPlays && d.Finishing(p.Move(r.mover)) {
				visit(r, &p, triedVisits-e.visits)
				tried++
			}
		}
	}
	if chosen := d.ranked[0]; !d.Over && chosen.move.point() != board.Pass { // it may have been lucky
		visit(&s.main, new(chosen.move.point()), trustedVisits/4-chosen.visits)
	}
	for _, r := range []*root{&s.passed, &s.main} {
		tryFinishing(r)
		visit(r, nil, trustedVisits-r.visits)
	}
	return s.nodes > before
}

// draws reports whether an ordinary move is left to chance.
func (s *search) draws() bool {
	return s.job.Kind == gkeabi.KindMove && (s.PolicyTemperature > 0 || s.preferred != nil)
}

// sample draws a move that is not idle.
func (s *search) sample(d decision) goban.Move {
	chosen, sum := d.ranked[0].move, 0.0
	for _, e := range d.ranked {
		if d.Idle(e.move.point().Move(s.main.mover)) {
			continue
		}
		weight := math.Pow(e.move.prior(), 1/s.PolicyTemperature)
		if s.preferred != nil {
			weight = max(s.preferred[s.size.Index(e.move.point().Goban())], 0)
		}
		sum += weight
		if random := mix(mix(s.main.key, uint64(s.job.Seed)), uint64(e.move.point())); float64(random>>11)/(1<<53)*sum < weight {
			chosen = e.move
		}
	}
	return chosen.point().Move(s.main.mover)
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
	e.Score, e.FinalScore, e.WinRate = float32(score), float32(score), float32(judge.WinRate(score))
	e.ScoreDeviation, e.WinRateError, e.ScoreError = 0, 0, 0
}

// keepPossible holds an answer to what the board allows. A network has never seen
// a komi of much of the board, and then only its ownership is still of use.
func keepPossible(e *engine.Evaluation) {
	area, komi := float32(e.Game.Size.Area()), float32(e.Game.AreaKomi())
	if max(komi, -komi) > area/2 {
		var lead, known float32
		for p := range board.Points(e.Game.Size) {
			lead, known = lead+e.Ownership[p], max(known, e.Ownership[p], -e.Ownership[p])
		}
		if gap := lead - komi - e.Score; known > 0 && max(gap, -gap) > area/16 {
			e.Score, e.FinalScore = e.Score+gap, e.FinalScore+gap
		}
	}
	least, most := -area-komi, area-komi
	e.Score, e.FinalScore = min(max(e.Score, least), most), min(max(e.FinalScore, least), most)
	if least > 0 || most < 0 {
		e.WinRate = float32(judge.WinRate(float64(most)))
	}
}
