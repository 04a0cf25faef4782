// Package gtpengine puts any GTP program, such as KataGo or GNU Go, behind gke.
// Func does the same for a Go function that speaks GTP.
//
// A job whose program crashes or hangs fails with gkeabi.FailureCrash or
// gkeabi.FailureHang, and the next job starts it again.
package gtpengine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
)

// Name is the engine's until it has learnt the program's, and CommandOption the
// option that holds the program's command line.
const (
	Name          = "gtplink"
	CommandOption = "command"
)

// version is set by gke build --version. The shim cannot reach what an instance
// says of itself once it has started.
var version string

// Descriptor returns the engine. An instance takes the program's name, board
// sizes and features once it has done a job.
func Descriptor() gkeabi.Descriptor {
	return gkeabi.Descriptor{
		Name: Name, Version: "1.0", Author: "The gkekit authors",
		Options: []gkeabi.Option{
			gkeabi.TextOption(CommandOption, "",
				"The GTP program and its arguments. If empty, the line in "+commandFile+" beside the library.").WithRestart(),
			timeoutOption(),
		},
		New: func(env gkeabi.Env) (gkeabi.Engine, error) {
			command, err := findCommand(env.Options.Text(CommandOption), env.Dir)
			if err != nil {
				return nil, err
			}
			return newEngine(env, gkeabi.Descriptor{Options: Descriptor().Options, New: Descriptor().New}, command.start)
		},
	}
}

// Program completes d, which needs only a Name, as the engine that runs one program.
// The path starts at the library's folder, and the program runs in its own.
func Program(d gkeabi.Descriptor, path string, args ...string) gkeabi.Descriptor {
	return complete(d, func(env gkeabi.Env) (*process, error) {
		path := path
		if !filepath.IsAbs(path) {
			path = filepath.Join(env.Dir, path)
		}
		found := findProgram(path, "", "")
		if found == "" {
			return nil, fmt.Errorf("%s is missing, or is not executable", path)
		}
		return start(commandLine{found, args, filepath.Dir(found)})
	})
}

func complete(d gkeabi.Descriptor, start func(gkeabi.Env) (*process, error)) gkeabi.Descriptor {
	d.Version, d.Options = cmp.Or(version, d.Version), append(slices.Clone(d.Options), timeoutOption())
	d.New = func(env gkeabi.Env) (gkeabi.Engine, error) {
		return newEngine(env, d, func() (*process, error) { return start(env) })
	}
	return d
}

func timeoutOption() gkeabi.Option {
	return gkeabi.FloatOption("timeout", 60, 0.1, 86400,
		"Seconds that the program may take to start, or be late with an answer, before it is ended as hung.")
}

type engine struct {
	start   starter
	learn   func(*program) // nil once it has been called
	program *program       // nil after it has ended
}

// newEngine tells hosts what the program adds to d. If the job is stopped first,
// that is left to the next.
func newEngine(env gkeabi.Env, d gkeabi.Descriptor, start starter) (gkeabi.Engine, error) {
	e := &engine{start: start}
	if env.Describe != nil {
		e.learn = func(p *program) { env.Describe(p.describe(d)) }
	}
	if err := e.prepare(env); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *engine) prepare(env gkeabi.Env) error {
	ctx := cmp.Or(env.Context, context.Background())
	if err := e.launch(ctx, env.Options, env.Log); !stopped(ctx) {
		return err
	}
	return nil
}

func (e *engine) launch(ctx context.Context, options gkeabi.Options, log *slog.Logger) (err error) {
	if stopped(ctx) {
		return ctx.Err()
	}
	start, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer afterStop(ctx, cancel)() // a time limit does not cut a start short
	if e.program, err = launch(start, e.start, timeout(options), log); err == nil && e.learn != nil {
		e.learn(e.program)
		e.learn = nil
	}
	return err
}

func timeout(options gkeabi.Options) time.Duration {
	return time.Duration(options.Float("timeout") * float64(time.Second))
}

func (e *engine) Think(ctx context.Context, job *gkeabi.Job) (report gkeabi.Report, err error) {
	if e.program == nil {
		if err := e.launch(ctx, job.Options, job.Log); err != nil {
			return report, err
		}
	}
	e.program.timeout, e.program.log = timeout(job.Options), job.Log
	e.program.process.stderr.setLog(job.Log)
	if e.program.process.linked {
		report, err = e.program.thinkInTime(ctx, job)
	} else {
		report, err = e.program.think(ctx, job)
	}
	if e.program.ended() {
		e.program = nil
	}
	return report, err
}

func (e *engine) Close() error {
	if e.program != nil {
		e.program.quit()
		e.program = nil
	}
	return nil
}

// A refusal is a program's "?" reply. The program itself is well.
type refusal struct{ command, reason string }

func (r *refusal) Error() string {
	return fmt.Sprintf("the GTP program refused %.80q: %.200s", r.command, r.reason)
}

func refused(err error) bool {
	_, ok := errors.AsType[*refusal](err)
	return ok
}

// optional forgives the refusal of a command that a job can do without.
func optional(err error) error {
	if refused(err) {
		return nil
	}
	return err
}
