package refengine

import (
	"math"
	"slices"

	"github.com/gkekit/gkekit/engine/judge"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/explain"
	"github.com/gkekit/gkekit/refengine/internal/search"
)

const (
	usualBestMoves = 10
	maxVariation   = 20
	// resignAfter is how many playouts must agree that a game is lost.
	resignAfter = 150
	// trustedPlayouts is how many must begin with a pass before a pass or a count
	// rests on them. A job gets them even beyond its limit of nodes.
	trustedPlayouts = 48
)

// progress reports the search as it stands.
func (g *game) progress(tree *search.Tree) gkeabi.Report {
	return g.report(tree, tree.Tallies(), tree.Lines(usualBestMoves, maxVariation))
}

func (g *game) report(tree *search.Tree, tallies *search.Tallies, lines []search.Line) gkeabi.Report {
	r := gkeabi.Report{Move: lines[0].Move, Nodes: tallies.Played.Playouts + tallies.Passed.Playouts, RootVisits: tree.Visits(), Policy: tree.Policy()}
	if g.divided() {
		r.Policy = g.favorPass(r.Policy)
	}
	for _, line := range lines {
		r.BestMoves = append(r.BestMoves, g.candidate(line))
	}
	if tallies.Played.Playouts > 0 {
		// The score is that of all playouts. The best move's alone would flatter
		// the mover, since a move becomes the best partly by luck.
		lead, deviation := tallies.Played.Lead()
		r.Score = new(lead - g.areaKomi())
		if i := slices.IndexFunc(r.BestMoves, func(c gkeabi.Candidate) bool { return c.Visits > 0 }); i >= 0 {
			r.WinRate = r.BestMoves[i].WinRate
		}
		r.Range = judge.Range(g.size, g.areaKomi(), *r.Score, deviation)
		r.ScoreStdev = new(max(deviation, 0.5))
		r.Ownership = tallies.Played.Ownership(g.size)
	}
	return r
}

func (g *game) candidate(line search.Line) gkeabi.Candidate {
	c := gkeabi.Candidate{Move: line.Move, Visits: line.Visits, Prior: &line.Prior, Ownership: line.Ownership}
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

// A decision is what a job ends with.
type decision struct {
	*judge.Verdict
	tallies *search.Tallies
	lines   []search.Line // the chosen move first
	// expected is the value of the best move, and pass that of a pass.
	expected, pass judge.Value
	// final says that the move ends the game or nearly so, and must be made sure of.
	final bool
}

// decide has the judge choose between the search's moves and a pass.
func (g *game) decide(tree *search.Tree) decision {
	d := decision{tallies: tree.Tallies(), lines: tree.Lines(usualBestMoves, maxVariation)}
	played, passed := &d.tallies.Played, &d.tallies.Passed
	if passed.Playouts == 0 {
		passed = played
	}
	// Playouts lose points at random, and fewer after any play, even a needless one.
	_, deviation := played.Lead()
	d.Verdict = judge.Weigh(judge.Evidence{
		Request: g.Request, Board: g.board, Played: played.Ownership(g.size), Passed: passed.Ownership(g.size),
		Noise: judge.Value{Score: 1.5 + deviation/2, WinRate: 0.15},
	})
	var lines []judge.Line
	for _, l := range d.lines {
		lines = append(lines, g.judged(l, 1+d.lines[0].Visits/8)) // one with few playouts may just be lucky
	}
	pass := judge.Pass{Value: lines[0].Value, Trusted: d.tallies.Passed.Playouts >= trustedPlayouts}
	if line := g.judged(tree.Pass(), 1); line.Searched {
		pass.Value = line.Value
	}
	chosen := d.Choose(lines, pass)
	d.expected, d.pass, d.final = lines[0].Value, pass.Value, d.Over || chosen != lines[0].Move || d.Idle(chosen)

	line := search.Line{Move: chosen}
	if i := slices.IndexFunc(d.lines, func(l search.Line) bool { return l.Move == chosen }); i >= 0 {
		line = d.lines[i]
		d.lines = slices.Delete(d.lines, i, i+1)
	}
	d.lines = slices.Insert(d.lines, 0, line)
	return d
}

func (g *game) judged(l search.Line, enough int64) judge.Line {
	if g.mover == goban.White {
		l.WinRate = 1 - l.WinRate
	}
	return judge.Line{Move: l.Move, Searched: l.Visits >= enough, Value: judge.Value{Score: l.Score, WinRate: l.WinRate}}
}

// conclude makes the last report of a job.
func (g *game) conclude(tree *search.Tree, d decision, resigner *judge.Resigner) gkeabi.Report {
	r := g.report(tree, d.tallies, d.lines)
	if d.Over || r.Move.Kind == goban.Pass && d.Finished(d.pass) {
		final := gkeabi.FinalReport(g.board, d.Dead)
		final.Move, final.Nodes, final.ScoreStdev = g.mover.Pass(), r.Nodes, new(0.0)
		final.WinRate = new(judge.WinRate(*final.Score))
		final.RootVisits, final.Policy = r.RootVisits, g.favorPass(tree.Policy())
		explain.Count(&final, g.board)
		return final
	}
	r.Status = g.status(d)
	// With a dynamic komi the wins are not the game's.
	if g.dynamicKomi() == 0 && resigner.Resigns(g.Request, d.expected, g.options.Float("resign")) && r.Nodes >= resignAfter {
		r.Move = g.mover.Resign()
	}
	passed := r.Ownership
	if d.tallies.Passed.Playouts > 0 {
		passed = d.tallies.Passed.Ownership(g.size)
	}
	explain.Move(&r, g.board, passed)
	if most := g.options.Int("best_moves"); most > usualBestMoves { // last, so that they change no choice
		for _, line := range tree.Lines(most, maxVariation) {
			if len(r.BestMoves) < most && !slices.ContainsFunc(d.lines, func(l search.Line) bool { return l.Move == line.Move }) {
				r.BestMoves = append(r.BestMoves, g.candidate(line))
			}
		}
	}
	return r
}

// divided reports whether both players have territory, and no empty point is left
// between them. That shows the end of a game to a search too short to be sure of it.
func (g *game) divided() bool {
	var owners goban.Color // as bits
	for i, owner := range g.board.Territory(nil) {
		if owners |= owner; owner == goban.Empty && g.board.At(g.size.Point(i)) == goban.Empty {
			return false
		}
	}
	return owners == goban.Black|goban.White
}

// favorPass returns the policy of a finished game. The network rates only plays, so
// a host that plays by its policy would go on to fill its own territory.
func (g *game) favorPass(policy []float64) []float64 {
	const odds = 9 // against all plays together
	return gkeabi.PolicyMap(g.board, g.mover, func(m goban.Move) float64 {
		if m.Kind == goban.Pass {
			return odds
		}
		return policy[g.size.Index(m.Point)]
	})
}

// status marks the dead stones, and as in seki those with a liberty that
// neither side dares to fill.
func (g *game) status(d decision) []gkeabi.Status {
	status := gkeabi.StatusMap(g.board, d.Dead)
	for i, shared := range d.tallies.Played.SekiLiberties(g.size) {
		if !shared {
			continue
		}
		for p := range g.size.Neighbors(g.size.Point(i)) {
			if status[g.size.Index(p)] == gkeabi.Alive {
				stones, _ := g.board.Group(p)
				for _, s := range stones {
					status[g.size.Index(s)] = gkeabi.Seki
				}
			}
		}
	}
	return status
}
