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

	began      time.Time
	nextReport time.Duration
	started    atomic.Int64
}

func newPace(job *gkeabi.Job, publish func()) *pace {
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
	return p
}

// more is asked by every worker before each playout.
func (p *pace) more(worker int) bool {
	if p.nodes > 0 && p.started.Add(1) > p.nodes {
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
	return p.time == 0 || elapsed < p.time
}
