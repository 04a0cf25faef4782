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

// A pace decides when a search reports, and when it ends.
type pace struct {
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

func newPace(job *gkeabi.Job, gap func() int64, publish func()) *pace {
	limits := job.Limits
	p := &pace{nodes: limits.Nodes, time: limits.Time, publish: publish, began: time.Now(), nextReport: firstReport}
	if limits.Clock != nil {
		if budget := limits.Clock.Budget(job.Position); p.time == 0 || budget < p.time {
			p.time = budget
		}
	}
	switch {
	case p.time > 0 || p.nodes > 0 || limits.UntilStopped && job.Kind != gkeabi.KindScore:
	case job.Kind == gkeabi.KindScore:
		p.time = defaultScoreTime
	default:
		p.time = defaultTime
	}
	if job.Kind == gkeabi.KindMove && p.time > 0 {
		p.gap = gap
	}
	return p
}

// more is asked by every worker before each playout.
func (p *pace) more(worker int) bool {
	started := p.started.Add(1)
	if p.nodes > 0 && started > p.nodes {
		return false
	}
	if worker > 0 {
		return true
	}
	elapsed := time.Since(p.began)
	if elapsed >= p.nextReport {
		p.publish()
		p.nextReport = elapsed + reportEvery
	}
	if p.asked++; p.gap != nil && p.asked%64 == 0 && elapsed > p.time/4 {
		if toCome := float64(started) * float64(p.time-elapsed) / float64(elapsed); float64(p.gap()) > toCome {
			return false
		}
	}
	return p.time == 0 || elapsed < p.time
}
