package refengine

import (
	"maps"
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/board"
	"github.com/gkekit/gkekit/refengine/internal/search"
)

// A game is one job's question, played out.
type game struct {
	gkeabi.Request
	options gkeabi.Options
	board   *goban.Board
	size    goban.Size
	mover   goban.Color
}

func newGame(job *gkeabi.Job) (*game, error) {
	b, err := goban.NewBoard(job.Position)
	if err != nil {
		return nil, err
	}
	g := &game{job.Request, gkeabi.Defaults(options), b, b.Size(), job.Position.Next()}
	maps.Copy(g.options, job.Options)
	return g, nil
}

func (g *game) root() search.Root {
	root := search.Root{Board: g.board, ToMove: g.mover, Komi: g.areaKomi(), Seed: g.Seed}
	moves := g.Position.Moves
	for i := range min(len(moves), len(root.Recent)) {
		if m := moves[len(moves)-1-i]; m.Kind == goban.Play {
			root.Recent[i] = board.From(m.Point)
		}
	}
	return root
}

// areaKomi returns what separates a count by area, which is all that a playout
// can make, from the score by the game's rules.
func (g *game) areaKomi() float64 {
	p := g.Position
	if p.Rules.Scoring == goban.AreaScoring {
		if p.Handicap >= 2 {
			return p.Komi + float64(p.Handicap)
		}
		return p.Komi
	}
	// By territory, each stone played costs a point against the count by area.
	// Of those to come, the mover plays one more half of the time.
	prisoners := g.board.Prisoners()
	komi := p.Komi + float64(prisoners.ByWhite-prisoners.ByBlack) + g.mover.Sign()/2
	for q := range g.size.Points() {
		komi += g.board.At(q).Sign()
	}
	return komi
}

const (
	maxBestMoves = 10
	maxVariation = 20
)

// progress reports the search as it stands.
func (g *game) progress(tree *search.Tree) gkeabi.Report {
	tally, lines := tree.Tally(), tree.Lines(maxBestMoves, maxVariation)
	return g.report(tree, tally, lines)
}

func (g *game) report(tree *search.Tree, tally *search.Tally, lines []search.Line) gkeabi.Report {
	r := gkeabi.Report{Move: lines[0].Move, Nodes: tally.Playouts}
	for _, line := range lines {
		c := gkeabi.Candidate{Move: line.Move, Visits: line.Visits, Variation: line.Variation}
		if line.Visits > 0 {
			c.WinRate, c.Score = new(g.forBlack(line.Result)), new(line.Score)
		}
		r.BestMoves = append(r.BestMoves, c)
	}
	if best := r.BestMoves[0]; tally.Playouts > 0 && best.Score != nil {
		_, deviation := tally.Lead()
		deviation = max(deviation, 0.5) // equal ends would say that the game is over
		r.WinRate, r.Score = best.WinRate, best.Score
		r.Range = &gkeabi.Range{Low: *r.Score - deviation, High: *r.Score + deviation}
		r.Ownership = tally.Ownership(g.size)
	}
	return r
}

func (g *game) forBlack(result float64) float64 {
	result = min(max(result, 0), 1)
	if g.mover == goban.White {
		return 1 - result
	}
	return result
}

// conclude makes the last report of a job.
func (g *game) conclude(tree *search.Tree) gkeabi.Report {
	tally, lines := tree.Tally(), tree.Lines(maxBestMoves, maxVariation)
	r := g.report(tree, tally, lines)
	if r.Ownership == nil {
		return r
	}
	var dead []goban.Point
	for p := range g.size.Points() {
		if stones, _ := g.board.Group(p); len(stones) > 0 && !slices.Contains(dead, p) {
			sum := 0.0
			for _, s := range stones {
				sum += r.Ownership[g.size.Index(s)]
			}
			if sum*g.board.At(p).Sign() < -0.3*float64(len(stones)) {
				dead = append(dead, stones...)
			}
		}
	}
	r.Status = gkeabi.StatusMap(g.board, dead)
	over := g.Kind == gkeabi.KindScore || g.Kind == gkeabi.KindAnalyze && g.Position.Passes() >= 2
	settled := true
	for i, owner := range g.board.Territory(dead) {
		p := g.size.Point(i)
		if owner == goban.Empty {
			owner = g.board.At(p)
		}
		settled = settled && (owner.Sign()*r.Ownership[i] > 0.6 || owner == goban.Empty && r.Move.Kind == goban.Pass)
	}
	switch {
	case over || settled:
		score := g.board.Score(dead)
		r.Move, r.BestMoves = g.mover.Pass(), []gkeabi.Candidate{}
		r.Score, r.Range = &score, &gkeabi.Range{Low: score, High: score}
		r.WinRate = new(0.5 + min(max(score, -0.5), 0.5))
	case g.Kind == gkeabi.KindMove && lines[0].Visits >= 200 && lines[0].Result < g.options.Float("resign"):
		r.Move = g.mover.Resign()
	}
	return r
}
