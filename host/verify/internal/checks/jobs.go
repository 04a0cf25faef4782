package checks

import (
	"math"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

var jobChecks = []Check{{
	Name:        "jobs/prepare",
	Description: "a prepare job is done whatever its other fields hold, and can be repeated",
	Advice:      "Look at the kind first: GKE_JOB_PREPARE has no board, rules or items.",
	Run: func(t *T) {
		in := t.open()
		for _, width := range []int32{0, -7} {
			q := preparation()
			q.Width, q.Ko, q.Threads = width, width, -width
			step := t.Step("gke_start of a prepare job with width %d", width)
			j, code := in.try(q)
			step.gives(1, code)
			j.lend(1)
			t.inState("a prepare job", wire.StateDone, j.finish())
		}
	},
}, {
	Name:        "jobs/ids",
	Description: "each job gets a new id that is not 0, and any other id is GKE_E_JOB",
	Advice:      "Count jobs from 1, and compare the id in work, stop, poll and result with the handle's latest.",
	Run: func(t *T) {
		in := t.open()
		old := in.start(t.short())
		old.stop()
		j := in.start(t.short())
		if j.stop(); old.id == 0 || j.id == 0 || j.id == old.id {
			t.Failf("expected two different ids that are not 0, got %d and %d", old.id, j.id)
		}
		for _, id := range []wire.Job{old.id, 0, ^j.id} {
			for _, c := range j.everyCall(j.handle, id, 0) {
				if c.takesJob {
					t.Step("%s with job %d, when the latest is %d", c.name, id, j.id).gives(wire.EJob, c.call(newStruct(c.size).pointer()))
				}
			}
		}
	},
}, {
	Name:        "jobs/threads-wanted",
	Description: "gke_start wants at least one thread, and no more than are offered or declared",
	Advice:      "Return min(max(request.threads, 1), max_threads), or fewer.",
	Run: func(t *T) {
		in := t.ready()
		for _, offered := range []int32{0, 1, 2, 3, wire.MaxThreads, math.MaxInt32} {
			q := t.short()
			q.Threads = offered
			step := t.Step("gke_start with %d threads offered", offered)
			t.within(step.what, float64(step.succeeds(in.offer(q))), 1, float64(min(max(offered, 1), t.engine().MaxThreads)))
		}
	},
}, {
	Name:        "jobs/waits-for-thread",
	Description: "a job is waiting until a thread comes",
	Advice:      "Compute nothing in gke_start, and start no thread of your own: the first gke_work begins the job.",
	Run: func(t *T) {
		j := t.open().start(t.limited(gkeabi.KindMove, t.easy(goban.Black), thorough))
		j.watch(func(s wire.Status) { t.inState("a job with no thread", wire.StateWaiting, s.State) })
	},
}, {
	Name:        "jobs/busy",
	Description: "gke_start during a job is GKE_E_BUSY",
	Advice:      "Refuse a new job while the last one is waiting or running.",
	Run: func(t *T) {
		in := t.ready()
		j := in.start(t.long())
		t.Step("gke_start while a job waits").gives(wire.EBusy, in.offer(t.short()))
		j.lend(1)
		j.await(wire.StateRunning)
		step := t.Step("gke_start while a job runs")
		if code := in.offer(t.short()); code < 0 { // or else the job has just ended
			step.gives(wire.EBusy, code)
			j.halt()
		}
	},
}, {
	Name:        "jobs/default-limit",
	Description: "a job with no limit ends by itself, on an instance that was not prepared",
	Advice:      "Give the engine a finite default for a request with no time, nodes, clock or flag.",
	Run: func(t *T) {
		j := t.open().start(t.query(gkeabi.KindMove, t.opening()))
		j.lend(1)
		t.inState("a job with no limit", wire.StateDone, j.finish())
	},
}, {
	Name:        "jobs/one-thread",
	Description: "a job that wanted several threads finishes with one",
	Advice:      "Let threads share out the work as they come, and never wait at a barrier for the others.",
	Run: func(t *T) {
		q := t.short()
		q.Threads = 4
		j := t.ready().start(q)
		j.lend(1)
		j.finish()
	},
}, {
	Name:        "jobs/all-threads",
	Description: "every thread that was wanted stays in gke_work until the job has ended",
	Advice:      "Have a thread with nothing left to do wait for the end: hosts take any return as the end.",
	Run: func(t *T) {
		j := t.ready().start(t.long())
		j.lend(j.wanted)
		j.await(wire.StateRunning)
		j.watch(func(wire.Status) {})
		j.stop()
		for _, d := range j.collect("gke_work, after gke_stop") {
			if d.code != wire.OK || !ended(d.state) {
				t.Failf("gke_work: expected 0 once the job had ended, got %s in %s", codeName(d.code), stateName(d.state))
			}
		}
		j.finish()
	},
}, {
	Name:        "jobs/surplus-threads",
	Description: "a thread beyond those wanted gets GKE_OK at once",
	Advice:      "Count the threads as they come, and return GKE_OK to any beyond the number that gke_start asked for.",
	Run: func(t *T) {
		j := t.ready().start(t.long())
		j.lend(j.wanted + 2)
		t.Step("gke_work on two threads too many")
		for start := time.Now(); len(j.returns) < 2 && time.Since(start) < t.Limit/6; {
			t.pause()
		}
		held := len(j.returns) < 2 && t.has(gkeabi.FeatureStop)
		j.stop()
		for _, d := range j.collect("gke_work, after gke_stop") {
			Step{t, "gke_work with two threads too many"}.gives(wire.OK, d.code)
		}
		if j.finish(); held {
			t.Warnf("expected two surplus threads to return at once, but they were held for %v", t.Limit/6)
		}
	},
}, {
	Name:        "jobs/late-threads",
	Description: "threads may come in the middle of a job, and after its end",
	Advice:      "Let a thread join a running job, and return GKE_OK at once for a job that has ended.",
	Run: func(t *T) {
		j := t.ready().running()
		j.watch(func(wire.Status) {})
		j.lend(j.wanted - 1)
		j.halt()
		before := j.report()
		t.Step("gke_work after the end").gives(wire.OK, t.Work(j.handle, j.id))
		t.sameReport("after a late thread", before, j.report())
	},
}, {
	Name:        "jobs/states",
	Description: "a job's state only moves forward",
	Advice:      "Go from waiting to running to one ended state, and never back.",
	Run: func(t *T) {
		j, last := t.ready().running(), int32(wire.StateRunning)
		forward := func(s wire.Status) {
			if s.State < last || s.State > wire.StateFailed || ended(last) && s.State != last {
				t.Failf("expected %s or a later state, got %s", stateName(last), stateName(s.State))
			}
			last = s.State
		}
		j.lend(j.wanted - 1)
		j.watch(forward)
		j.stop()
		j.watch(forward)
		j.finish()
		forward(j.poll())
	},
}, {
	Name:        "jobs/stop-before",
	Description: "gke_stop ends a job that no thread has come to before it returns",
	Advice:      "End a waiting job in gke_stop itself: no thread may ever come.",
	Run: func(t *T) {
		j := t.open().start(t.long())
		j.stop()
		t.inState("a job stopped before any thread came", wire.StateStopped, j.poll().State)
		j.lend(1)
		t.inState("a stopped job, after a thread came", wire.StateStopped, j.finish())
	},
}, {
	Name:        "jobs/stop-during",
	Description: "gke_stop ends a running job as stopped, and the instance works on",
	Advice:      "Have the search look at a stop flag, and end as GKE_STATE_STOPPED with its best answer.",
	Run: func(t *T) {
		j := t.ready().running()
		j.stop()
		j.collect("gke_work, after gke_stop")
		if state := j.poll().State; state != wire.StateDone { // as it may be, by a hair
			t.inState("a job stopped as it ran", wire.StateStopped, state)
		}
		t.legalMove("after a stopped job", j.ask(gkeabi.KindMove, t.easy(goban.White), quick))
	},
}, {
	Name:        "jobs/stop-after",
	Description: "gke_stop changes nothing in a job that has ended, nor in the next",
	Advice:      "Return GKE_OK at once for an ended job, and clear the stop flag in gke_start.",
	Run: func(t *T) {
		j, before := t.analysed()
		t.Step("gke_stop after the end").gives(wire.OK, t.Stop(j.handle, j.id))
		t.inState("a job stopped after its end", wire.StateDone, j.poll().State)
		t.sameReport("after a late gke_stop", before, j.report())
		j.answer(gkeabi.KindMove, t.easy(goban.Black), quick)
	},
}, {
	Name:        "jobs/close-mid-job",
	Description: "gke_close during a job succeeds, and the lent threads return",
	Advice:      "Stop the job and mark the handle stale in gke_close; free the instance when the last thread has left.",
	Run: func(t *T) {
		waiting := t.open().start(t.long())
		j := t.ready().running()
		j.lend(j.wanted - 1)
		for _, h := range []wire.Handle{waiting.handle, j.handle} {
			t.Step("gke_close during a job").gives(wire.OK, t.Close(h))
			t.track(h, false)
		}
		for _, d := range j.collect("gke_work, after gke_close") {
			if d.code != wire.EHandle { // for a thread that came too late
				Step{t, "gke_work, after gke_close"}.gives(wire.OK, d.code)
			}
		}
		t.ready().answer(gkeabi.KindMove, t.easy(goban.Black), quick)
	},
}, {
	Name:        "jobs/back-to-back",
	Description: "gke_start succeeds as soon as gke_poll shows the last job as ended",
	Advice:      "Show a job as ended only when the instance is ready for the next, though threads may still be leaving.",
	Run: func(t *T) {
		in := t.ready()
		for range 5 {
			q := t.limited(gkeabi.KindMove, t.easy(goban.Black), quick)
			step := t.Step("gke_start as soon as the last job had ended")
			j, code := in.try(q)
			step.succeeds(code)
			j.lend(1)
			j.await(wire.StateDone)
		}
	},
}}

func (t *T) inState(what string, want, got int32) {
	if got != want {
		t.Failf("%s: expected %s, got %s", what, stateName(want), stateName(got))
	}
}
