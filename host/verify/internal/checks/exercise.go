package checks

import (
	"math"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

// Tour calls every function and runs every kind of job, for checks that watch
// the process and not the answers.
func (t *T) Tour() {
	t.Step("gke_version")
	t.Version()
	t.ready().answer(gkeabi.KindScore, t.easy(goban.Black), quick)
	other := t.open()
	for _, o := range t.options(other.handle) {
		t.Step("gke_set_option of %s", o.name)
		for _, value := range append(o.badValues(), o.initial) {
			other.set(o.name, value)
		}
	}
	bad := t.short()
	bad.Komi = float32(math.NaN())
	t.Step("gke_start with komi NaN")
	other.offer(bad)

	if t.has(gkeabi.FeatureJudge) {
		t.judge(t.easy(goban.Black), nil)
	}

	j, r := t.analysed()
	for _, c := range j.everyCall(j.handle, j.id, r.Serial) {
		t.Step("%s", c.name)
		c.call(newStruct(c.size).pointer())
	}
	t.Tidy()
}

// Churn opens and closes instances: some that answer a job, and more that
// only start one. It returns how many of the first sort there were.
func (t *T) Churn() int {
	const answered = 8
	for i := range answered * 10 {
		var in instance
		if i%10 == 0 {
			in = t.ready()
			in.ask(gkeabi.KindAnalyze, t.easy(goban.Black), quick)
		} else {
			in = t.open()
			in.start(t.short()).latch()
		}
		in.close()
	}
	t.Tidy()
	return answered
}

// WideRequest returns a short job on the empty board that offers many threads.
func (t *T) WideRequest() wire.Request {
	request := t.short().Request
	request.Threads = 64
	return request
}

// Throng starts a job that offers many threads on each of many instances, and
// lends them none.
func (t *T) Throng() {
	wide := t.short()
	wide.Threads = 64
	for range leastHandles {
		t.open().start(wide)
	}
	t.Tidy()
}
