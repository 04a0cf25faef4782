package roundtrip

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/refengine"
)

// game plays moves in turn from an empty board.
func game(t *testing.T, p goban.Position, vertices ...string) goban.Position {
	for _, vertex := range vertices {
		move, err := p.Size.ParseMove(p.Next(), vertex)
		require.NoError(t, err)
		p = p.With(move)
	}
	return p
}

// answers runs seeded one-thread jobs, and closes the engine.
func answers(t *testing.T, engine *host.Engine, seed uint32) (results []host.Result) {
	defer engine.Close()
	fight := game(t, goban.Position{Size: goban.Square(9), Komi: 6.5}, "E5", "E4", "D4", "F5", "F4", "E3", "G5", "F6", "E6")
	narrow := game(t, goban.Position{Size: goban.Size{Width: 5, Height: 8}, Rules: goban.Chinese, Komi: -2}, "C6", "C3", "pass")
	full := game(t, goban.Position{Size: goban.Square(19), Komi: 7.5}, "Q16", "D4")
	for _, request := range []gkeabi.Request{
		{Kind: gkeabi.KindAnalyze, Position: fight, Limits: gkeabi.Limits{Nodes: 1500}},
		{Kind: gkeabi.KindMove, Position: narrow, Limits: gkeabi.Limits{Nodes: 500}},
		{Kind: gkeabi.KindScore, Position: fight, Limits: gkeabi.Limits{Nodes: 300}},
		{Kind: gkeabi.KindAnalyze, Position: full, Limits: gkeabi.Limits{Nodes: 100}},
	} {
		request.Seed, request.Threads = seed, 1
		result, err := engine.Run(t.Context(), request, nil)
		require.NoError(t, err)
		result.Elapsed = 0
		results = append(results, result)
	}
	return results
}

func inMemory(t *testing.T, seed uint32) []host.Result {
	engine, err := host.New(refengine.Descriptor())
	require.NoError(t, err)
	return answers(t, engine, seed)
}

func TestSameReportInMemoryAndThroughEachLibrary(t *testing.T) {
	want := inMemory(t, 7)
	require.NotEmpty(t, want[0].BestMoves)
	require.NotEmpty(t, want[0].Ownership)
	require.NotEqual(t, want, inMemory(t, 8), "the reports must depend on the seed, or their equality shows little")

	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		engine, err := host.Spawn(kittest.Engine(t, target, "refengine"))
		require.NoError(t, err)
		assert.Equal(t, want, answers(t, engine, 7))
	})
}
