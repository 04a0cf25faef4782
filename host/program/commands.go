package program

import (
	"context"
	"io"
	"sync/atomic"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/gtpserver"
)

// withCommands makes the engine's own commands jobs, so that each has the
// position, the threads and the guards of any other. The ABI has no field for
// their words, so those go around it.
func withCommands(d gkeabi.Descriptor) (gkeabi.Descriptor, map[string]gtpserver.Command) {
	if len(d.Commands) == 0 || d.New == nil {
		return d, nil
	}
	current, newEngine := new(atomic.Pointer[[]string]), d.New
	d.New = func(env gkeabi.Env) (gkeabi.Engine, error) {
		engine, err := newEngine(env)
		if engine == nil || err != nil {
			return nil, err
		}
		return commanded{engine, current}, nil
	}
	commands := map[string]gtpserver.Command{}
	for _, name := range d.Commands {
		commands[name] = func(args []string, analyze func() (host.Result, error)) (string, error) {
			current.Store(new(append([]string{name}, args...)))
			defer current.Store(nil)
			result, err := analyze()
			return result.Explanation, err
		}
	}
	return d, commands
}

type commanded struct {
	gkeabi.Engine
	current *atomic.Pointer[[]string]
}

func (c commanded) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	if words := c.current.Load(); words != nil {
		job.Command = *words
	}
	return c.Engine.Think(ctx, job)
}

func (c commanded) Close() error {
	if closer, ok := c.Engine.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
