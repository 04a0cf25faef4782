package sgfclock_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/sgfclock"
)

func TestTheTimeIsReadAsItWasWritten(t *testing.T) {
	const s = time.Second
	for overtime, c := range map[string]struct{ rule, left gkeabi.Clock }{
		"":                {gkeabi.Clock{Main: 60 * s}, gkeabi.Clock{Main: s / 8}},
		"5 fischer":       {gkeabi.Clock{Main: 60 * s, Increment: 5 * s}, gkeabi.Clock{Main: 63 * s, Increment: 5 * s}},
		"3x30 byo-yomi":   {gkeabi.Clock{Main: s, Periods: 3, Stones: 1, Period: 30 * s}, gkeabi.Clock{Periods: 2, Stones: 1, Period: 30 * s}},
		"25/600 Canadian": {gkeabi.Clock{Main: s, Periods: 1, Stones: 25, Period: 600 * s}, gkeabi.Clock{Periods: 1, Stones: 7, Period: 9 * s}},
	} {
		line := []*sgf.Node{{}, {}, {}}
		sgfclock.SetRule(line[0], c.rule)
		sgfclock.SetLeft(line[1], goban.White, c.rule, c.left)
		assert.Equal(t, overtime, line[0].Get("OT"))
		assert.Equal(t, c.left, sgfclock.Left(line, goban.White, c.rule))
		assert.Equal(t, c.rule, sgfclock.Left(line, goban.Black, c.rule))
	}
}
