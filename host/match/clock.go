package match

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
)

// ParseClock reads a time control: "5m" is sudden death, "5m+3s" adds 3 s after
// each move, "5m+3x30s" has three periods of Japanese byo-yomi, and "5m+25/10m"
// is Canadian, with 25 stones in 10 minutes.
func ParseClock(text string) (gkeabi.Clock, error) {
	valid := true
	duration := func(text string) time.Duration {
		d, err := time.ParseDuration(text)
		valid = valid && err == nil && 0 <= d && d <= 100*time.Hour
		return d
	}
	count := func(text string) int {
		n, err := strconv.Atoi(text)
		valid = valid && err == nil && 1 <= n && n <= 1000
		return n
	}
	main, overtime, hasOvertime := strings.Cut(text, "+")
	clock := gkeabi.Clock{Main: duration(main)}
	if periods, period, ok := strings.Cut(overtime, "x"); ok {
		clock.Periods, clock.Stones, clock.Period = count(periods), 1, duration(period)
	} else if stones, period, ok := strings.Cut(overtime, "/"); ok {
		clock.Periods, clock.Stones, clock.Period = 1, count(stones), duration(period)
	} else if hasOvertime {
		clock.Increment = duration(overtime)
	}
	if !valid || clock.Period == 0 && (clock.Main == 0 || clock.Periods > 0) {
		return gkeabi.Clock{}, fmt.Errorf("%.40q is not a clock: want a time such as 5m, 5m+3s (increment), "+
			"5m+3x30s (byo-yomi) or 5m+25/10m (Canadian)", text)
	}
	return clock, nil
}

// A clock is one player's time in one game. An overstep within the margin is a
// debt, so that the margin is not free time on every move.
type clock struct {
	rule, left gkeabi.Clock
	margin     time.Duration
}

// reading returns what an engine is told, which is never negative.
func (c *clock) reading() *gkeabi.Clock {
	left := c.left
	left.Main, left.Period = max(left.Main, 0), max(left.Period, 0)
	return &left
}

// allowance returns the longest that the next move may take.
func (c *clock) allowance() time.Duration {
	return c.left.Main + c.left.Period*time.Duration(c.left.Periods) + c.margin
}

// charge takes a move off the clock, which must be within its allowance.
func (c *clock) charge(used time.Duration) {
	c.left.Main -= used
	if c.left.Main <= 0 && c.rule.Periods > 0 {
		overtime := -c.left.Main
		c.left.Main = 0
		if c.rule.Stones > 1 {
			c.left.Period -= overtime
			if c.left.Stones--; c.left.Stones == 0 {
				c.left.Period, c.left.Stones = c.rule.Period, c.rule.Stones
			}
		} else {
			for ; overtime > c.rule.Period+c.margin; overtime -= c.rule.Period {
				c.left.Periods--
			}
		}
	}
	c.left.Main += c.rule.Increment
}
