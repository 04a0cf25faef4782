package neural_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// countRealGames returns how many of every nth game get their recorded result,
// and of how many. It needs outside data, and skips without it.
func countRealGames(t testing.TB, nth int) (right, all int) {
	file, err := sgf.ReadFile(kittest.Shared(t, "counted/japanese.sgf"))
	require.NoError(t, err)
	p := newPlayer(t, networks.B10)
	for i := 0; i < len(file.Games); i += nth {
		position, err := file.Games[i].Position(sgf.End)
		require.NoError(t, err)
		recorded, score := file.Games[i].Get("RE"), goban.FormatScore(*p.ask(gkeabi.KindScore, position, 50).Score)
		if all++; score == recorded {
			right++
		} else {
			t.Logf("game %d: %s, recorded as %s", i+1, score, recorded)
		}
	}
	return right, all
}

func TestCountsOfRealGames(t *testing.T) {
	right, all := countRealGames(t, 5)
	assert.GreaterOrEqual(t, right, all*9/10)
}

func BenchmarkCountsOfRealGames(b *testing.B) {
	for b.Loop() {
		right, all := countRealGames(b, 1)
		b.ReportMetric(float64(right), "right")
		b.ReportMetric(float64(all), "games")
	}
}
