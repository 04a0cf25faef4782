package verify

import (
	"context"
	"encoding/gob"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/verify/internal/checks"
	"github.com/gkekit/gkekit/host/verify/internal/checks/native"
	"github.com/gkekit/gkekit/internal/child"
	"github.com/gkekit/gkekit/internal/loader"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// A library is a file under test. One runner serves check after check, since
// Wine is slow to start, and is replaced once it may have been damaged.
type library struct {
	path       string
	file       *toolchain.Binary
	unreadable error // why there is no file
	settings   checks.Settings
	watcher    checks.Watcher

	runner     *runner
	loadFailed bool
}

// withPaths returns the options with each path as the library is to be given it.
// What goes wrong here is left for the checks to find.
func withPaths(ctx context.Context, path string, target toolchain.Target, options []string) []string {
	engine, err := host.SpawnContext(ctx, path)
	if err != nil {
		return options
	}
	defer engine.Close()
	options = slices.Clone(options)
	for i, option := range options {
		name, value, _ := strings.Cut(option, "=")
		if o, _ := engine.Info().Option(name); o.Type == gkeabi.TypePath && value != "" && engine.SetOption(name, value) == nil {
			if value, err := engine.Option(name); err == nil && !target.HasDrive(value) {
				options[i] = name + "=" + target.Path(value)
			}
		}
	}
	return options
}

func (l *library) run(ctx context.Context, c checks.Check) (checks.Verdict, error) {
	// A library that does not load fails the first check that notices, so that
	// no selection of checks lets it pass.
	if l.loadFailed {
		return skipped("the library does not load"), nil
	}
	if l.unreadable != nil {
		l.loadFailed = true
		return checks.Verdict{Outcome: checks.Fail, Detail: l.unreadable.Error(), Advice: "Name a DLL or shared object, such as gke build makes."}, nil
	}
	if i := slices.IndexFunc(fileChecks, func(f fileCheck) bool { return f.Name == c.Name }); i >= 0 {
		return fileChecks[i].verdict(l.path, l.file), nil
	}
	if l.runner == nil {
		if verdict, err := l.load(ctx); err != nil || l.loadFailed {
			return verdict, err
		}
	}
	return l.order(ctx, c), nil
}

func (l *library) load(ctx context.Context) (verdict checks.Verdict, err error) {
	if _, err := loader.Check(l.path); err != nil {
		l.loadFailed = true
		return checks.Verdict{Outcome: checks.Fail, Detail: err.Error(), Advice: "Fix what the other file/ checks name."}, nil
	}
	if l.file.Target.ForeignLinux() {
		return verdict, fmt.Errorf("%s is built for %v, which cannot run on %s", l.path, l.file.Target, runtime.GOOS)
	}
	if l.runner, err = startRunner(ctx, l.file.Target, l.path); child.Dropped(err) {
		l.runner, err = startRunner(ctx, l.file.Target, l.path)
	}
	if err != nil {
		return verdict, err
	}
	all := native.Checks()
	verdict = l.order(ctx, all[slices.IndexFunc(all, named(native.LoadCheck))])
	l.loadFailed = l.runner == nil
	return verdict, nil
}

func (l *library) order(ctx context.Context, c checks.Check) checks.Verdict {
	r := l.runner
	verdict := l.watcher.Watch(ctx, c, func(_ context.Context, step func(string)) (checks.Verdict, error) {
		return r.attempt(native.Order{Check: c.Name, Settings: l.settings}, step)
	})
	if verdict.Outcome.Bad() || ctx.Err() != nil {
		r.process.Close(0)
		l.runner = nil
	}
	if verdict.Outcome == checks.Crash {
		verdict.Detail += r.lastOutput()
	}
	return verdict
}

func (l *library) close() {
	if l.runner != nil {
		l.runner.process.Close(2 * time.Second)
	}
}

// A runner is a child process that runs checks.
type runner struct {
	process *child.Process
	encoder *gob.Encoder
	decoder *gob.Decoder
}

// startRunner waits for the child, so that Wine's start is not counted against
// the engine.
func startRunner(ctx context.Context, target toolchain.Target, path string) (*runner, error) {
	process, err := child.Start(ctx, target, "verify", target.Path(path))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	defer context.AfterFunc(ctx, func() { process.Close(0) })()

	r := &runner{process, gob.NewEncoder(process), gob.NewDecoder(process)}
	if r.decoder.Decode(new(native.News)) != nil {
		process.Close(time.Second)
		return nil, fmt.Errorf("the runner for %v did not start (%s)%s", target, process.Exit(), r.lastOutput())
	}
	return r, nil
}

func (r *runner) attempt(order native.Order, step func(string)) (checks.Verdict, error) {
	_ = r.encoder.Encode(order) // reading also learns that the child has ended
	for {
		var news native.News
		if r.decoder.Decode(&news) != nil {
			r.process.Close(time.Second)
			return checks.Verdict{}, fmt.Errorf("the process ended (%s)", r.process.Exit())
		}
		if news.Verdict != nil {
			return *news.Verdict, nil
		}
		step(news.Step)
	}
}

// runnersFrames is the part of a crash report that shows only how the runner
// called the library, which is no help to the engine's author.
var runnersFrames = regexp.MustCompile(`\n(goroutine .*\n)?runtime\.cgocall\((?s:.*SyscallN.*)`)

func (r *runner) lastOutput() string {
	if output := runnersFrames.ReplaceAllString(r.process.Output(), ""); output != "" {
		return "; its last output:\n" + output
	}
	return ""
}
