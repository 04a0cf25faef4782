package checks

import (
	"strings"
	"time"

	"github.com/gkekit/gkekit/internal/wire"
)

// A job is a started job and the threads lent to it.
type job struct {
	instance
	query   query
	id      wire.Job
	wanted  int
	inside  int // threads whose return has not been collected
	returns chan departure
}

// A departure is what a thread saw as it left gke_work.
type departure struct {
	code  wire.Code
	state int32 // 0 if the job was no longer known
}

func ended(state int32) bool { return state >= wire.StateDone }

// lend sends n threads into gke_work.
func (j *job) lend(n int) {
	abi, leaving := j.t.ABI, make(chan struct{})
	for range n {
		j.inside++
		j.t.threads.Go(func() {
			leaving <- struct{}{}
			code := abi.Work(j.handle, j.id)
			status := wire.New[wire.Status]()
			abi.Poll(j.handle, j.id, status)
			j.returns <- departure{code, status.State}
		})
		<-leaving
	}
}

// collect waits for the lent threads.
func (j *job) collect(what string) (departures []departure) {
	j.t.Step("%s", what)
	for ; j.inside > 0; j.inside-- {
		departures = append(departures, <-j.returns)
	}
	return departures
}

// finish waits for the lent threads, and returns the state: done or stopped.
func (j *job) finish() int32 {
	for _, d := range j.collect("gke_work, waiting for the job to end") {
		if d.code != wire.OK {
			j.t.blockedf("gke_work: expected 0, got %s", codeName(d.code))
		}
	}
	state := j.poll().State
	switch state {
	case wire.StateDone, wire.StateStopped:
	case wire.StateFailed:
		j.t.verdict.Hopeless = j.t.profile == nil && j.query.Request == preparation().Request
		j.t.end(Fail, "Fix what the engine's message names. If it needs an option, pass it with -o.",
			"expected the job to be done or stopped, but it failed: %.1000s", strings.TrimSpace(j.text(j.latch().Serial)))
	default:
		j.t.blockedf("after gke_work returned: expected an ended job, got %s", stateName(state))
	}
	return state
}

func (j *job) stop() { j.t.Step("gke_stop").must(j.t.Stop(j.handle, j.id)) }

// poll is not announced, so that a loop that waits for ever shows as hung.
func (j *job) poll() wire.Status {
	return readStruct(Step{j.t, "gke_poll"}, func(s *wire.Status) wire.Code { return j.t.Poll(j.handle, j.id, s) })
}

// await polls until the job has reached a state, or a later one.
func (j *job) await(state int32) {
	j.t.Step("gke_poll, waiting for %s", stateName(state))
	for j.poll().State < state {
		j.t.pause()
	}
}

// watch polls for a moment, or until the job ends.
func (j *job) watch(see func(wire.Status)) {
	j.t.Step("gke_poll during a job")
	for start, n := time.Now(), 0; n < 20 || time.Since(start) < 50*time.Millisecond; n++ {
		status := j.poll()
		if see(status); ended(status.State) {
			return
		}
		j.t.pause()
	}
}

// running starts a long job, and returns once one thread is at work on it.
func (in instance) running() *job {
	j := in.start(in.t.long())
	j.lend(1)
	j.await(wire.StateRunning)
	return j
}

// halt stops the job and waits for it.
func (j *job) halt() int32 {
	j.stop()
	return j.finish()
}
