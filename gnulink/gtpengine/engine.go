// Package gtpengine puts any GTP program, such as KataGo or GNU Go, behind gke.
//
// A job whose program crashes or hangs fails with gkeabi.FailureCrash or
// gkeabi.FailureHang, and the next job starts it again.
package gtpengine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
)

// Name is the engine's until it has learnt the program's, and CommandOption the
// option that holds the program's command line.
const (
	Name          = "gtplink"
	CommandOption = "command"
)

// Descriptor returns the engine. An instance takes the program's name, board
// sizes and features once it has done a job.
func Descriptor() gkeabi.Descriptor {
	return gkeabi.Descriptor{
		Name: Name, Version: "1.0", Author: "The gkekit authors",
		Options: []gkeabi.Option{
			gkeabi.TextOption(CommandOption, "",
				"The GTP program and its arguments. If empty, the line in "+commandFile+" beside the library.").WithRestart(),
			gkeabi.FloatOption("timeout", 60, 0.1, 86400,
				"Seconds that the program may take to start, or be late with an answer, before it is ended as hung."),
		},
		New: newEngine,
	}
}

type engine struct {
	env     gkeabi.Env
	command commandLine
	program *program // nil after it has ended
}

func newEngine(env gkeabi.Env) (gkeabi.Engine, error) {
	command, err := findCommand(env.Options.Text(CommandOption), env.Dir)
	if err != nil {
		return nil, err
	}
	e := &engine{env: env, command: command}
	if e.program, err = launch(context.Background(), command, timeout(env.Options), env.Log); err != nil {
		return nil, err
	}
	if env.Describe != nil {
		env.Describe(e.program.describe())
	}
	return e, nil
}

func timeout(options gkeabi.Options) time.Duration {
	return time.Duration(options.Float("timeout") * float64(time.Second))
}

func (e *engine) Think(ctx context.Context, job *gkeabi.Job) (report gkeabi.Report, err error) {
	if e.program == nil {
		if e.program, err = launch(ctx, e.command, timeout(job.Options), job.Log); err != nil {
			return report, err
		}
	}
	e.program.timeout, e.program.log = timeout(job.Options), job.Log
	report, err = e.program.think(ctx, job)
	if e.program.ended() {
		e.program = nil
	}
	return report, err
}

func (e *engine) Close() error {
	if e.program != nil {
		e.program.quit()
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
