// Package suspend keeps a process that was suspended, by Ctrl-Z, a debugger or a
// closed lid, from blaming others for the time that it lost.
package suspend

import (
	"sync"
	"time"
)

// step is how often a Timer looks at the clock.
const step = 250 * time.Millisecond

// A Timer is a time.Timer that counts only the time for which this process runs.
// A suspension of any length counts as half a second at most.
type Timer struct {
	C <-chan struct{} // closed when the time is up

	mu      sync.Mutex
	timer   *time.Timer
	left    time.Duration
	last    time.Time
	stopped bool
}

// NewTimer starts a timer. Call Stop when it is no longer needed.
func NewTimer(d time.Duration) *Timer { return AfterFunc(d, func() {}) }

// AfterFunc is like NewTimer, and also calls f on a goroutine of its own.
func AfterFunc(d time.Duration, f func()) *Timer {
	up := make(chan struct{})
	t := &Timer{C: up, left: d, last: time.Now()}
	t.mu.Lock()
	defer t.mu.Unlock()
	interval := max(min(d/2, step), time.Microsecond)
	t.timer = time.AfterFunc(interval, func() {
		if t.tick(interval) {
			close(up)
			f()
		}
	})
	return t
}

// tick reports whether the time is up. A tick that comes late counts as one and
// a half, so no single suspension ends a timer that has just begun.
func (t *Timer) tick(interval time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	t.left -= min(now.Sub(t.last), interval+interval/2)
	t.last = now
	if t.left > 0 && !t.stopped {
		t.timer.Reset(min(t.left, interval))
	}
	return t.left <= 0 && !t.stopped
}

// Stop calls the timer off.
func (t *Timer) Stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopped = true
	t.timer.Stop()
}
