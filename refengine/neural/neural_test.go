package neural_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine/network"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host/verify/verifytest"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/refengine/internal/diagram"
	"github.com/gkekit/gkekit/refengine/neural"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// A player is an instance of the engine that never resigns.
type player struct {
	t       testing.TB
	engine  gkeabi.Engine
	options gkeabi.Options
}

// inUse keeps the networks from being collected, and so from loading again.
var inUse = map[networks.Network]*network.Network{}

func model(t testing.TB, n networks.Network) string {
	path := kittest.Network(t, n)
	net, err := network.Load(path)
	require.NoError(t, err)
	inUse[n] = net
	return path
}

func newPlayer(t testing.TB, n networks.Network) *player {
	d := neural.Descriptor()
	job := d.NewJob(gkeabi.Request{})
	job.Options["network"], job.Options["resign"] = model(t, n), "0"
	e, err := d.New(gkeabi.Env{Options: job.Options, Log: job.Log})
	require.NoError(t, err)
	return &player{t, e, job.Options}
}

func (p *player) think(request gkeabi.Request) gkeabi.Report {
	job := neural.Descriptor().NewJob(request)
	job.Options = p.options
	r, err := p.engine.Think(p.t.Context(), job)
	require.NoError(p.t, err)
	return r
}

func (p *player) ask(kind gkeabi.Kind, position goban.Position, nodes int64) gkeabi.Report {
	return p.think(gkeabi.Request{Kind: kind, Position: position, Limits: gkeabi.Limits{Nodes: nodes}})
}

func TestConformance(t *testing.T) {
	verifytest.Run(t, neural.Descriptor(), "network="+model(t, networks.B6))
}

func TestTheNetworkLiesBesideTheLibrary(t *testing.T) {
	d, dir := neural.Descriptor(), t.TempDir()
	job := d.NewJob(gkeabi.Request{})
	env := gkeabi.Env{Dir: dir, Options: job.Options, Log: job.Log}
	_, err := d.New(env)
	assert.ErrorIs(t, err, os.ErrNotExist)
	assert.ErrorContains(t, err, filepath.Join(dir, networks.FileName))

	kittest.Network(t, networks.B6)
	require.NoError(t, networks.B6.Install(t.Context(), dir))
	_, err = d.New(env)
	assert.NoError(t, err)
}

func TestPriorsAtOneNode(t *testing.T) {
	r := newPlayer(t, networks.B6).ask(gkeabi.KindAnalyze, goban.Position{Size: goban.Square(9), Komi: 7}, 1)
	assert.EqualValues(t, 1, r.Nodes)
	require.Len(t, r.BestMoves, 20)
	sum := 0.0
	for i, c := range r.BestMoves {
		sum += *c.Prior
		assert.LessOrEqual(t, *c.Prior, *r.BestMoves[max(i-1, 0)].Prior)
	}
	assert.InDelta(t, 0.95, sum, 0.05)
}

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
	p := newPlayer(t, networks.B10)
	for _, rules := range []goban.Rules{goban.Japanese, goban.Chinese} {
		for _, mover := range []goban.Color{goban.Black, goban.White} {
			d := diagram.New(t, mover, finished)
			d.Rules, d.Komi = rules, 0.5
			r := p.ask(gkeabi.KindMove, d.Position, 60)
			require.Equal(t, d.At("D4").Move(mover), r.Move, "%+v", rules)
			r = p.ask(gkeabi.KindMove, d.With(r.Move), 60)
			assert.True(t, r.Finished(), "%+v: %s", rules, r.Explanation)
			assert.Equal(t, []goban.Point{d.At("A5").Goban()}, r.DeadStones(d.Size))
		}
	}
}

func TestDefendsBeforeItPassesAndSaysWhy(t *testing.T) {
	// All borders are closed, but White lives only by playing B6.
	d := diagram.New(t, goban.White, `
		...OX.X
		OOOOXX.
		XXXXXXX
		.......
		XXXXXXX
		.......`)
	r := newPlayer(t, networks.B10).ask(gkeabi.KindAnalyze, d.Position, 150)
	assert.Equal(t, d.At("B6").Move(goban.White), r.Move)
	assert.Contains(t, r.Explanation, "A gives life to the 5 white stones marked a.")
	assert.Contains(t, r.Explanation, "If White passed, Black would play there, and gain about")
}

func TestSeki(t *testing.T) {
	d := diagram.New(t, goban.Black, `
		.XXX.OX..
		OOOOOOX..
		XXXXXXX..
		.........
		XXXXXXXXX
		OOOOOOOOO
		.........`)
	p := newPlayer(t, networks.B10)
	for _, d.Rules = range []goban.Rules{goban.Japanese, goban.Chinese, goban.TrompTaylor} {
		for _, d.ToMove = range []goban.Color{goban.Black, goban.White} {
			r := p.ask(gkeabi.KindMove, d.Position, 100)
			require.True(t, r.Finished(), "%+v: %s", d.Rules, r.Explanation)
			for vertex, want := range map[string]gkeabi.Status{"B7": gkeabi.Seki, "A6": gkeabi.Seki, "A5": gkeabi.Alive} {
				assert.Equal(t, want, r.Status[d.Size.Index(d.At(vertex).Goban())], vertex)
			}
		}
	}
}

// A game against itself ends by passes, with closed borders and no needless
// stones. A large komi makes one side win whatever it does.
func TestEndsGamesRightly(t *testing.T) {
	p := newPlayer(t, networks.B6)
	for i, rules := range []goban.Rules{goban.Japanese, goban.Chinese, goban.NewZealand, goban.TrompTaylor} {
		for _, komi := range []float64{7.5, 40.5 * float64(1-i%2*2)} {
			t.Run(fmt.Sprint(i, "/", komi), func(t *testing.T) {
				position := goban.Position{Size: goban.Square(9), Rules: rules, Komi: komi}
				for position.Passes() < 2 {
					require.Less(t, len(position.Moves), 200)
					position = position.With(p.think(gkeabi.Request{
						Kind: gkeabi.KindMove, Position: position, Limits: gkeabi.Limits{Nodes: 10}, Seed: uint32(i),
					}).Move)
				}
				b, err := goban.NewBoard(position)
				require.NoError(t, err)
				// Analysis under other rules shows what is dead, even if it must be captured.
				lenient := position
				lenient.Rules.CaptureDead = false
				dead := p.ask(gkeabi.KindScore, lenient, 40).DeadStones(position.Size)
				if rules.CaptureDead {
					assert.Empty(t, dead, "%v", b)
				}
				neutral, territory := 0, 0
				for i, owner := range b.Territory(dead) {
					if owner != goban.Empty {
						territory++
					} else if b.At(position.Size.Point(i)) == goban.Empty {
						neutral++
					}
				}
				assert.LessOrEqual(t, neutral, 2, "%v", b)
				assert.Greater(t, territory, 12, "%v", b)
			})
		}
	}
}

func TestPlaysForPointsWhenTheGameIsDecided(t *testing.T) {
	// Whoever plays E3 saves four stones and captures four.
	d := diagram.New(t, goban.Black, `
		....XO...
		....XO...
		XXXXXO...
		OOOOXOOOO
		XXXX.....
		OOOOOOOOO
		.........`)
	d.Rules = goban.Chinese
	p := newPlayer(t, networks.B6)
	for _, d.Komi = range []float64{-45, 45} {
		assert.Equal(t, d.At("E3").Move(goban.Black), p.ask(gkeabi.KindMove, d.Position, 60).Move, "komi %v", d.Komi)
	}
}

func TestALowStrengthPlaysVariedMovesButAnalysesFully(t *testing.T) {
	p, position := newPlayer(t, networks.B6), goban.Position{Size: goban.Square(9), Komi: 7}
	p.options["strength"] = "1"
	moves := map[goban.Move]bool{}
	for seed := range uint32(30) {
		r := p.think(gkeabi.Request{Kind: gkeabi.KindMove, Position: position, Seed: seed})
		assert.EqualValues(t, 1, r.Nodes)
		moves[r.Move] = true
	}
	assert.Greater(t, len(moves), 12)
	assert.EqualValues(t, 30, p.ask(gkeabi.KindAnalyze, position, 30).Nodes)
}

// This test needs outside data, and skips without it.
func TestDeadStonesOfRealGames(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(kittest.Shared(t, "dead-stones"), "*.game"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	p := newPlayer(t, networks.B10)
	for _, path := range paths {
		if filepath.Base(path) == "12257987.game" {
			continue // GNU Go, Pachi and KataGo disagree with its label too
		}
		position, dead := diagram.ReadLabelled(t, path)
		assert.ElementsMatch(t, dead, p.ask(gkeabi.KindScore, position, 24).DeadStones(position.Size), path)
	}
}
