// Package verify checks that an engine keeps the rules of gke.h. It is what gke
// verify runs. For an engine's own tests there is the package verifytest.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/host/verify/internal/checks"
	"github.com/gkekit/gkekit/host/verify/internal/checks/native"
	"github.com/gkekit/gkekit/internal/child"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// A Check tests one rule.
type Check struct {
	Name        string `json:"check"`
	Description string `json:"description"`
}

// An Outcome is how a check ended.
type Outcome string

// The outcomes.
const (
	Pass  = Outcome(checks.Pass)
	Fail  = Outcome(checks.Fail)
	Crash = Outcome(checks.Crash) // the engine's process died, or hung
	Warn  = Outcome(checks.Warn)  // it may be the machine's fault or the engine's weakness, or do no harm
	Skip  = Outcome(checks.Skip)  // the check does not apply
)

// Bad reports whether the outcome keeps an engine from passing.
func (o Outcome) Bad() bool { return checks.Outcome(o).Bad() }

// A Result is what one check found.
type Result struct {
	Engine  string  `json:"engine"`
	Check   string  `json:"check"`
	Outcome Outcome `json:"outcome"`
	Detail  string  `json:"detail"`           // what was expected and what came, or why it was skipped
	Advice  string  `json:"advice,omitempty"` // what to change
	Seconds float64 `json:"seconds"`
}

// DefaultTimeout is the Timeout of a Verifier that sets none.
const DefaultTimeout = checks.DefaultLimit

// A Verifier checks engines, one at a time. It remembers their seeded reports,
// and compares those of engines with the same name and version.
type Verifier struct {
	Run     *regexp.Regexp // selects checks by name; nil is all
	Skip    *regexp.Regexp // leaves out checks by name; nil is none
	Seed    uint32         // of random positions and call sequences
	Options []string       // "name=value", set on every instance
	// Timeout is how long one call or one short job may take before the engine
	// counts as hung.
	Timeout time.Duration
	// Progress, if set, is called before each check, with how many are done.
	Progress func(done int, next Check)

	originals map[string]original
}

// An original is the first build of an engine that was seen.
type original struct {
	engine     string
	transcript *checks.Transcript
}

var roundTrip = checks.Check{
	Name:        "builds/same-reports",
	Description: "builds of one engine and version give the same reports for the same seed",
	Advice:      "Search with fixed-width integers and portable arithmetic (SSE2 on 32-bit), or rebuild a stale library.",
}

func (v *Verifier) selected() []checks.Check {
	var all []checks.Check
	for _, c := range fileChecks {
		all = append(all, c.Check)
	}
	return slices.DeleteFunc(slices.Concat(all, native.Checks(), []checks.Check{roundTrip}), func(c checks.Check) bool {
		return v.Run != nil && !v.Run.MatchString(c.Name) || v.Skip != nil && v.Skip.MatchString(c.Name)
	})
}

// Checks lists the checks that v runs, in order.
func (v *Verifier) Checks() []Check {
	var list []Check
	for _, c := range v.selected() {
		list = append(list, Check{c.Name, c.Description})
	}
	return list
}

func (v *Verifier) settings() checks.Settings {
	return checks.Settings{Seed: v.Seed, Options: v.Options, Limit: cmp.Or(v.Timeout, DefaultTimeout)}
}

// Library checks the library at path in child processes, under Wine if need be,
// and hands over each result as it comes. An error means that checking was not
// possible, as for a missing file or tool; what the engine does is never one.
func (v *Verifier) Library(ctx context.Context, path string, each func(Result)) error {
	file, err := toolchain.Inspect(path)
	if err != nil && !errors.Is(err, toolchain.ErrNotLibrary) {
		return err
	}
	l := &library{path: path, file: file, unreadable: err, settings: v.settings()}
	if file != nil && len(v.Options) > 0 {
		l.settings.Options = withPaths(ctx, path, file.Target, v.Options)
	}
	l.watcher.Limit = l.settings.Limit
	defer l.close()
	return v.run(ctx, path, l.run, each)
}

// Descriptor runs the checks of behaviour on an engine that is linked into this
// program, and skips those of a library's file and manners. The name is for the
// results. The engine's Env.Dir is the current folder.
func (v *Verifier) Descriptor(ctx context.Context, name string, d gkeabi.Descriptor, each func(Result)) error {
	run := checks.InMemory(d, v.settings())
	return v.run(ctx, name, func(ctx context.Context, c checks.Check) (checks.Verdict, error) {
		if !slices.ContainsFunc(checks.All(), named(c.Name)) {
			return skipped("the engine is not a library"), nil
		}
		return run(ctx, c), nil
	}, each)
}

type runFunc func(context.Context, checks.Check) (checks.Verdict, error)

func (v *Verifier) run(ctx context.Context, engine string, run runFunc, each func(Result)) error {
	var seeded checks.Verdict
	for done, c := range v.selected() {
		if v.Progress != nil {
			v.Progress(done, Check{c.Name, c.Description})
		}
		start, comparing := time.Now(), c.Name == roundTrip.Name
		verdict, err := seeded, error(nil)
		switch all := checks.All(); {
		case !comparing:
			verdict, err = run(ctx, c)
		case seeded.Outcome == "": // it was not selected
			verdict, err = run(ctx, all[slices.IndexFunc(all, named(checks.SeedCheck))])
		case seeded.Outcome.Bad():
			verdict = skipped(checks.SeedCheck + " did not pass")
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if c.Name == checks.SeedCheck {
			seeded = verdict
		} else if comparing && verdict.Transcript != nil {
			verdict = v.compare(engine, verdict.Transcript)
		}
		each(Result{
			Engine: engine, Check: c.Name, Outcome: Outcome(verdict.Outcome), Detail: strings.Map(child.Printable, verdict.Detail),
			Advice: verdict.Advice, Seconds: float64(time.Since(start).Milliseconds()) / 1000,
		})
	}
	return nil
}

// compare holds seeded reports against those of the engine's first build.
func (v *Verifier) compare(engine string, transcript *checks.Transcript) checks.Verdict {
	first, found := v.originals[transcript.Engine]
	if !found {
		if v.originals == nil {
			v.originals = map[string]original{}
		}
		v.originals[transcript.Engine] = original{engine, transcript}
		return skipped("no other build of this engine came before it")
	}
	if text, differ := transcript.Difference(first.transcript); differ && isWasm(engine) != isWasm(first.engine) {
		return checks.Verdict{Outcome: checks.Warn, Detail: fmt.Sprintf("against %s: %s", first.engine, text),
			Advice: "WebAssembly has no fused multiply-add, so a network rounds otherwise there. Without one, look for a stale library."}
	} else if differ {
		return checks.Verdict{Outcome: checks.Fail, Detail: fmt.Sprintf("against %s: %s", first.engine, text), Advice: roundTrip.Advice}
	}
	return checks.Verdict{Outcome: checks.Pass, Detail: "the same as " + first.engine}
}

func isWasm(engine string) bool { return strings.HasSuffix(strings.ToLower(engine), ".wasm") }

func named(name string) func(checks.Check) bool {
	return func(c checks.Check) bool { return c.Name == name }
}

func skipped(why string) checks.Verdict { return checks.Verdict{Outcome: checks.Skip, Detail: why} }
