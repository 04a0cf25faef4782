package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/driver"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/wire"
)

// An Engine is one instance of a gke engine. Its methods may be called from any
// goroutine, also during Run; jobs run one at a time.
type Engine struct {
	backend  backend
	grace    time.Duration
	unpinned bool
	settings []setting     // made as it is opened
	running  chan struct{} // full during a job

	path, dir   string // of the library; a linked engine has only a dir
	target      toolchain.Target
	program     bool // it was named by a GTP command line
	runsProgram bool // that, or it is gtplink

	mu      sync.Mutex
	info    Info
	settled bool  // a job has succeeded since the last change of an option
	gone    error // why no call can succeed any more
}

// A backend is a driver in this process or in another.
type backend interface {
	Describe() (driver.Description, error)
	SetOption(name, value string) error
	Option(name string) (string, error)
	Judge(job driver.Job) (wire.Ruling, error)
	Run(ctx context.Context, job driver.Job, progress func(*wire.Report)) (*wire.Report, error)
	// Abandon ends a hung engine if it can, and adds what it knows to cause.
	Abandon(cause error) error
	Close() error
}

// Info is what an engine says of itself.
type Info struct {
	Revision                     int // of the ABI, for display
	Name, Version, Author        string
	MinSize, MaxSize, MaxThreads int
	Features                     []gkeabi.Feature
	Options                      []gkeabi.Option
}

// Supports reports whether the engine has a feature.
func (i Info) Supports(feature gkeabi.Feature) bool { return slices.Contains(i.Features, feature) }

// CheckSize says why the engine cannot play on a board.
func (i Info) CheckSize(size goban.Size) error {
	if err := size.Validate(); err != nil {
		return err
	}
	return wire.CheckSize(i.Name, i.MinSize, i.MaxSize, i.Features, size)
}

func newEngine(b backend, options []Option) (*Engine, error) {
	e := &Engine{backend: b, target: toolchain.Native(), running: make(chan struct{}, 1)}
	for _, option := range options {
		option(e)
	}
	if err := e.describe(); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	e.runsProgram = e.info.Name == gtpengine.Name // until it takes the program's name
	for _, o := range e.settings {
		if err := e.SetOption(o.name, o.value); err != nil {
			_ = b.Close() // err is the one to tell
			return nil, err
		}
	}
	return e, nil
}

func (e *Engine) describe() error {
	description, err := e.backend.Describe()
	if err != nil {
		return e.explain(err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.info = Info(description)
	return nil
}

// Info describes the engine. Some know more after their first job, which may be
// one of gkeabi.KindPrepare.
func (e *Engine) Info() Info {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.info
}

// Judge has the engine's library apply the rules to a position, and count it with
// the given stones as dead. It needs no job. For a library that lacks the feature,
// the host does the same itself.
func (e *Engine) Judge(position goban.Position, dead []goban.Point) (gkeabi.Judgement, error) {
	if err := e.usable(); err != nil {
		return gkeabi.Judgement{}, err
	}
	var job driver.Job
	job.Request, job.Items = wire.EncodeJudging(position, dead)
	if e.Info().Supports(gkeabi.FeatureJudge) {
		ruling, err := e.backend.Judge(job)
		if !errors.As(err, new(*wire.Refusal)) { // gke_judge has no words for those, and the host has
			return ruling.Decode(position.Size), e.explain(err)
		}
	}
	ruling, refusal := wire.Judge(job.Request, job.Items)
	if refusal != nil {
		return gkeabi.Judgement{}, e.explain(refusal)
	}
	return ruling.Decode(position.Size), nil
}

// Close stops any job, whose Run gives ErrClosed, and releases the engine.
// Closing again does nothing.
func (e *Engine) Close() error {
	e.mu.Lock()
	closed := errors.Is(e.gone, ErrClosed)
	e.gone = ErrClosed
	e.mu.Unlock()
	if closed {
		return nil
	}
	return e.backend.Close()
}

func (e *Engine) usable() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.gone
}

// explain puts a backend's error in this package's terms.
func (e *Engine) explain(err error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case err == nil:
		return nil
	case e.gone != nil:
		return e.gone
	case CrashedOrHung(err):
		e.gone = err
		return err
	case errors.As(err, new(*wire.Refusal)):
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return fmt.Errorf("%w: %w", ErrFailed, err)
}
