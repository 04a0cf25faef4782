package host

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
