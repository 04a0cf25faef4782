package gkeabi

import (
	"context"
	"io"
	"maps"
	"slices"
	"sync/atomic"
)

// Serialize puts an engine that is not reentrant, such as C code with globals,
// behind one lock. All instances share one engine, and closing them leaves it
// open. It is closed and made anew only after it has panicked, and for a job
// that has another value of an option WithRestart. Jobs get the lock in order of
// arrival; one that is queued shows as waiting, and can be stopped.
//
// Since jobs of different games follow one another, Think must take the
// options, the log and the position from each job.
func Serialize(d Descriptor) Descriptor {
	s := &shared{lock: make(chan struct{}, 1), newEngine: d.New, declared: slices.Clone(d.Options)}
	d.Admit = s.admit
	if d.New != nil {
		d.New = func(env Env) (Engine, error) {
			if err := s.prepare(env); err != nil {
				return nil, err
			}
			return sharer{s, env}, nil
		}
	}
	return d
}

// shared is the one engine. It is accessed only while holding the engine lock.
type shared struct {
	lock      chan struct{}
	newEngine func(Env) (Engine, error)
	declared  []Option

	engine   Engine
	madeWith Options
	learned  *Descriptor
	panicked atomic.Bool
}

func (s *shared) admit(ctx context.Context) (func(), error) {
	select {
	case s.lock <- struct{}{}: // a free engine answers even if time is up
		return s.release, nil
	default:
	}
	select {
	case s.lock <- struct{}{}:
		return s.release, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *shared) release() {
	defer func() { <-s.lock }()
	if s.panicked.Swap(false) {
		s.retire()
	}
}

func (s *shared) retire() {
	closer, ok := s.engine.(io.Closer)
	if s.engine, s.learned = nil, nil; ok {
		_ = closer.Close() // it is given up either way
	}
}

// prepare sees to an engine that was made with env's options.
func (s *shared) prepare(env Env) error {
	if slices.ContainsFunc(s.declared, func(o Option) bool { return o.Restart && env.Options[o.Name] != s.madeWith[o.Name] }) {
		s.retire()
	}
	if s.engine == nil {
		first, options := env, maps.Clone(env.Options)
		first.Describe = func(d Descriptor) { s.learned = &d }
		engine, err := s.newEngine(first)
		if err != nil {
			return err
		}
		s.engine, s.madeWith = engine, options
	}
	if s.learned != nil {
		env.Describe(*s.learned)
	}
	return nil
}

// watch notes if fn does not return.
func (s *shared) watch(fn func()) {
	returned := false
	defer func() {
		if !returned {
			s.panicked.Store(true)
		}
	}()
	fn()
	returned = true
}

// A sharer is the engine of one instance.
type sharer struct {
	*shared
	env Env
}

func (s sharer) Think(ctx context.Context, job *Job) (report Report, err error) {
	env, watched := s.env, *job
	env.Context, env.Options = ctx, maps.Clone(job.Options)
	if err := s.prepare(env); err != nil { // another instance may have had it replaced
		return report, err
	}
	if job.Workers != nil {
		watched.Workers = watchedWorkers{job.Workers, s.shared}
	}
	s.watch(func() { report, err = s.engine.Think(ctx, &watched) })
	return report, err
}

type watchedWorkers struct {
	Workers
	shared *shared
}

func (c watchedWorkers) Parallel(fn func(int)) {
	c.Workers.Parallel(func(worker int) { c.shared.watch(func() { fn(worker) }) })
}

func (c watchedWorkers) Go(fn func()) { c.Workers.Go(func() { c.shared.watch(fn) }) }
