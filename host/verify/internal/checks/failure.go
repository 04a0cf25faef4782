package checks

import (
	"fmt"
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/wire"
)

var failureChecks = []Check{{
	Name:        "jobs/failure",
	Description: "a failed job has a text and no other report, and the instance stays usable",
	Advice:      "When a job fails, replace its report by one that only says why, and let the next job start afresh.",
	Run: func(t *T) {
		j, restore := t.failedJob()
		r := j.report()
		if r.text == "" {
			t.Failf("a failed job: expected a text that says why, got none")
		}
		bare := wire.Result{Size: r.Size, State: wire.StateFailed, Failure: r.Failure}
		t.sameReport("of a failed job", &report{Result: bare, text: r.text}, r)
		if status := j.poll(); status.Has != 0 || status.Move != (wire.Move{}) {
			t.Failf("gke_poll of a failed job: expected an empty report, got %+v", status)
		}
		restore()
		next := j.start(t.short())
		next.lend(1)
		if next.collect("gke_work, after a failed job"); next.poll().State == wire.StateFailed {
			t.Failf("a job after the option was put right: expected it to work, but it failed: %.200s", next.text(next.latch().Serial))
		}
	},
}, {
	Name:        "feature/failure-code",
	Description: "a failed job has a failure code, and no other job has, as claimed",
	Advice:      "Set result.failure to a GKE_FAILURE_* exactly when the job fails, or do not claim the feature failure_code.",
	Needs:       needs(gkeabi.FeatureFailureCode),
	Run: func(t *T) {
		if i := slices.IndexFunc(t.sampled(), func(r *report) bool { return r.Failure != 0 }); i >= 0 {
			t.Failf("a job that is done: expected the failure 0, got %d", t.sampled()[i].Failure)
		}
		if j, _ := t.failedJob(); j.latch().Failure <= 0 {
			t.Failf("a failed job: expected a GKE_FAILURE_*, got %d", j.latch().Failure)
		}
	},
}}

// failedJob makes a job fail, after one that worked, by a path that no system
// can open or create. It also returns a function that puts the option right.
func (t *T) failedJob() (failed *job, restore func()) {
	const impossible = "/dev/null/gke?/verify"
	last, _ := t.analysed()
	in := last.instance
	for _, o := range t.options(in.handle) {
		if o.kind != gkeabi.TypePath {
			continue
		}
		was := in.get(o.name)
		restore = func() { t.Step("gke_set_option of %s", o.name).must(in.set(o.name, was)) }
		t.Step("gke_set_option of %s", o.name).must(in.set(o.name, impossible))
		j := in.start(t.short())
		j.lend(1)
		if j.collect(fmt.Sprintf("gke_work, with %s set to an impossible path", o.name)); j.poll().State == wire.StateFailed {
			return j, restore
		}
		restore()
	}
	t.Skipf("the engine has no option for a path that makes a job fail")
	return nil, nil
}
