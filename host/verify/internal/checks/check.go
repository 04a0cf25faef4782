// Package checks holds the verifier's behavioural checks. They speak to a
// wire.ABI, so one body serves a loaded library and an engine in memory.
//
// Authors' tests import this package, so it may use only the standard library
// and parts of the kit that do likewise.
package checks

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/suspend"
)

// A Check tests one rule of gke.h.
type Check struct {
	Name        string
	Description string
	Advice      string // what to change when it does not pass
	Needs       []gkeabi.Feature
	Run         func(*T)
}

// All returns the behavioural checks, the most basic first.
func All() []Check {
	return slices.Concat(
		libraryChecks, handleChecks, optionChecks, textChecks, memoryChecks, requestChecks,
		jobChecks, crowdChecks, reportChecks, senseChecks, featureChecks(), ruleChecks, searchChecks, judgeChecks, failureChecks, timingChecks,
	)
}

// An Outcome is how a check ended.
type Outcome string

// The outcomes.
const (
	Pass  Outcome = "pass"
	Fail  Outcome = "fail"
	Crash Outcome = "crash"
	Warn  Outcome = "warn"
	Skip  Outcome = "skip"
)

// Bad reports whether the outcome keeps an engine from passing.
func (o Outcome) Bad() bool { return o == Fail || o == Crash }

// A Verdict is the result of a check.
type Verdict struct {
	Outcome Outcome
	Detail  string // what was expected and what came
	Advice  string
	// Hopeless says that the engine does not start, so all else would fail alike.
	Hopeless bool
	// Transcript is left by the seed check, to compare builds of one engine.
	Transcript *Transcript
}

// A Transcript spells out the reports of seeded jobs, a fact on each line.
type Transcript struct {
	Engine string // name and version
	Lines  []string
}

// Difference describes the first line on which two transcripts part, if any.
func (t *Transcript) Difference(expected *Transcript) (text string, differ bool) {
	for i := range min(len(t.Lines), len(expected.Lines)) {
		if t.Lines[i] != expected.Lines[i] {
			return fmt.Sprintf("expected %.200s, got %.200s", expected.Lines[i], t.Lines[i]), true
		}
	}
	return fmt.Sprintf("expected %d lines, got %d", len(expected.Lines), len(t.Lines)), len(t.Lines) != len(expected.Lines)
}

// StartCheck names the first check that runs the engine's own code.
const StartCheck = "library/starts"

// DefaultLimit is how long one step of a check, a call or a short job, may take.
const DefaultLimit = 30 * time.Second

// An Attempt carries out a check, and announces each step before it takes it.
// An error means that the engine's process has ended.
type Attempt func(ctx context.Context, step func(string)) (Verdict, error)

// A Watcher oversees the checks of one engine.
type Watcher struct {
	// Limit is the time that each step of a check may take. There is none on
	// the whole, so a slow engine only takes longer.
	Limit time.Duration

	hangs    int
	hopeless bool
}

// Watch runs an attempt at c, and gives it up as hung when a step outlasts the
// limit. An engine that keeps hanging gets a shorter timeout.
func (w *Watcher) Watch(ctx context.Context, c Check, attempt Attempt) Verdict {
	if w.hopeless {
		return Verdict{Outcome: Skip, Detail: "the engine does not start"}
	}
	limit := w.Limit
	if w.hangs >= 2 {
		limit = min(limit, max(limit/6, 5*time.Second))
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type ending struct {
		verdict Verdict
		err     error
	}
	steps, ended := make(chan string), make(chan ending, 1)
	go func() {
		v, err := attempt(ctx, func(step string) {
			select {
			case steps <- step:
			case <-ctx.Done():
			}
		})
		ended <- ending{v, err}
	}()

	crashed := func(format string, args ...any) Verdict {
		if w.hopeless = c.Name == StartCheck; w.hopeless {
			c.Advice = "Find the fault in the engine's start-up: New, or a prepare job. Its last output, or the option log_file, shows where."
		}
		return Verdict{Outcome: Crash, Detail: fmt.Sprintf(format, args...), Advice: c.Advice}
	}
	step, timer := "starting", suspend.NewTimer(limit)
	defer func() { timer.Stop() }()
	for {
		select {
		case step = <-steps:
			timer.Stop()
			timer = suspend.NewTimer(limit)
		case e := <-ended:
			if e.err != nil {
				return crashed("%s: %v", step, e.err)
			}
			w.hopeless = e.verdict.Hopeless
			return e.verdict
		case <-timer.C:
			w.hangs++
			return crashed("%s: hung, with no answer in %v", step, limit)
		case <-ctx.Done():
			return Verdict{Outcome: Skip, Detail: "interrupted"}
		}
	}
}
