package native

import "github.com/gkekit/gkekit/host/verify/internal/checks"

// A trend judges the use of a resource, as it is measured after round upon round.
type trend struct {
	noise     int // a rise up to this is no new record
	warmUp    int // a rise up to this may be slow without being a leak
	tolerated func(start int) int

	start, record, level int
}

// memoryTrend counts KiB. A collected heap grows just like a leak until it has
// doubled, and Go's, of which the process has two, to 4 MiB at least.
func memoryTrend() *trend {
	return &trend{noise: 64, warmUp: 16 << 10, tolerated: func(start int) int { return max(2*start, 256<<10) }}
}

func handleTrend() *trend { return &trend{noise: 2, tolerated: func(int) int { return 100 }} }

// next returns an outcome once there is one: a pass after two rounds with no new
// record. When time is up, it has to decide.
func (t *trend) next(now int, timeIsUp bool) (outcome checks.Outcome, decided bool) {
	if t.level++; now <= t.record+t.noise {
		return checks.Pass, t.level >= 2
	}
	t.record, t.level = now, 0
	switch rise := now - t.start; {
	case rise > t.tolerated(t.start):
		return checks.Fail, true
	case rise > t.warmUp:
		return checks.Warn, timeIsUp
	}
	return checks.Pass, timeIsUp
}
