package checks

import (
	"context"
	"os"

	"github.com/gkekit/gkekit/gkeabi"
	kit "github.com/gkekit/gkekit/internal/instance"
)

// InMemory returns a function that carries out a check on an engine that is
// linked into this program, with the current folder for its Env.Dir. An engine
// that hangs cannot be killed here: its jobs are stopped, and it is left behind.
func InMemory(d gkeabi.Descriptor, settings Settings) func(context.Context, Check) Verdict {
	dir, _ := os.Getwd() // empty means the same
	watcher := &Watcher{Limit: settings.Limit}
	var library *kit.Library
	var subject *Subject
	return func(ctx context.Context, c Check) Verdict {
		if subject == nil {
			library = kit.New(d, dir)
			subject = &Subject{ABI: library, Settings: settings}
		}
		run, closed := subject.Run, library.Wait
		v := watcher.Watch(ctx, c, func(ctx context.Context, step func(string)) (Verdict, error) {
			v := run(ctx, c, step)
			if !v.Outcome.Bad() {
				step("the engine's Close")
				closed()
			}
			return v, nil
		})
		if v.Outcome.Bad() || ctx.Err() != nil {
			subject = nil
		}
		return v
	}
}
