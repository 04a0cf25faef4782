package refengine

import (
	"maps"
	"math/bits"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/prior"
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

func newGame(job *gkeabi.Job) *game {
	g := &game{job.Request, gkeabi.Defaults(options), job.Board(), job.Position.Size, job.Position.Next()}
	maps.Copy(g.options, job.Options)
	return g
}

// memory returns the bytes that the tree may take.
func (g *game) memory() int64 {
	mib := g.options.Int("memory")
	if bits.UintSize == 32 {
		mib = min(mib, 512) // Go's heap may grow to twice that, of the host's 2 GiB
	}
	return int64(mib) << 20
}

func (g *game) root() search.Root {
	root := search.Root{Board: g.board, ToMove: g.mover, Komi: g.areaKomi(), DynamicKomi: g.dynamicKomi(), Seed: g.Seed, MoveOwnership: g.MoveOwnership}
	root.Params = search.Params{
		CPUCT: float32(g.options.Float("cpuct")), ScoreUtility: float32(g.options.Float("score_utility")),
		RAVEEquivalence: float32(g.options.Float("rave_equivalence")), RAVEPrior: float32(g.options.Float("rave_prior")),
		ExpandAfter: int32(g.options.Int("expand_after")), PriorTemperature: float32(g.options.Float("prior_temperature")),
	}
	moves := g.Position.Moves
	for i := range min(len(moves), len(root.Recent)) {
		if m := moves[len(moves)-1-i]; m.Kind == goban.Play {
			root.Recent[i] = board.From(m.Point)
		}
	}
	if breathless := g.board.Breathless(); breathless != nil {
		root.Stones = g.board.Clone()
		for _, p := range breathless {
			_ = root.Stones.Apply(goban.Empty.Setup(p)) // it is on the board
		}
	}
	if only := g.Restriction; !only.IsZero() {
		root.Permitted, root.Depth = new([goban.White + 1]prior.Mask), max(only.Depth, 1)
		for c := goban.Black; c <= goban.White; c++ {
			root.Permitted[c][board.Pass] = only.Permits(c.Pass())
			for p := range g.size.Points() {
				root.Permitted[c][board.From(p)] = only.Permits(c.Play(p))
			}
		}
	}
	return root
}

// areaKomi returns what separates a count by area, which is all that a playout
// can make, from the score by the game's rules.
func (g *game) areaKomi() float64 {
	p := g.Position
	if p.Rules.Scoring == goban.AreaScoring {
		return p.Komi + float64(p.Rules.Bonus(p.Handicap))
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

// dynamicKomi returns the lead that Black should still have from a handicap.
// Without it every early playout has the same winner, and neither side would
// see a reason to play well.
func (g *game) dynamicKomi() float64 {
	const perStone = 8
	p, half := g.Position, g.size.Area()/2
	if g.Kind != gkeabi.KindMove || p.Handicap < 2 {
		return 0
	}
	return float64(perStone*p.Handicap*max(half-len(p.Moves), 0)) / float64(half)
}
