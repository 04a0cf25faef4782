package refengine

import (
	"maps"
	"math/bits"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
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

// memory returns the bytes that the tree may take.
func (g *game) memory() int64 {
	mib := g.options.Int("memory")
	if bits.UintSize == 32 {
		mib = min(mib, 512) // Go's heap may grow to twice that, of the host's 2 GiB
	}
	return int64(mib) << 20
}

func (g *game) root() search.Root {
	root := search.Root{Board: g.board, ToMove: g.mover, Komi: g.areaKomi(), Ambition: g.ambition(), Seed: g.Seed}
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

// ambition returns the lead that Black should still have from a handicap.
// Without it every early playout has the same winner, and neither side would
// see a reason to play well.
func (g *game) ambition() float64 {
	const perStone = 8
	p, half := g.Position, g.size.Area()/2
	if g.Kind != gkeabi.KindMove || p.Handicap < 2 {
		return 0
	}
	return float64(perStone*p.Handicap*max(half-len(p.Moves), 0)) / float64(half)
}
