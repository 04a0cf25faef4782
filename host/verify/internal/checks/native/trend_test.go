package native

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/host/verify/internal/checks"
)

func TestAHeapThatFillsSlowlyIsNoLeak(t *testing.T) {
	for perRound, want := range map[int]checks.Outcome{0: checks.Pass, 300: checks.Pass, 2 << 10: checks.Warn, 32 << 10: checks.Fail} {
		trend := memoryTrend()
		trend.start, trend.record = 60<<10, 60<<10
		var outcome checks.Outcome
		for round, decided := 1, false; !decided; round++ {
			outcome, decided = trend.next(trend.start+round*perRound, round >= 14)
		}
		assert.Equal(t, want, outcome, "%d KiB a round", perRound)
	}
}
