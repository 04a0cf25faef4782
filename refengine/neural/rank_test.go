package neural_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest/randomnet"
	"github.com/gkekit/gkekit/refengine/neural"
	"github.com/gkekit/gkekit/toolchain/networks"
)

func TestALowRankOverlooksMoves(t *testing.T) {
	const seeds = 100
	p := newPlayer(t, networks.B6)
	p.options["symmetry"] = "0"
	game := goban.Position{Size: goban.Square(9), Rules: goban.Chinese, Komi: 7}
	for range 9 {
		game = game.With(p.ask(gkeabi.KindMove, game, 1).Move)
	}
	share := func(rank string) (best float64) { // of moves that are the policy's first
		p.options["rank"] = rank
		for seed := range uint32(seeds) {
			r := p.think(gkeabi.Request{Kind: gkeabi.KindMove, Position: game, Seed: seed + 1})
			if r.Policy[game.Size.Index(r.Move.Point)] == slices.Max(r.Policy) {
				best++
			}
		}
		return best / seeds
	}
	assert.Less(t, share("20k")+0.2, share("1k"))
}

func TestALowRankPlaysNoNonsense(t *testing.T) {
	for _, rank := range []string{"20k", "1k"} {
		t.Run(rank, func(t *testing.T) { playsNoNonsense(t, rank) })
	}
}

func playsNoNonsense(t *testing.T, rank string) {
	p := newPlayer(t, networks.B6)
	p.options["rank"] = rank
	game := goban.Position{Size: goban.Square(9), Rules: goban.Chinese, Komi: 7}
	for game.Passes() < 2 {
		require.Less(t, len(game.Moves), 200)
		b, err := goban.NewBoard(game)
		require.NoError(t, err)
		r := p.think(gkeabi.Request{Kind: gkeabi.KindMove, Position: game, Seed: 1})
		if game = game.With(r.Move); r.Move.Kind != goban.Play || r.Nodes > 1 {
			continue
		}
		at, alone := r.Move.Point, true
		for q := range game.Size.Neighbors(at) {
			alone = alone && b.At(q) == goban.Empty
		}
		if prior := r.Policy[game.Size.Index(at)]; prior < min(0.05, slices.Max(r.Policy)) {
			assert.False(t, b.IsEye(r.Move.Color, at))
			assert.False(t, alone && (at.X%8 == 0 || at.Y%8 == 0), "%v on the first line", at)
		}
	}
}

func TestAHumanNetwork(t *testing.T) {
	human := filepath.Join(t.TempDir(), "human.bin.gz")
	require.NoError(t, os.WriteFile(human, randomnet.Human(), 0o666))
	d := neural.Descriptor()
	start := func(main, second string) (*player, error) {
		job := d.NewJob(gkeabi.Request{})
		job.Options["network"], job.Options["human_network"] = main, second
		e, err := d.New(gkeabi.Env{Options: job.Options, Log: job.Log})
		return &player{t, e, job.Options}, err
	}
	b6 := model(t, networks.B6)
	_, err := start(human, "")
	assert.ErrorContains(t, err, "give it as the option human_network")
	_, err = start(b6, b6)
	assert.ErrorContains(t, err, "no human-style network")

	p, err := start(b6, human)
	require.NoError(t, err)
	empty := goban.Position{Size: goban.Square(7), Komi: 9}
	plain := p.ask(gkeabi.KindAnalyze, empty, 1)
	p.options["human_profile"] = "rank_10k"
	imitated := p.ask(gkeabi.KindAnalyze, empty, 1)
	assert.NotEqual(t, plain.Policy, imitated.Policy)
	assert.Equal(t, plain.BestMoves, imitated.BestMoves, "the main network still analyses")

	// A random network likes the first line as much as any, which b6 never would.
	edge := 0
	for seed := range uint32(20) {
		request := gkeabi.Request{Kind: gkeabi.KindMove, Position: empty, Seed: seed}
		p.options["human_profile"], p.options["rank"] = "rank_10k", "none"
		move := p.think(request).Move
		p.options["human_profile"], p.options["rank"] = "", "10k"
		assert.Equal(t, move, p.think(request).Move)
		if move.Point.X%6 == 0 || move.Point.Y%6 == 0 {
			edge++
		}
	}
	assert.Greater(t, edge, 4)

	job := d.NewJob(gkeabi.Request{Kind: gkeabi.KindMove, Position: empty})
	job.Options["human_profile"] = "rank_30k"
	_, err = p.engine.Think(t.Context(), job)
	assert.ErrorContains(t, err, `"rank_30k" is no profile`)
}
