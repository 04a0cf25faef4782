// Package host loads gke engines and runs their jobs. It needs no cgo.
//
// Find gives the Source of any engine that gke takes, which opens Engines. Spawn,
// Open and New give one directly. Prefer Spawn: it takes a library of any target,
// and survives whatever the engine does. A Player puts an Engine in a game: it
// restarts it, judges its moves, charges its clock and counts.
package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/driver"
	"github.com/gkekit/gkekit/internal/instance"
	"github.com/gkekit/gkekit/internal/loader"
	"github.com/gkekit/gkekit/internal/runner"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// Why a library does not load; test for these with errors.Is. A missing file is
// fs.ErrNotExist.
var (
	ErrNotLibrary   = toolchain.ErrNotLibrary
	ErrArchitecture = loader.ErrArchitecture
	ErrDependency   = loader.ErrDependency
	ErrNotEngine    = loader.ErrNotEngine
)

// Why a call fails. After ErrRefused and ErrFailed the engine is still usable;
// after the others every call fails, and only Close is left to do. ErrFailed
// comes with a gkeabi.Failure.
var (
	ErrRefused = errors.New("the engine refused")
	ErrFailed  = errors.New("the job failed")
	ErrCrashed = runner.ErrCrashed
	ErrHung    = runner.ErrHung
	ErrClosed  = errors.New("the engine is closed")
)

// Spawn loads the library at path in a child process: a native one, a 32-bit
// one, one under Wine or Node, as the file needs. A crash or hang of the engine is
// then an error with its last output. The child ends when this process does.
//
// The child is gkerun, from the folder runners beside this program, or built into the cache.
func Spawn(path string, options ...Option) (*Engine, error) {
	return SpawnContext(context.Background(), path, options...)
}

// SpawnContext is Spawn that gives up when ctx ends. That matters where Wine or
// a runner must first be set up. Once it has returned, ctx has no effect.
func SpawnContext(ctx context.Context, path string, options ...Option) (*Engine, error) {
	file, err := loader.Check(path)
	if err != nil {
		return nil, err
	}
	if file.Target.ForeignLinux() {
		return nil, fmt.Errorf("%w: %s is built for %v, which cannot run here", ErrArchitecture, path, file.Target)
	}
	client, err := runner.Start(ctx, file.Target, path, time.Minute)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", path, err)
	}
	return newEngine(client, append(slices.Clip(options), atPath(path, file.Target)))
}

// Open loads the library at path into this process, for good, and opens an
// instance of it. The library must be built for this process's target. If it
// crashes, so does the process.
func Open(path string, options ...Option) (*Engine, error) {
	library, err := loader.Load(path)
	if err != nil {
		return nil, err
	}
	d, err := driver.Open(library)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", path, err)
	}
	return newEngine(local{d, library.Wait}, append(slices.Clip(options), atPath(path, toolchain.Native())))
}

// atPath tells an Engine which library it is of.
func atPath(path string, target toolchain.Target) Option {
	if file, err := filepath.EvalSymlinks(path); err == nil {
		path = file // as the library finds itself
	}
	path, _ = filepath.Abs(path) // it has been loaded
	return func(e *Engine) { e.path, e.dir, e.target = path, filepath.Dir(path), target }
}

// New opens an engine that is linked into this program, through the same code
// as a library's exports. Its Env.Dir is the current folder, or as WithDir says.
func New(descriptor gkeabi.Descriptor, options ...Option) (*Engine, error) {
	var settings Engine
	settings.dir, _ = os.Getwd() // empty means the same
	for _, option := range options {
		option(&settings)
	}
	library := instance.New(descriptor, settings.dir)
	d, err := driver.Open(library)
	if err != nil {
		return nil, err
	}
	return newEngine(local{d, library.Wait}, append(slices.Clip(options), WithDir(settings.dir)))
}

// local is a backend in this process.
type local struct {
	*driver.Driver
	released func() // returns once the engine has been released, if that can be known
}

// Abandon can only leave the engine's threads to themselves.
func (l local) Abandon(cause error) error { return driver.WithStacks(cause, l.Stacks()) }

func (l local) Close() error {
	err := l.Driver.Close()
	done := make(chan struct{})
	go func() {
		l.released()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(driver.CloseTime):
	}
	return err
}
