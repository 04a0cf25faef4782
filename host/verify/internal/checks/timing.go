package checks

import (
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/wire"
)

// prompt is how long a user waits without noticing much.
const prompt = 250 * time.Millisecond

// Timing depends on the machine, so these checks only warn.
var timingChecks = []Check{{
	Name:        "timing/poll",
	Description: "gke_poll is cheap while a job runs",
	Advice:      "Answer gke_poll from a stored status, under a lock that is held only to copy it.",
	Run: func(t *T) {
		j := t.ready().running()
		status := wire.New[wire.Status]()
		t.inTime("100 calls of gke_poll", 50*time.Millisecond, func() time.Duration {
			return timed(func() {
				for range 100 {
					t.Poll(j.handle, j.id, status)
				}
			})
		})
		j.halt()
	},
}, {
	Name:        "timing/immediate-calls",
	Description: "no call but gke_work waits for the engine",
	Advice:      "Run engine code only in gke_work, and hold no lock while thinking.",
	Run: func(t *T) {
		j := t.ready().running()
		for _, c := range j.everyCall(j.handle, j.id, j.latch().Serial) {
			if c.size > 0 && c.name != "gke_start" {
				t.inTime(c.name+" during a job", 100*time.Millisecond, func() time.Duration {
					return timed(func() { c.call(newStruct(c.size).pointer()) })
				})
			}
		}
		j.halt()
	},
}, {
	Name:        "timing/stop",
	Description: "a job ends promptly after gke_stop, as claimed",
	Advice:      "Look at the stop flag every few milliseconds, or do not claim the feature stop.",
	Needs:       needs(gkeabi.FeatureStop),
	Run: func(t *T) {
		in := t.ready()
		t.inTime("from gke_stop to the end", prompt, func() time.Duration {
			j := in.running()
			j.watch(func(wire.Status) {})
			return timed(func() { j.halt() })
		})
	},
}, {
	Name:        "timing/time-limit",
	Description: "a job ends promptly at its time limit, as claimed",
	Advice:      "Count time_ms from gke_start and look at it every few milliseconds, or do not claim the feature stop.",
	Needs:       needs(gkeabi.FeatureStop),
	Run: func(t *T) {
		in, q := t.ready(), t.query(gkeabi.KindAnalyze, t.opening())
		q.TimeMs = 100
		t.inTime("a job limited to 100ms", 100*time.Millisecond+prompt, in.timer(q))
	},
}, {
	Name:        "timing/clock",
	Description: "a move comes before the game clock runs out, as claimed",
	Advice:      "Spend a share of the main time and less than one period, or do not claim the feature clock.",
	Needs:       needs(gkeabi.FeatureClock),
	Run: func(t *T) {
		in, q := t.ready(), t.query(gkeabi.KindMove, t.opening())
		q.Flags, q.ClockMainMs = wire.FlagClock, 1000
		t.inTime("a move with 1s of main time", time.Second, in.timer(q))
		q.ClockMainMs, q.ClockPeriodMs, q.ClockPeriods = 0, 1000, 1
		t.inTime("a move in a last period of 1s", time.Second, in.timer(q))
	},
}}

func timed(do func()) time.Duration {
	start := time.Now()
	do()
	return time.Since(start)
}

func (in instance) timer(q query) func() time.Duration {
	return func() time.Duration {
		return timed(func() {
			j := in.start(q)
			j.lend(1)
			j.finish()
		})
	}
}

// inTime warns if three tries in a row are too slow: one may be the machine's fault.
func (t *T) inTime(what string, limit time.Duration, measure func() time.Duration) {
	best := time.Duration(1<<63 - 1)
	for range 3 {
		t.Step("%s", what)
		if best = min(best, measure()); best <= limit {
			return
		}
	}
	t.Warnf("%s: expected at most %v, got %v at best", what, limit, best.Round(time.Millisecond))
}
