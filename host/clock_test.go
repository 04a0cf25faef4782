package host_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/host"
)

func TestClocks(t *testing.T) {
	// Each row is the seconds that moves take, and the allowance after each. The
	// margin is one second.
	for text, moves := range map[string][][2]time.Duration{
		"10s":       {{4, 7}, {6, 1}, {1, 0}},
		"10s+2s":    {{1, 12}, {12, 2}},
		"10s+3x5s":  {{12, 16}, {6, 16}, {7, 11}, {11, 6}},
		"0+1x5s":    {{6, 6}, {6, 6}},
		"10s+3/20s": {{11, 20}, {20, 0}, {0, 21}, {5, 16}},
	} {
		rule, err := host.ParseClock(text)
		require.NoError(t, err)
		c := host.Clock{Rule: rule, Left: rule, Margin: time.Second}
		for i, move := range moves {
			c.Charge(move[0] * time.Second)
			assert.Equal(t, move[1]*time.Second, c.Allowance(), "%s, move %d", text, i+1)
			assert.GreaterOrEqual(t, min(c.Reading().Main, c.Reading().Period), time.Duration(0))
		}
	}
}

func TestClocksAsPeopleWriteThem(t *testing.T) {
	for text, plain := range map[string]string{
		"10": "10m", " 10 min ": "10m", "1.5 Hours": "90m", "1 h 30 min": "90m", "10+5": "10m+5s", "5m + 3x30s": "5m+3x30s",
		"5 minutes + 3 × 30": "5m+3x30s", "0 + 25 / 10 mins": "0s+25/10m", "45 sec": "45s", "20ms": "0.02s",
	} {
		want, err := host.ParseClock(plain)
		require.NoError(t, err)
		got, err := host.ParseClock(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
}

func TestBadClocksAreRefused(t *testing.T) {
	for _, text := range []string{"", "5 5", "5m+25/10", "ten", "0", "0+1s", "-5m", "5m+", "5m+0x3s", "5m+3x0s", "5m+x3s", "5m+2/", "5m+1s+1s", "9999h"} {
		_, err := host.ParseClock(text)
		assert.ErrorContains(t, err, "is not a clock", text)
	}
}
