package host

import (
	"time"

	"github.com/gkekit/gkekit/gkeabi"
)

// A Clock is one player's time in one game. Player.Move charges it.
type Clock struct {
	// Rule is the time control, and Left what is left of it. Set Left when a
	// server says how the clock stands.
	Rule, Left gkeabi.Clock
	// Margin is how far a move may exceed the clock. The excess is taken from
	// later moves, so the margin is not free time on each.
	Margin time.Duration
	// Fallen says that a move has taken longer than its Allowance.
	Fallen bool
}

// NewClock returns a clock at the start of a game.
func NewClock(rule gkeabi.Clock) *Clock { return &Clock{Rule: rule, Left: rule} }

// Reading returns what an engine is told, which is never negative.
func (c *Clock) Reading() gkeabi.Clock {
	left := c.Left
	left.Main, left.Period = max(left.Main, 0), max(left.Period, 0)
	return left
}

// Allowance returns the longest that the next move may take.
func (c *Clock) Allowance() time.Duration {
	return c.Left.Main + c.Left.Period*time.Duration(c.Left.Periods) + c.Margin
}

// Charge takes a move off the clock. If the flag falls, the clock is left in its
// last period, for a game that goes on all the same.
func (c *Clock) Charge(used time.Duration) {
	late := used > c.Allowance()
	left := &c.Left
	if left.Main -= used; left.Main <= 0 && left.Periods > 0 {
		overtime := -left.Main
		left.Main = 0
		if c.Rule.Stones > 1 { // Canadian
			left.Period -= overtime
			if left.Stones--; left.Stones <= 0 {
				left.Period, left.Stones = c.Rule.Period, c.Rule.Stones
			}
		} else {
			for ; overtime > left.Period+c.Margin && left.Periods > 1; overtime -= c.Rule.Period {
				left.Periods--
			}
			left.Period = c.Rule.Period
		}
	}
	if late {
		c.Fallen, *left = true, c.Reading()
	}
	left.Main += c.Rule.Increment
}
