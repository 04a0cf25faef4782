package instance

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/stop"
	"github.com/gkekit/gkekit/internal/wire"
)

// A job is led by the first thread that the host lends, which runs Think and
// alone ends the job. Only a job that no thread has come to is ended by stop.
type job struct {
	in      *instance
	id      wire.Job
	request gkeabi.Request
	board   *goban.Board
	toMove  goban.Color
	options gkeabi.Options
	epoch   int
	started time.Time
	ctx     context.Context
	cancel  context.CancelFunc

	// Guarded by in.mu, on which changed waits.
	changed  sync.Cond
	state    int32
	report   *wire.Report // never altered once stored
	lent     int          // threads that have come
	tasks    int          // calls of Go and Parallel that have not returned
	round    *round
	stopped  bool
	gaveUp   bool // the context ended before Think had a report to return
	late     bool // the time was up when Think returned
	failure  error
	panicked bool
}

func newJob(in *instance, request gkeabi.Request, board *goban.Board, now time.Time) *job {
	j := &job{
		in: in, id: wire.Job(nextID(&in.library.lastJob)), request: request, board: board,
		toMove: request.Position.Next(), options: maps.Clone(in.options), epoch: in.epoch,
		started: now, state: wire.StateWaiting,
	}
	j.changed.L = &in.mu
	j.store(&wire.Report{})
	ctx, cancel := stop.New()
	j.ctx, j.cancel = ctx, cancel
	if limit := request.Limits.Time; limit > 0 {
		var release context.CancelFunc
		j.ctx, release = context.WithDeadline(ctx, now.Add(limit))
		j.cancel = func() { cancel(); release() }
	}
	return j
}

// withJob runs f on a handle's latest job, with its instance locked.
func (l *Library) withJob(h wire.Handle, id wire.Job, f func(*job) wire.Code) wire.Code {
	return l.with(h, func(in *instance) wire.Code {
		if in.job == nil || in.job.id != id {
			return wire.EJob
		}
		return f(in.job)
	})
}

// Work is gke_work.
func (l *Library) Work(h wire.Handle, id wire.Job) wire.Code {
	var joined *job
	var worker int
	code := l.withJob(h, id, func(j *job) wire.Code {
		if !j.ended() && j.lent < j.request.Threads {
			joined, worker = j, j.lent
			j.lent++
		}
		return wire.OK
	})
	if joined == nil {
		return code
	}
	if hook := l.Hooks.Threads; hook != nil {
		hook(1)
		defer hook(-1)
	}
	if worker == 0 {
		joined.lead()
	} else {
		joined.help(worker)
	}
	return code
}

// Stop is gke_stop.
func (l *Library) Stop(h wire.Handle, id wire.Job) wire.Code {
	return l.withJob(h, id, func(j *job) wire.Code {
		j.stop()
		return wire.OK
	})
}

// These five need the lock held.

func (j *job) ended() bool { return j.state >= wire.StateDone }

func (j *job) head() wire.Result {
	head := j.report.Result
	head.State = j.state
	return head
}

func (j *job) store(report *wire.Report) {
	report.Serial = nextID(&j.in.serial)
	j.report = report
}

func (j *job) stop() {
	if j.ended() {
		return
	}
	j.stopped = true
	j.cancel()
	if j.lent == 0 {
		j.end()
	}
}

func (j *job) end() {
	switch {
	case j.failure != nil:
		j.state = wire.StateFailed
		j.store(&wire.Report{Result: wire.Result{Failure: int32(failureOf(j.failure))}, Text: wire.CleanText(j.failure.Error())})
	case j.stopped || j.gaveUp && !j.answered() || j.late && !j.complete():
		j.state = wire.StateStopped
	default:
		j.state = wire.StateDone
	}
	j.in.announce()
	j.changed.Broadcast()
}

// locked runs f with the lock held.
func (j *job) locked(f func()) {
	j.in.mu.Lock()
	defer j.in.mu.Unlock()
	f()
}

// await returns when the job has ended.
func (j *job) await() {
	j.locked(func() {
		for !j.ended() {
			j.changed.Wait()
		}
	})
}

// lead sees the job through, from admission to its end. The last steps are
// deferred, as engine code may leave by runtime.Goexit.
func (j *job) lead() {
	release := func() {}
	defer j.locked(j.end)
	defer j.protect(func() error { release(); return nil })
	defer j.tidy()
	j.protect(func() error {
		if admit := j.in.library.descriptor.Admit; admit != nil {
			leave, err := admit(j.ctx)
			if err != nil {
				return j.cutShort(j.ctx, err)
			}
			release = leave
		}
		j.locked(func() {
			j.state = wire.StateRunning
			j.in.announce()
		})
		return j.think()
	})
}

func (j *job) tidy() {
	j.cancel()
	j.drain()
	var failure error
	var panicked bool
	j.locked(func() { failure, panicked = j.failure, j.panicked })
	j.in.lifecycle.after(failure, panicked)
}

func (j *job) think() error {
	if _, err := gkeabi.Allocate[byte](0); err != nil { // no room even for what is not asked for
		return err
	}
	engine, err := j.in.lifecycle.engineFor(j)
	if err != nil || j.request.Kind == gkeabi.KindPrepare {
		return err
	}
	ctx := j.ctx
	var plansClock bool
	j.locked(func() { plansClock = slices.Contains(j.in.descriptor.Features, gkeabi.FeatureClock) })
	if clock := j.request.Limits.Clock; clock != nil && !plansClock {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, j.started.Add(clock.Budget(j.request.Position)))
		defer cancel()
	}

	report, err := engine.Think(j.alert(ctx), &gkeabi.Job{Request: j.request, Options: j.options, Log: j.in.lifecycle.log.logger, Workers: j})
	j.locked(func() { j.late = errors.Is(ctx.Err(), context.DeadlineExceeded) })
	if err != nil {
		return j.cutShort(ctx, err)
	}
	if j.request.Kind == gkeabi.KindMove && report.Move.Kind == goban.NoMove {
		if ctx.Err() == nil {
			return gkeabi.FailureMove.Wrap(errors.New("the engine was asked for a move, and its report has none"))
		}
		return j.cutShort(ctx, ctx.Err())
	}
	j.cancel()
	j.drain() // so that nothing is published after the last report
	j.Publish(report)
	return nil
}

// cutShort returns err, unless it only says that ctx has ended.
func (j *job) cutShort(ctx context.Context, err error) error {
	if ctx.Err() == nil || !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	j.locked(func() { j.gaveUp = true })
	return nil
}

// answered reports whether the stored report is of any use to the host.
func (j *job) answered() bool {
	return j.report.Move != wire.Move{} || j.request.Kind != gkeabi.KindMove && j.report.Has != 0
}

// complete reports whether the stored report has the parts that the engine's
// features promise of a job that is done.
func (j *job) complete() bool {
	for feature, part := range promises[j.request.Kind] {
		if j.report.Has&part == 0 && slices.Contains(j.in.descriptor.Features, feature) {
			return false
		}
	}
	return true
}

var promises = map[gkeabi.Kind]map[gkeabi.Feature]uint32{
	gkeabi.KindScore: {gkeabi.FeatureScore: wire.HasScore, gkeabi.FeatureDeadStones: wire.HasStatus},
	gkeabi.KindAnalyze: {
		gkeabi.FeatureBestMoves: wire.HasBestMoves, gkeabi.FeatureScore: wire.HasScore, gkeabi.FeatureRange: wire.HasRange,
		gkeabi.FeatureWinRate: wire.HasWinRate, gkeabi.FeatureOwnership: wire.HasOwnership, gkeabi.FeaturePolicy: wire.HasPolicy,
	},
}
