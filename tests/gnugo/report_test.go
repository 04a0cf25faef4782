package gnugo

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// settled has a dead stone on either side, and no point left to play.
const settled = `
	...XO....
	.O.XO....
	...XO..X.
	XXXXO....
	...XOOOOO
	...XO....
	...XO....
	...XO....
	...XO....`

func vertices(size goban.Size, status []gkeabi.Status, want gkeabi.Status) (names []string) {
	for i, s := range status {
		if s == want {
			names = append(names, size.Vertex(size.Point(i)))
		}
	}
	return names
}

func TestFinishedGame(t *testing.T) {
	engine := gnulink(t, toolchain.LinuxAMD64, 10)
	p := diagram(settled)
	p.Komi, p.Prisoners = 6.5, goban.Prisoners{ByBlack: 3}
	chinese := p
	chinese.Rules, chinese.Handicap = goban.Chinese, 2

	// Black has 24 points and 12 stones, White 32 points and 13 stones.
	for _, c := range []struct {
		p     goban.Position
		score float64
	}{{p, 24 + 1 + 3 - 32 - 1 - 6.5}, {chinese, 36 - 45 - 6.5 - 2}} {
		for _, kind := range []gkeabi.Kind{gkeabi.KindAnalyze, gkeabi.KindScore} {
			result := run(t, engine, gkeabi.Request{Kind: kind, Position: c.p})
			require.True(t, result.Finished())
			assert.Equal(t, c.score, *result.Score)
			assert.Equal(t, []string{"B8", "H7"}, vertices(p.Size, result.Status, gkeabi.Dead))
			assert.Equal(t, goban.Black, result.Territory[0])
			assert.Equal(t, goban.White, result.Territory[80])
		}
		result := run(t, engine, gkeabi.Request{Kind: gkeabi.KindMove, Position: c.p})
		assert.Equal(t, goban.Pass, result.Move.Kind)
		assert.InDelta(t, c.score, *result.Score, 1, "GNU Go's own estimate")
	}
}

func TestTwoPassesInAnOpenGameAreAnalyzed(t *testing.T) {
	size := goban.Square(9)
	p := goban.Position{Size: size, Komi: 6.5}.With(move(t, size, "B", "E5"), move(t, size, "W", "C5"), goban.Black.Pass(), goban.White.Pass())
	result := run(t, gnulink(t, toolchain.LinuxAMD64, 1), gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: p})
	assert.False(t, result.Finished())
	assert.NotEmpty(t, result.BestMoves)
}

func TestDeadStonesAreDebians(t *testing.T) {
	debian := newPeer(t, "--seed", "3", "--level", "1", "--never-resign")
	p := goban.Position{Size: goban.Square(9), Komi: 6.5}
	for _, vertex := range []string{"A1", "E5", "J9", "C3", "A9", "G7", "B8", "C7"} { // a poor start for Black
		p = p.With(move(t, p.Size, p.Next().String(), vertex))
	}
	for p.Passes() < 2 {
		p = p.With(move(t, p.Size, p.Next().String(), debian.ask("genmove", p).Move))
	}
	debian.follow(p)
	dead := strings.Fields(debian.send("final_status_list dead"))
	require.NotEmpty(t, dead)

	result := run(t, gnulink(t, toolchain.LinuxAMD64, 1), gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: p})
	assert.True(t, result.Finished())
	assert.ElementsMatch(t, dead, vertices(p.Size, result.Status, gkeabi.Dead))
	assert.Equal(t, debian.send("final_score"), fmt.Sprintf("W+%.1f", -*result.Score))
}

func TestSeki(t *testing.T) {
	p := diagram(`
		X.OX.....
		X.OX.....
		XXOX.....
		OOXX.....
		.OOXXXXXX
		.OOOOOOOO
		.........
		.........
		.........`)
	result := run(t, gnulink(t, toolchain.LinuxAMD64, 10), gkeabi.Request{Kind: gkeabi.KindScore, Position: p})
	assert.ElementsMatch(t, []string{"A9", "A8", "A7", "B7", "C9", "C8", "C7"}, vertices(p.Size, result.Status, gkeabi.Seki))
}

func TestAnalysisExplainsItself(t *testing.T) {
	p := diagram(`
		XX...XO..
		XXXXXXO..
		OOOOOOO..
		.........
		.........
		.......O.
		.........
		..O......
		.........`)
	result := run(t, gnulink(t, toolchain.LinuxAMD64, 10), gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: p})

	assert.Equal(t, "D9", p.Size.MoveName(result.Move))
	assert.Equal(t, result.Move, result.BestMoves[0].Move)
	assert.Greater(t, *result.BestMoves[0].Value, 15.0)
	assert.Greater(t, result.Range.High-result.Range.Low, 15.0, "the group's life is at stake")
	assert.Regexp(t, `^Black 1 \(D9\) is worth .*\n  It makes the black group a \(A9\) live\.`, result.Explanation)
	assert.Contains(t, result.Labels, gkeabi.Label{Point: result.Move.Point, Text: "1"})
	assert.Contains(t, result.Labels, gkeabi.Label{Text: "a"})
	assert.False(t, result.Finished())
}

func TestResignsOnlyWhenAskedForAMove(t *testing.T) {
	p := diagram(`
		.O.O.
		OOOOO
		OO.OO
		OOOOO
		.O.O.`)
	engine := gnulink(t, toolchain.LinuxAMD64, 10)
	assert.Equal(t, goban.Resign, run(t, engine, gkeabi.Request{Kind: gkeabi.KindMove, Position: p}).Move.Kind)
	assert.Equal(t, "PASS", analyze(t, engine, p).Move)
}

func TestLimits(t *testing.T) {
	engine := gnulink(t, toolchain.LinuxAMD64, 10)
	for _, size := range []goban.Size{goban.Square(20), {Width: 9, Height: 13}} {
		_, err := engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindMove, Position: goban.Position{Size: size}}, nil)
		assert.ErrorIs(t, err, host.ErrRefused)
	}
	assert.ErrorIs(t, engine.SetOption("level", "11"), host.ErrRefused)
	assert.ErrorIs(t, engine.SetOption("level", "-1"), host.ErrRefused)
}

// randomRecord is a record as gke allows it: any colors, retaken kos, suicide,
// and setup that may leave stones with no liberty.
func randomRecord(t testing.TB, random *rand.Rand, side, steps int, setup float64) goban.Position {
	p := goban.Position{Size: goban.Square(side), Komi: float64(random.IntN(30)) / 2}
	p.Rules = goban.Rules{Scoring: goban.Scoring(random.IntN(2)), Ko: goban.KoRule(random.IntN(3)), Suicide: random.IntN(2) == 0}
	board, err := goban.NewBoard(p)
	require.NoError(t, err)
	for len(p.Moves) < steps {
		color, point := goban.Color(1+random.IntN(2)), p.Size.Point(random.IntN(p.Size.Area()))
		m := color.Play(point)
		if random.Float64() < setup {
			m = goban.Color(random.IntN(3)).Setup(point)
		} else if random.IntN(50) == 0 {
			m = color.Pass()
		}
		if board.Apply(m) == nil {
			p.Moves = append(p.Moves, m)
		}
	}
	return p
}

func TestAnyRecordGetsASoundAnswer(t *testing.T) {
	engine := gnulink(t, toolchain.LinuxAMD64, 1)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		side := 2 + i%6
		steps := []int{side * side, 600, 1300}[random.IntN(3)] // GNU Go remembers 500 moves
		p := randomRecord(t, random, side, steps, []float64{0, 0.01, 0.9}[random.IntN(3)])
		board, err := goban.NewBoard(p)
		require.NoError(t, err)
		kind := []gkeabi.Kind{gkeabi.KindMove, gkeabi.KindAnalyze, gkeabi.KindScore}[random.IntN(3)]
		// Unpatched, GNU Go never returns from one of these.
		request := gkeabi.Request{Kind: kind, Position: p, Limits: gkeabi.Limits{Time: time.Minute}}
		result, err := engine.Run(t.Context(), request, nil)
		require.NoError(t, err, "record %d\n%v", i, board)
		if result.Move.Kind != goban.Resign {
			requireLegal(t, p, result.Move)
		}
		for point := range p.Size.Points() {
			require.Equal(t, board.At(point) == goban.Empty, result.Status[p.Size.Index(point)] == gkeabi.NoStone)
		}
	}
}

// GNU Go remembers 500 moves, and gnulink passes on 1,000.
func TestLongGameIsDebians(t *testing.T) {
	p := goban.Position{Size: goban.Square(7)}
	board, err := goban.NewBoard(p)
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(3, 4))
	for _, length := range []int{600, 1200} {
		for len(p.Moves) < length || strings.Count(board.String(), ".") < 25 { // until there is room to think
			m := p.Next().Play(p.Size.Point(random.IntN(p.Size.Area())))
			if random.IntN(200) == 0 {
				m = p.Next().Pass()
			}
			if board.Play(m) == nil {
				p = p.With(m)
			}
		}
		result := run(t, gnulink(t, toolchain.LinuxAMD64, 10), gkeabi.Request{Kind: gkeabi.KindMove, Position: p})
		assert.Equal(t, newPeer(t, "--seed", "0").ask("genmove", p), verdictOf(p, result))
		assert.Positive(t, result.Nodes)
	}
}

func TestAShortAnalysisIsDoneOnlyWithItsScore(t *testing.T) {
	engine := gnulink(t, toolchain.LinuxAMD64, 10)
	for _, p := range replay(t, "GnuGo-Go4")[4:12] {
		result := run(t, engine, gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: p, Limits: gkeabi.Limits{Time: 5 * time.Millisecond}})
		assert.True(t, result.Stopped || result.Score != nil && result.BestMoves != nil)
	}
}
