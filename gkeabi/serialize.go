package gkeabi

import "context"

// Serialize puts an engine that is not reentrant, such as C code with globals,
// behind one lock. New runs until it has succeeded once, and all instances
// share that engine, which is never closed. Jobs take turns in order of
// arrival; one that is queued shows as waiting, and can be stopped.
//
// Since jobs of different games follow one another, Think must take the
// options, the log and the position from each job.
func Serialize(d Descriptor) Descriptor {
	turn := make(chan struct{}, 1)
	d.Admit = func(ctx context.Context) (func(), error) {
		release := func() { <-turn }
		select {
		case turn <- struct{}{}: // a free engine answers even if time is up
			return release, nil
		default:
		}
		select {
		case turn <- struct{}{}:
			return release, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}

	var shared Engine // New runs within a job, so the turn guards these
	var learned *Descriptor
	newEngine := d.New
	if newEngine == nil {
		return d
	}
	d.New = func(env Env) (Engine, error) {
		if shared == nil {
			first := env
			first.Describe = func(d Descriptor) { learned = &d }
			engine, err := newEngine(first)
			if err != nil {
				return nil, err
			}
			shared = engine
		}
		if learned != nil {
			env.Describe(*learned)
		}
		return struct{ Engine }{shared}, nil // hides Close
	}
	return d
}
