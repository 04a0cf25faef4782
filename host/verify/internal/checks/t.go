package checks

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/wire"
)

// Settings are the user's choices for a run.
type Settings struct {
	Seed    uint32
	Options []string // "name=value", set on every instance
	Limit   time.Duration
}

// A Subject is an engine under test. It keeps what checks have learned, so that
// a slow engine need not be asked twice. Checks run on it one at a time.
type Subject struct {
	wire.ABI
	Settings

	profile    *profile
	samples    []*report
	enoughTime time.Duration // a time limit within which the engine has answers
}

// T is one run of a check. Its methods are for the check's own goroutine.
type T struct {
	*Subject
	ctx     context.Context
	check   Check
	step    func(string)
	rand    *rand.Rand
	verdict Verdict
	threads sync.WaitGroup

	mu      sync.Mutex
	handles []wire.Handle
}

// verdictReached unwinds a check.
type verdictReached struct{}

// Run carries out c. Unless the engine hangs, it leaves no handle open and no
// thread inside the engine.
func (s *Subject) Run(ctx context.Context, c Check, step func(string)) Verdict {
	t := &T{
		Subject: s, ctx: ctx, check: c, step: step,
		rand: rand.New(rand.NewPCG(uint64(s.Seed), 0)), verdict: Verdict{Outcome: Pass},
	}
	defer context.AfterFunc(ctx, t.closeAll)() // ends the jobs of a check that was given up
	t.run()
	if t.verdict.Outcome.Bad() {
		t.closeAll() // a faulty engine may never let its threads go
	} else {
		t.Tidy()
	}
	return t.verdict
}

func (t *T) run() {
	defer func() {
		if r := recover(); r != nil && r != (verdictReached{}) {
			panic(r)
		}
	}()
	for _, feature := range t.check.Needs {
		if !t.has(feature) {
			t.Skipf("the engine lacks the feature %s", feature)
		}
	}
	t.check.Run(t)
}

// Tidy closes every instance, and waits for the threads that were lent.
func (t *T) Tidy() {
	t.step("gke_close, and gke_work returning after it")
	t.closeAll()
	t.threads.Wait()
}

func (t *T) closeAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, h := range t.handles {
		t.Close(h)
	}
	t.handles = nil
}

// track adds a handle to those that are closed at the end, or takes it off.
func (t *T) track(h wire.Handle, open bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.handles = slices.DeleteFunc(t.handles, func(other wire.Handle) bool { return other == h }); open {
		t.handles = append(t.handles, h)
	}
}

func (t *T) end(outcome Outcome, advice, format string, args ...any) {
	t.verdict.Outcome, t.verdict.Detail, t.verdict.Advice = outcome, fmt.Sprintf(format, args...), advice
	panic(verdictReached{})
}

// Failf ends the check as failed. The message says what was expected and what came.
func (t *T) Failf(format string, args ...any) { t.end(Fail, t.check.Advice, format, args...) }

// Warnf ends the check with a warning.
func (t *T) Warnf(format string, args ...any) { t.end(Warn, t.check.Advice, format, args...) }

// Skipf ends a check that does not apply.
func (t *T) Skipf(format string, args ...any) { t.end(Skip, "", format, args...) }

// blockedf fails a check on the way to its subject, where its own advice would mislead.
func (t *T) blockedf(format string, args ...any) {
	t.end(Fail, "Make this ordinary use work as gke.h describes it; the check could go no further.", format, args...)
}

// hopelessf fails a check because the engine does not start at all.
func (t *T) hopelessf(advice, format string, args ...any) {
	t.verdict.Hopeless = true
	t.end(Fail, advice, format, args...)
}

// A Step is a call that is about to be made. It is announced first, so that a
// crash or a hang can be laid at its door.
type Step struct {
	t    *T
	what string
}

// Step announces what the check does next.
func (t *T) Step(format string, args ...any) Step {
	t.checkContext()
	s := Step{t, fmt.Sprintf(format, args...)}
	t.step(s.what)
	return s
}

// gives fails the check unless the call returned want.
func (s Step) gives(want, got wire.Code) {
	if got != want {
		s.t.Failf("%s: expected %s, got %s", s.what, codeName(want), codeName(got))
	}
}

// succeeds fails the check if the call returned an error.
func (s Step) succeeds(got wire.Code) int {
	if got < 0 {
		s.t.Failf("%s: expected success, got %s", s.what, codeName(got))
	}
	return int(got)
}

// must is succeeds for a call that is not the check's subject.
func (s Step) must(got wire.Code) int {
	if got == wire.EInternal {
		if reason, _ := wire.FetchText(func(p *byte, n int32) wire.Code { return s.t.Error(0, p, n) }); reason != "" {
			s.t.hopelessf("Fix what the library's message names.", "%s: expected success, got GKE_E_INTERNAL: %.1000s", s.what, reason)
		}
	}
	if got < 0 {
		s.t.blockedf("%s: expected success, got %s", s.what, codeName(got))
	}
	return int(got)
}

func (t *T) checkContext() {
	if t.ctx.Err() != nil {
		t.Skipf("interrupted")
	}
}

// pause is for loops that wait. It is no step, so the time limit runs on.
func (t *T) pause() {
	t.checkContext()
	time.Sleep(time.Millisecond)
}

// A profile is what a prepared instance says of itself.
type profile struct {
	wire.Info
	features []gkeabi.Feature
}

func (t *T) engine() *profile {
	if t.profile == nil {
		in := t.ready()
		p := &profile{Info: t.describe(in.handle)}
		for _, f := range gkeabi.Features() {
			if t.Step("gke_supports").must(t.Supports(in.handle, wire.CText(string(f)))) > 0 {
				p.features = append(p.features, f)
			}
		}
		in.close()
		if p.MinBoard < wire.MinBoard || p.MinBoard > p.MaxBoard || p.MaxBoard > wire.MaxBoard {
			t.blockedf("gke_describe: expected board sizes within 2 to 25, got %d to %d", p.MinBoard, p.MaxBoard)
		}
		t.profile = p
	}
	return t.profile
}

func (t *T) has(f gkeabi.Feature) bool { return slices.Contains(t.engine().features, f) }

func codeName(c wire.Code) string {
	names := [...]string{
		"ARGUMENT", "HANDLE", "JOB", "SIZE", "UNSUPPORTED", "BUSY", "POSITION",
		"OPTION", "VALUE", "INDEX", "STALE", "LIMIT", "SHUTDOWN", "INTERNAL",
	}
	if c < 0 && int(c) >= -len(names) {
		return "GKE_E_" + names[-c-1]
	}
	return strconv.Itoa(int(c))
}

func stateName(state int32) string {
	if state < wire.StateWaiting || state > wire.StateFailed {
		return fmt.Sprintf("state %d", state)
	}
	return "GKE_STATE_" + [...]string{"WAITING", "RUNNING", "DONE", "STOPPED", "FAILED"}[state-1]
}
