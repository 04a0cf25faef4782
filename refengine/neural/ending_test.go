package neural_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/toolchain/networks"
)

func load(t *testing.T, name string) goban.Position {
	file, err := sgf.ReadFile("testdata/" + name)
	require.NoError(t, err)
	p, err := file.Games[0].Position(sgf.End)
	require.NoError(t, err)
	return p
}

// atEachLevel runs a test on new instances with the default of resign, at several
// numbers of nodes and at low strengths.
func atEachLevel(t *testing.T, test func(t *testing.T, move func(goban.Position) goban.Move)) {
	for _, level := range []struct {
		strength string
		nodes    int64
	}{{"9", 2}, {"9", 32}, {"9", 64}, {"1", 64}} {
		t.Run(fmt.Sprintf("strength %s, %d nodes", level.strength, level.nodes), func(t *testing.T) {
			p := newPlayer(t, networks.B10)
			p.options["strength"], p.options["resign"] = level.strength, "0.02"
			test(t, func(position goban.Position) goban.Move { return p.ask(gkeabi.KindMove, position, level.nodes).Move })
		})
	}
}

func TestDoesNotPassAwayAWonGame(t *testing.T) {
	position := load(t, "needs-a-move.sgf")
	atEachLevel(t, func(t *testing.T, move func(goban.Position) goban.Move) {
		assert.Equal(t, goban.Play, move(position).Kind)
	})
	for _, nodes := range []int64{32, 64} {
		p := newPlayer(t, networks.B10)
		defended := position.With(p.ask(gkeabi.KindMove, position, nodes).Move)
		assert.Negative(t, *p.ask(gkeabi.KindAnalyze, defended, 100).Score, "%d nodes", nodes)
	}
}

func TestCapturesAllDeadStonesWhileTheOpponentPasses(t *testing.T) {
	for name, dead := range map[string]string{
		"capture-first.sgf": "B9 B7 C7 B5 B3 C3 D1",
		"cleanup.sgf":       "B9 B7 B5 B3 C3 D1",
	} {
		t.Run(name, func(t *testing.T) {
			atEachLevel(t, func(t *testing.T, move func(goban.Position) goban.Move) {
				position := load(t, name)
				position.Rules.CaptureDead = true // as kgs-genmove_cleanup sets it
				opponent := position.Next().Opponent()
				for m := move(position); m.Kind != goban.Pass; m = move(position) {
					require.Equal(t, goban.Play, m.Kind)
					require.Less(t, len(position.Moves), 200)
					position = position.With(m, opponent.Pass())
				}
				b, err := goban.NewBoard(position)
				require.NoError(t, err)
				for p := range position.Size.Points() {
					if b.At(p) == opponent {
						assert.NotContains(t, dead, position.Size.Vertex(p), "\n%v", b)
					}
				}
			})
		})
	}
}

func TestPlaysOnAgainstAReverseKomi(t *testing.T) {
	p, position := newPlayer(t, networks.B10), load(t, "reverse-komi.sgf")
	p.options["resign"] = "0.02"
	earlier := position
	for moves := len(position.Moves) - 8; moves <= len(position.Moves); moves += 2 {
		earlier.Moves = position.Moves[:moves]
		r := p.ask(gkeabi.KindMove, earlier, 16)
		require.Greater(t, *r.WinRate, 0.98, "each of these turns looks hopeless")
		assert.Equal(t, goban.Play, r.Move.Kind)
	}
}

func TestAScoreIsOneThatTheBoardAllows(t *testing.T) {
	p := newPlayer(t, networks.B10)
	for _, komi := range []float64{-1000, -200, -60, -40, 40, 60, 200} {
		r := p.ask(gkeabi.KindAnalyze, goban.Position{Size: goban.Square(7), Rules: goban.Chinese, Komi: komi}, 20)
		assert.InDelta(t, 9-komi, *r.Score, 12, "Black is 9 points ahead on the board")
		assert.InDelta(t, -komi, r.Range.Low, 49)
		assert.InDelta(t, -komi, r.Range.High, 49)
		assert.InDelta(t, 0.5-komi/max(komi, -komi)/2, *r.WinRate, 0.1)
	}
}
