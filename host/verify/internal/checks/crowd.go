package checks

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

var crowdChecks = []Check{{
	Name:        "jobs/several-instances",
	Description: "instances work at the same time, each on its own job",
	Advice:      "Keep all of a job in its instance. Put code with globals behind one lock, and let other jobs wait.",
	Run: func(t *T) {
		t.engine() // so that the instances are neighbours
		instances := []instance{t.ready(), t.ready(), t.ready(), t.ready()}
		var jobs []*job
		for i, in := range instances {
			jobs = append(jobs, in.start(t.limited(gkeabi.KindMove, t.easy(goban.Black+goban.Color(i%2)), thorough)))
		}
		jobs[0].stop()
		for _, j := range jobs[1:] {
			t.inState("a job, after another instance's was stopped", wire.StateWaiting, j.poll().State)
			j.lend(1)
		}
		for _, j := range jobs[1:] {
			if j.finish() == wire.StateDone {
				t.legalMove("beside other instances", j.report())
			}
		}
	},
}, {
	Name:        "jobs/many-readers",
	Description: "a running job can be read from several threads at once",
	Advice:      "Guard the instance with a lock that is not held while thinking, and answer from the stored report.",
	Run: func(t *T) {
		j := t.ready().running()
		reads := slices.DeleteFunc(j.everyCall(j.handle, j.id, j.poll().Serial), func(c call) bool {
			return c.size == 0 || c.name == "gke_start"
		})
		t.Step("reading from four threads during a job")
		var readers sync.WaitGroup
		faults := make(chan string, 4)
		for range cap(faults) {
			readers.Go(func() {
				for _, c := range slices.Repeat(reads, 30) {
					// Another reader may latch a newer report, and lists may be empty.
					if code := c.call(newStruct(c.size).pointer()); code < 0 && code != wire.EStale && code != wire.EIndex && code != wire.EOption {
						faults <- fmt.Sprintf("%s during a job: expected success, got %s", c.name, codeName(code))
						return
					}
				}
			})
		}
		if readers.Wait(); len(faults) > 0 {
			t.Failf("%s", <-faults)
		}
		j.halt()
	},
}, {
	Name:        "jobs/random-calls",
	Description: "a seeded random sequence of calls on three instances gets the answers of gke.h",
	Advice:      "Follow the calls listed against the life cycle in gke.h. The same --seed makes the same calls.",
	Run: func(t *T) {
		models := []*model{{in: t.open()}, {in: t.open()}, {in: t.open()}}
		for range 300 {
			models[t.rand.IntN(len(models))].randomCall()
		}
		t.Tidy()
		for _, m := range models {
			for _, j := range m.all {
				for _, d := range j.collect("gke_work, after gke_close") {
					if d.code != wire.EJob && d.code != wire.EHandle { // for a thread that came too late
						Step{t, "gke_work"}.gives(wire.OK, d.code)
					}
				}
			}
		}
	},
}}

// A model is what must be true of an instance after the calls made so far.
type model struct {
	in      instance
	all     []*job
	job     *job
	state   int32 // the least that the job can be in
	lent    bool  // so the state may have moved on unseen
	history []string
}

func (m *model) step(call string) Step {
	m.history = append(m.history, call)
	if len(m.history) == 1 {
		return m.in.t.Step("gke_%s of a new instance", call)
	}
	return m.in.t.Step("gke_%s after %v", call, m.history[max(len(m.history)-7, 0):len(m.history)-1])
}

func (m *model) randomCall() {
	t, dice := m.in.t, m.in.t.rand.IntN(100)
	// Drawn here, so that the sequence does not depend on timing.
	q := t.limited(gkeabi.KindMove+gkeabi.Kind(t.rand.IntN(2)), t.easy(goban.Black), quick)
	q.Threads = t.rand.Int32N(3)
	switch {
	case dice < 3:
		m.step("close").gives(wire.OK, t.Close(m.in.handle))
		t.track(m.in.handle, false)
		*m = model{in: t.open(), all: m.all}
	case dice < 30 || m.job == nil:
		m.start(q)
	case dice < 45:
		m.step("work")
		m.job.lend(1)
		m.lent = true
	case dice < 65:
		m.step("stop").gives(wire.OK, t.Stop(m.in.handle, m.job.id))
		if !m.lent {
			m.state = wire.StateStopped
		}
	case dice < 85:
		m.see(m.step("poll"), m.job.poll().State)
	default:
		m.see(m.step("result"), m.job.report().State)
	}
}

func (m *model) start(q query) {
	step := m.step("start")
	j, code := m.in.try(q)
	switch {
	case m.job == nil || ended(m.state):
		step.succeeds(code)
	case !m.lent || code < 0:
		step.gives(wire.EBusy, code)
	}
	if code >= 0 {
		m.job, m.state, m.lent, m.all = j, wire.StateWaiting, false, append(m.all, j)
	}
}

func (m *model) see(step Step, state int32) {
	if state == wire.StateFailed {
		m.job.finish() // says why
	}
	if mayMove := m.lent && !ended(m.state); state < m.state || state > m.state && !mayMove {
		m.in.t.inState(step.what, m.state, state)
	}
	m.state = state
}
