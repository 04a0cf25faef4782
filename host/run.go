package host

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/cpus"
	"github.com/gkekit/gkekit/internal/driver"
	"github.com/gkekit/gkekit/internal/suspend"
	"github.com/gkekit/gkekit/internal/wire"
)

// A Result is an engine's report, and what the host knows besides.
type Result struct {
	gkeabi.Report
	// Territory is a map of whose each point is, given the dead stones. It is
	// nil when Status is.
	Territory []goban.Color
	// Stopped says that the job was cut short, so the report may be empty.
	Stopped bool
	Elapsed time.Duration
}

// Run does a job. It lends the engine the threads that it wants, at most
// request.Threads or, if that is 0, one for each CPU. Each is pinned to a CPU of
// its own, as long as there is one that no other job on this machine has, unless
// the engine was opened WithoutPinning.
//
// If the engine lacks a feature that the request needs, Run does what it can: it
// moves a handicap bonus into komi, counts the board itself, and filters the
// best moves. Info.Caveats says what that leaves open.
//
// When ctx ends, the job is stopped, and Run returns its best answer so far with
// no error. If progress is not nil, it is called on Run's goroutine with newer
// reports as the job goes on; a slow one misses some.
func (e *Engine) Run(ctx context.Context, request gkeabi.Request, progress func(Result)) (Result, error) {
	if !e.lock(ctx) {
		return Result{Stopped: true}, nil
	}
	defer func() { <-e.running }()
	e.mu.Lock()
	info, settled, gone := e.info, e.settled, e.gone
	e.settled = true
	e.mu.Unlock()
	if gone != nil {
		return Result{}, gone
	}

	request.Threads = cmp.Or(request.Threads, runtime.NumCPU())
	job := driver.Job{Progress: progress != nil}
	job.Request, job.Items = wire.EncodeRequest(info.simplify(request))
	if request.Kind != gkeabi.KindPrepare && !e.unpinned {
		var release func()
		job.CPUs, release = cpus.Claim(min(max(request.Threads, 1), info.MaxThreads))
		defer release()
	}
	grace := 2 * time.Minute
	if settled && info.Supports(gkeabi.FeatureStop) {
		grace = 10 * time.Second
	}

	start := time.Now()
	result := func(r *wire.Report) Result {
		report, territory := r.Decode(request.Position.Size)
		return info.amend(Result{report, territory, r.State == wire.StateStopped, time.Since(start)}, request)
	}
	report, err := e.watch(ctx, job, timeAllowed(request.Limits), cmp.Or(e.grace, grace), func(r *wire.Report) { progress(result(r)) })
	if err = e.explain(err); err == nil && report.State == wire.StateFailed {
		err = jobError(report)
	}
	if err != nil || !settled && report.State != wire.StateDone {
		e.mu.Lock()
		e.settled = false
		e.mu.Unlock()
	}
	if err != nil {
		return Result{}, err
	}
	last := result(report)
	if !settled || request.Kind == gkeabi.KindPrepare {
		err = e.describe()
	}
	return last, err
}

// lock takes the engine lock once any other job has ended, unless ctx ends first.
func (e *Engine) lock(ctx context.Context) bool {
	select {
	case e.running <- struct{}{}: // a free engine answers even if ctx has ended
		return true
	default:
	}
	select {
	case e.running <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

// timeAllowed returns when a job is over by its limits, or 0 if they do not say.
func timeAllowed(limits gkeabi.Limits) time.Duration {
	c := limits.Clock
	if c == nil {
		return limits.Time
	}
	flagFalls := max(c.Main+c.Period*time.Duration(c.Periods), time.Millisecond)
	return min(cmp.Or(limits.Time, flagFalls), flagFalls)
}

// watch runs a job, and gives the engine up if it outstays its grace.
func (e *Engine) watch(ctx context.Context, job driver.Job, allowed, grace time.Duration, progress func(*wire.Report)) (*wire.Report, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var last *wire.Report
	var err error
	done, news := make(chan struct{}), make(chan *wire.Report, 1)
	go func() {
		defer close(done)
		last, err = e.backend.Run(ctx, job, func(r *wire.Report) {
			select {
			case <-news: // too old by now
			default:
			}
			news <- r
		})
	}()

	var overdue, unstoppable <-chan struct{}
	if allowed != 0 {
		timer := suspend.NewTimer(max(allowed, 0) + grace)
		defer timer.Stop()
		overdue = timer.C
	}
	for stop := ctx.Done(); ; {
		var after string
		select {
		case <-done:
			return last, err
		case r := <-news:
			progress(r)
			continue
		case <-stop:
			timer := suspend.NewTimer(grace)
			defer timer.Stop()
			stop, unstoppable = nil, timer.C
			continue
		case <-overdue:
			after = "its time was up"
		case <-unstoppable:
			after = "it was told to stop"
		}
		select {
		case <-done: // progress was slow, and the engine was not
			return last, err
		default:
			return nil, e.backend.Abandon(fmt.Errorf("%w: no answer %v after %s", ErrHung, grace, after))
		}
	}
}
