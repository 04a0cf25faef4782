package host

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
)

// clockWords turns the units that people write into those of time.ParseDuration.
var clockWords = strings.NewReplacer("hours", "h", "hour", "h", "hrs", "h", "hr", "h",
	"minutes", "m", "minute", "m", "mins", "m", "min", "m",
	"seconds", "s", "second", "s", "secs", "s", "sec", "s", "×", "x", "*", "x")

// splitNumber matches what would be read as one number once spaces are gone.
var splitNumber = regexp.MustCompile(`[\d.]\s+[\d.]`)

// ParseClock reads a time control: "5m" is sudden death, "5m+3s" adds 3 s after
// each move, "5m+3x30s" has three periods of Japanese byo-yomi, and "5m+25/10m"
// is Canadian, with 25 stones in 10 minutes. Spaces and units such as "min" are
// fine. A bare number is minutes of main time, and seconds of an increment or of
// byo-yomi.
func ParseClock(text string) (gkeabi.Clock, error) {
	valid := !splitNumber.MatchString(text)
	duration := func(text, unit string) time.Duration {
		if strings.Trim(text, "0123456789.") == "" {
			text += unit
		}
		d, err := time.ParseDuration(text)
		valid = valid && err == nil && 0 <= d && d <= 100*time.Hour
		return d
	}
	count := func(text string) int {
		n, err := strconv.Atoi(text)
		valid = valid && err == nil && 1 <= n && n <= 1000
		return n
	}
	main, overtime, hasOvertime := strings.Cut(clockWords.Replace(strings.Join(strings.Fields(strings.ToLower(text)), "")), "+")
	clock := gkeabi.Clock{Main: duration(main, "m")}
	if periods, period, ok := strings.Cut(overtime, "x"); ok {
		clock.Periods, clock.Stones, clock.Period = count(periods), 1, duration(period, "s")
	} else if stones, period, ok := strings.Cut(overtime, "/"); ok {
		clock.Periods, clock.Stones, clock.Period = 1, count(stones), duration(period, "") // both units are usual
	} else if hasOvertime {
		clock.Increment = duration(overtime, "s")
	}
	if !valid || clock.Period == 0 && (clock.Main == 0 || clock.Periods > 0) {
		return gkeabi.Clock{}, fmt.Errorf("%.40q is not a clock: want a time such as 5m, 5m+3s (increment), "+
			"5m+3x30s (byo-yomi) or 5m+25/10m (Canadian)", text)
	}
	return clock, nil
}
