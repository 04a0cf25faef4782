package gtpengine

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// admitted lets a stop reach an engine that is starting. New is not told its job,
// but that is one of those under way, so the start is given up once they have all
// been stopped or have ended.
type admitted struct {
	mu   sync.Mutex
	jobs map[context.Context]bool
}

// admit is a descriptor's Admit.
func (a *admitted) admit(ctx context.Context) (release func(), err error) {
	job, end := context.WithCancel(context.Background())
	context.AfterFunc(ctx, func() {
		if stopped(ctx) { // a time limit does not cut a start short
			end()
		}
	})
	a.mu.Lock()
	defer a.mu.Unlock()
	a.jobs[job] = true
	return func() {
		end()
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.jobs, job)
	}, nil
}

// wanted returns a context for a start.
func (a *admitted) wanted() (context.Context, context.CancelFunc) {
	a.mu.Lock()
	defer a.mu.Unlock()
	ctx, cancel := context.WithCancel(context.Background())
	if jobs := slices.Collect(maps.Keys(a.jobs)); len(jobs) > 0 { // none under another Admit
		go func() {
			defer cancel()
			for _, job := range jobs {
				select {
				case <-job.Done():
				case <-ctx.Done():
				}
			}
		}()
	}
	return ctx, cancel
}
