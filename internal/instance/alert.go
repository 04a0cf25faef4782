package instance

import "context"

// An alertContext ends as soon as it is asked after the host has called gke_stop,
// even if that call has not come through yet.
type alertContext struct {
	context.Context
	job *job
}

func (j *job) alert(ctx context.Context) context.Context {
	if j.in.library.Hooks.Stopping == nil {
		return ctx
	}
	return alertContext{ctx, j}
}

func (c alertContext) Err() error {
	j, h := c.job, c.job.in.handle
	if c.Context.Err() == nil && j.in.library.Hooks.Stopping(slot(h), h, j.id) {
		j.locked(j.stop)
	}
	return c.Context.Err()
}
