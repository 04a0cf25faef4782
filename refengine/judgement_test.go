package refengine_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/refengine/internal/diagram"
)

// Black has 13 points and a dead stone in them, White 14. D4 is neutral.
const finished = `
	..XXO..
	..XOO..
	O.XXO..
	..X.O..
	..XOO..
	..XXO..
	.XXOO..`

func TestFillsTheNeutralPointAndThenCounts(t *testing.T) {
	for _, mover := range []goban.Color{goban.Black, goban.White} {
		d := diagram.New(t, mover, finished)
		d.Komi, d.Prisoners = 0.5, goban.Prisoners{ByBlack: 3, ByWhite: 1}
		for _, d.Rules = range []goban.Rules{goban.Chinese, goban.Japanese} {
			r := ask(t, gkeabi.KindMove, d.Position, 300)
			assert.Equal(t, d.At("D4").Move(mover), r.Move)
			assert.False(t, r.Finished())
		}
		for _, nodes := range []int64{2, 300} {
			r := ask(t, gkeabi.KindMove, d.With(d.At("D4").Move(mover)), nodes)
			assert.Equal(t, mover.Opponent().Pass(), r.Move)
			assert.True(t, r.Finished())
			assert.Equal(t, []goban.Point{d.At("A5").Goban()}, r.DeadStones(d.Size))
			assert.Equal(t, (13+1+3)-(14+1+0.5), *r.Score)
			assert.Contains(t, r.Explanation, "Black: 13 territory + 4 prisoners = 17\nWhite: 14 territory + 1 prisoner + 0.5 komi = 15.5\n")
		}
	}
}

func TestDefendsBeforeItPasses(t *testing.T) {
	// All borders are closed, but White lives only by playing B6.
	d := diagram.New(t, goban.White, `
		...OX.X
		OOOOXX.
		XXXXXXX
		.......
		XXXXXXX
		.......`)
	r := ask(t, gkeabi.KindMove, d.Position, 400)
	assert.Equal(t, d.At("B6").Move(goban.White), r.Move)
}

func TestSeki(t *testing.T) {
	d := diagram.New(t, goban.Black, `
		.XXX.OX.
		OOOOOOXX
		XXXXXXX.
		.......X`)
	for _, nodes := range []int64{100, 1500} { // a deep tree must not wear it down
		r := ask(t, gkeabi.KindAnalyze, d.Position, nodes)
		for vertex, want := range map[string]gkeabi.Status{"B4": gkeabi.Seki, "A3": gkeabi.Seki, "A2": gkeabi.Alive} {
			assert.Equal(t, want, r.Status[d.Size.Index(d.At(vertex).Goban())], "%s after %d nodes", vertex, nodes)
		}
		assert.True(t, r.Finished())
	}
}

func TestSekisThatEitherSideCouldSpoil(t *testing.T) {
	for name, drawing := range map[string]string{
		"by taking three stones": ".XXX.O.X.X. OOOOOO.XXXX XXXXXXXX.X.",
		"by giving up stones":    ".X.OX.X XOOOXXX X.OXX.X OOOX.XX XXXXXX.",
	} {
		for _, mover := range []goban.Color{goban.Black, goban.White} {
			d := diagram.New(t, mover, drawing)
			assert.Empty(t, ask(t, gkeabi.KindScore, d.Position, 300).DeadStones(d.Size), "%s, %v to move", name, mover)
		}
	}
}

// This test needs outside data, and skips without it.
func TestDeadStonesOfRealGames(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(kittest.Shared(t, "dead-stones"), "*.game"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		if filepath.Base(path) == "12257987.game" {
			continue // GNU Go, Pachi and KataGo disagree with its label too
		}
		p, dead := diagram.ReadLabelled(t, path)
		assert.ElementsMatch(t, dead, ask(t, gkeabi.KindScore, p, 200).DeadStones(p.Size), path)
	}
}
