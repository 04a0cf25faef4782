package instance

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/wire"
)

// A round is one call of Parallel, which each lent thread may join once.
type round struct {
	fn      func(worker int)
	running int
}

// help serves the rounds of a job on a lent thread, until the job ends.
func (j *job) help(worker int) {
	defer j.await() // after a Goexit too
	j.in.mu.Lock()
	defer j.in.mu.Unlock()
	var served *round
	for !j.ended() {
		if j.round == nil || j.round == served {
			j.changed.Wait()
			continue
		}
		served = j.round
		j.serve(served, worker)
	}
}

// serve joins a round, and lets go of the lock meanwhile.
func (j *job) serve(r *round, worker int) {
	r.running++
	j.in.mu.Unlock()
	defer func() {
		j.in.mu.Lock()
		r.running--
		j.changed.Broadcast()
	}()
	j.protect(func() error { r.fn(worker); return nil })
}

// Parallel implements gkeabi.Workers. While a round is open, another call gets
// only its own thread.
func (j *job) Parallel(fn func(worker int)) {
	r := &round{fn: fn}
	j.locked(func() {
		j.tasks++
		if j.round == nil {
			j.round = r
			j.changed.Broadcast()
		}
	})
	defer j.finishTask()
	defer j.locked(func() {
		if j.round == r {
			j.round = nil
		}
		for r.running > 0 {
			j.changed.Wait()
		}
	})
	j.protect(func() error { fn(0); return nil })
}

// Go implements gkeabi.Workers.
func (j *job) Go(fn func()) {
	j.locked(func() { j.tasks++ })
	go func() {
		defer j.finishTask()
		j.protect(func() error { fn(); return nil })
	}()
}

func (j *job) finishTask() {
	j.locked(func() {
		j.tasks--
		j.changed.Broadcast()
	})
}

// drain waits for the calls of Go and Parallel.
func (j *job) drain() {
	j.locked(func() {
		for j.tasks > 0 {
			j.changed.Wait()
		}
	})
}

// Publish implements gkeabi.Workers.
func (j *job) Publish(report gkeabi.Report) {
	encoded, err := wire.EncodeReport(report, j.board, j.toMove)
	if err != nil {
		j.fail(err)
		return
	}
	j.locked(func() {
		if !j.ended() {
			j.store(encoded)
			j.in.announce()
		}
	})
}

// protect runs engine code, and turns its error, panic or runtime.Goexit into the
// job's failure. Nothing stops a Goexit, so after one only deferred calls run.
func (j *job) protect(fn func() error) {
	returned := false
	defer func() {
		if !returned {
			j.fail(&panicError{"the engine called runtime.Goexit" + panicSite(), string(debug.Stack())})
		}
	}()
	err := catch(fn)
	if returned = true; err != nil {
		j.fail(err)
	}
}

// fail keeps the first failure, and calls the rest of the job off.
func (j *job) fail(err error) {
	j.locked(func() {
		if j.failure == nil {
			j.failure = err
		}
		j.panicked = j.panicked || errors.As(err, new(*panicError))
	})
	j.cancel()
}

// A panicError is a recovered panic. Hosts see the message, and the log gets
// the stack.
type panicError struct{ message, stack string }

func (p *panicError) Error() string { return p.message }

// catch returns the error of fn as plain text, since even an error's methods
// are engine code, or a *panicError.
func catch(fn func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &panicError{fmt.Sprintf("the engine panicked%s: %v", panicSite(), value), string(debug.Stack())}
		}
	}()
	if err := fn(); err != nil {
		return failureOf(err).Wrap(errors.New(err.Error()))
	}
	return nil
}

// failureOf returns the code that hosts get for an error.
func failureOf(err error) gkeabi.Failure {
	if failure, ok := errors.AsType[gkeabi.Failure](err); ok {
		return failure
	} else if errors.As(err, new(*panicError)) {
		return gkeabi.FailureBug
	}
	return gkeabi.FailureOther
}

// panicSite names the line that panicked, when called by a deferred function.
func panicSite() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf(" at %s:%d", frame.File[strings.LastIndexByte(frame.File, '/')+1:], frame.Line)
		}
	}
	return ""
}
