package neural_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/refengine/neural"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// BenchmarkRanks plays the games on 19x19 that should be even: with four stones
// between every fourth rank, and with none between 6k and GNU Go at level 10.
func BenchmarkRanks(b *testing.B) {
	ranked := func(rank string) *host.Player {
		options := map[string]string{"network": model(b, networks.B10), "rank": rank, "resign": "0"}
		return &host.Player{Open: host.Linked(neural.Descriptor()).Open, Options: options}
	}
	ranks := []string{"20k", "16k", "12k", "8k", "4k", "1d", "5d"}
	for i, stronger := range ranks[1:] {
		b.Run(fmt.Sprintf("%s-%s", ranks[i], stronger), func(b *testing.B) { compare(b, ranked(ranks[i]), ranked(stronger), 4) })
	}
	b.Run("6k-gnugo", func(b *testing.B) {
		gnugo := gtpengine.Program(gkeabi.Descriptor{Name: "gnugo"}, kittest.GNUGo(b), "--mode", "gtp", "--level", "10", "--never-resign")
		compare(b, ranked("6k"), &host.Player{Open: host.Linked(gnugo).Open}, 0)
	})
}

// compare reports Black's wins and lead, as the network sees them near the end.
// The last moves are searched at any rank, so they cost much and change little.
func compare(b *testing.B, black, white *host.Player, handicap int) {
	defer black.Close()
	defer white.Close()
	start, err := goban.Position{Size: goban.Square(19), Rules: goban.Japanese, Komi: goban.Japanese.DefaultKomi(handicap)}.WithHandicap(handicap)
	require.NoError(b, err)
	players, judge := map[goban.Color]*host.Player{goban.Black: black, goban.White: white}, newPlayer(b, networks.B10)
	var wins, sum, squares float64
	for b.Loop() {
		p, searched := start, 0
		for p.Passes() == 0 && searched < 5 {
			r, err := players[p.Next()].Run(b.Context(), gkeabi.Request{Kind: gkeabi.KindMove, Position: p, Threads: 1, Seed: rand.Uint32()}, nil)
			require.NoError(b, err)
			p = p.With(r.Move)
			if r.Nodes > 1 {
				searched++
			}
		}
		lead := *judge.ask(gkeabi.KindAnalyze, p, 24).Score
		if sum, squares = sum+lead, squares+lead*lead; lead > 0 {
			wins++
		}
	}
	n := float64(b.N)
	b.ReportMetric(wins, "wins")
	b.ReportMetric(sum/n, "lead")
	b.ReportMetric(math.Sqrt((squares/n-sum*sum/n/n)/max(n-1, 1)), "stderr")
}
