// Package stop lets an engine that goes on past a job's deadline still hear the host
// stop it. A context cannot tell of that, since it ends only once.
package stop

import "context"

type key struct{}

// New returns the context of a job, to which deadlines may be added.
func New() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	return context.WithValue(ctx, key{}, ctx), cancel
}

// Only returns a context that ends when ctx's job is stopped, and at no deadline.
// If ctx is not a job's, it never ends.
func Only(ctx context.Context) context.Context {
	if job, ok := ctx.Value(key{}).(context.Context); ok {
		return job
	}
	return context.Background()
}
