package gnugo

import (
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestReplayIsDebians(t *testing.T) {
	positions := replay(t, "GnuGo-Aya")[:12] // out of the opening book and beyond
	debian := newPeer(t)
	var want []verdict
	for _, p := range positions {
		want = append(want, debian.ask("reg_genmove", p))
	}
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		engine := gnulink(t, target, 10)
		for i, p := range positions {
			require.Equal(t, want[i], analyze(t, engine, p), "question %d", i+1)
		}
	})
}

// A whole game, with a seed, a handicap, Chinese rules, a lower level and a
// small cache.
func TestGameIsDebians(t *testing.T) {
	start := goban.Position{Size: goban.Square(7), Komi: 0.5, Handicap: 2, Rules: goban.Chinese}
	start = start.With(goban.Black.Setup(goban.Point{X: 2, Y: 4}), goban.Black.Setup(goban.Point{X: 4, Y: 2}))
	debian := newPeer(t, "--seed", "77", "--level", "6", "--cache-size", "1", "--chinese-rules", "--positional-superko")
	var positions []goban.Position
	var want []verdict
	for p := start; p.Passes() < 2; {
		v := debian.ask("genmove", p)
		positions, want = append(positions, p), append(want, v)
		if v.Move == "RESIGN" {
			break
		}
		p = p.With(move(t, p.Size, p.Next().String(), v.Move))
	}
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		engine := gnulink(t, target, 6)
		require.NoError(t, engine.SetOption("cache_size", "1"))
		for i, p := range positions {
			result := run(t, engine, gkeabi.Request{Kind: gkeabi.KindMove, Position: p, Seed: 77})
			require.Equal(t, want[i], verdictOf(p, result), "move %d", i+1)
		}
	})
}

func TestEightInstancesEachGetAFreshGNUGo(t *testing.T) {
	path := library(t, toolchain.LinuxAMD64)
	const instances, rounds = 8, 3
	type game struct {
		engine    *host.Engine
		positions []goban.Position
		want      []verdict
	}
	games := make([]game, instances)
	for i := range games {
		g := &games[i]
		var err error
		g.engine, err = host.Open(path)
		require.NoError(t, err)
		defer g.engine.Close()
		require.NoError(t, g.engine.SetOption("level", strconv.Itoa(i+1)))

		// Near misses of one another, as those are what a cache would confuse.
		p := goban.Position{Size: goban.Square(9 + i/2), Komi: float64(i) + 0.5}
		p = p.With(move(t, p.Size, "b", "C3"), move(t, p.Size, "w", "C4"), move(t, p.Size, "b", "D4"))
		for range rounds {
			debian := newPeer(t, "--level", strconv.Itoa(i+1))
			v := debian.ask("reg_genmove", p)
			debian.close()
			g.positions, g.want = append(g.positions, p), append(g.want, v)
			p = p.With(move(t, p.Size, p.Next().String(), v.Move))
		}
	}

	for round := range rounds {
		var group sync.WaitGroup
		for i, g := range games {
			group.Go(func() {
				p := g.positions[round]
				result, err := g.engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: p}, nil)
				if assert.NoError(t, err) {
					assert.Equal(t, g.want[round], verdictOf(p, result), "instance %d, round %d", i, round)
				}
			})
		}
		group.Wait()

		// Or the last of this round could be first in the next, and go on with its game.
		other, err := host.Open(path)
		require.NoError(t, err)
		analyze(t, other, goban.Position{Size: goban.Square(9)})
		require.NoError(t, other.Close())
	}
}

func TestAnotherGameOrLevelGetsAFreshGNUGo(t *testing.T) {
	positions := replay(t, "GnuGo-Aya")
	engine := gnulink(t, toolchain.LinuxAMD64, 10)
	analyze(t, engine, positions[4])
	assert.Equal(t, newPeer(t).ask("reg_genmove", positions[3]), analyze(t, engine, positions[3]))
	require.NoError(t, engine.SetOption("level", "3"))
	assert.Equal(t, newPeer(t, "--level", "3").ask("reg_genmove", positions[4]), analyze(t, engine, positions[4]))
}
