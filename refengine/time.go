package refengine

import (
	"sync/atomic"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
)

const (
	defaultTime      = time.Second
	defaultScoreTime = 500 * time.Millisecond
	firstReport      = 20 * time.Millisecond
	reportEvery      = 100 * time.Millisecond
)

// A timeManager decides when a search reports, and when it ends.
type timeManager struct {
	nodes   int64
	time    time.Duration
	publish func()
	// gap, if set, returns the best move's lead in playouts. The search ends
	// once the time left is too short for another move to catch up.
	gap func() int64

	began      time.Time
	nextReport time.Duration
	asked      int // by worker 0
	started    atomic.Int64
}

func newTimeManager(job *gkeabi.Job, gap func() int64, publish func()) *timeManager {
	limits := job.Limits
	m := &timeManager{nodes: limits.Nodes, time: limits.Time, publish: publish, began: time.Now(), nextReport: firstReport}
	if limits.Clock != nil {
		if budget := limits.Clock.Budget(job.Position); m.time == 0 || budget < m.time {
			m.time = budget
		}
	}
	switch {
	case m.time > 0 || m.nodes > 0 || limits.UntilStopped && job.Kind != gkeabi.KindScore:
	case job.Kind == gkeabi.KindScore:
		m.time = defaultScoreTime
	default:
		m.time = defaultTime
	}
	if job.Kind == gkeabi.KindMove && m.time > 0 {
		m.gap = gap
	}
	return m
}

// more is asked by every worker before each playout.
func (m *timeManager) more(worker int) bool {
	started := m.started.Add(1)
	if m.nodes > 0 && started > m.nodes {
		return false
	}
	if worker > 0 {
		return true
	}
	elapsed := time.Since(m.began)
	if elapsed >= m.nextReport {
		m.publish()
		m.nextReport = elapsed + reportEvery
	}
	if m.asked++; m.gap != nil && m.asked%64 == 0 && elapsed > m.time/4 {
		if toCome := float64(started) * float64(m.time-elapsed) / float64(elapsed); float64(m.gap()) > toCome {
			return false
		}
	}
	return m.time == 0 || elapsed < m.time
}

func (m *timeManager) inTime() bool { return m.time == 0 || time.Since(m.began) < m.time }
