// Package instance implements the gke ABI over a Descriptor: handles, options
// and the life of a job. It is pure Go, so a library's exports and an engine in
// memory run the very same code.
package instance

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/wire"
)

// A Library is one engine behind the ABI.
type Library struct {
	// Hooks may be set before the first call.
	Hooks Hooks

	descriptor gkeabi.Descriptor
	dir        string
	fault      error // why the descriptor cannot be used

	lastJob atomic.Uint32
	closing sync.WaitGroup

	mu          sync.Mutex
	instances   [wire.MaxHandles]*instance
	generations [wire.MaxHandles]uint32
}

var _ wire.ABI = (*Library)(nil)

// Hooks let the shim do what only a library that owns its Go runtime may.
type Hooks struct {
	// Status hears each change of what gke_poll would say, in order for each
	// slot. The job is 0 before the first one, and both ids after a close.
	Status func(slot int, h wire.Handle, job wire.Job, status wire.Status)
	// Threads hears when a lent thread joins a job or, if negative, leaves it.
	Threads func(change int)
	// Log hears of each log file that is opened.
	Log func(file *os.File)
	// Released hears when the engine of a closed handle has become garbage.
	Released func()
	// Stopping reports whether a gke_stop of the job is on its way.
	Stopping func(slot int, h wire.Handle, job wire.Job) bool
}

// New returns the library of an engine whose files are in dir. With a faulty
// descriptor, it answers EInternal and tells why through Error.
func New(d gkeabi.Descriptor, dir string) *Library {
	d, fault := complete(d)
	return &Library{descriptor: d, dir: dir, fault: fault}
}

// Broken returns a library that only tells why it has no engine.
func Broken(reason string) *Library { return &Library{fault: errors.New(reason)} }

// Wait returns when the engines of all closed handles have been closed.
func (l *Library) Wait() { l.closing.Wait() }

// slot returns the low part of a handle; the high part is a generation.
func slot(h wire.Handle) int { return int(h % wire.MaxHandles) }

// with runs f on the locked instance of an open handle.
func (l *Library) with(h wire.Handle, f func(*instance) wire.Code) wire.Code {
	l.mu.Lock()
	in := l.instances[slot(h)]
	l.mu.Unlock()
	if in == nil || in.handle != h {
		return wire.EHandle
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed {
		return wire.EHandle
	}
	return f(in)
}

// about runs f on the descriptor of an instance, or of the library for 0.
func (l *Library) about(h wire.Handle, f func(gkeabi.Descriptor) wire.Code) wire.Code {
	switch {
	case l.fault != nil:
		return wire.EInternal
	case h == 0:
		return f(l.descriptor)
	}
	return l.with(h, func(in *instance) wire.Code { return f(in.descriptor) })
}

// Version is gke_version.
func (l *Library) Version() wire.Code { return wire.Version }

// Describe is gke_describe.
func (l *Library) Describe(h wire.Handle, info *wire.Info) wire.Code {
	return l.about(h, func(d gkeabi.Descriptor) wire.Code {
		out := wire.Info{
			MinBoard: int32(d.MinSize), MaxBoard: int32(d.MaxSize),
			MaxThreads: int32(d.MaxThreads), OptionCount: int32(len(d.Options)),
		}
		wire.SetText(out.Name[:], wire.CleanText(d.Name))
		wire.SetText(out.Version[:], wire.CleanText(d.Version))
		wire.SetText(out.Author[:], wire.CleanText(d.Author))
		return wire.Fill(info, out)
	})
}

// Supports is gke_supports.
func (l *Library) Supports(h wire.Handle, feature *byte) wire.Code {
	return l.about(h, func(d gkeabi.Descriptor) wire.Code {
		name, code := wire.ReadText(feature)
		if code == wire.OK && slices.Contains(d.Features, gkeabi.Feature(name)) {
			return 1
		}
		return code
	})
}

// Option is gke_option.
func (l *Library) Option(h wire.Handle, index int32, option *wire.Option) wire.Code {
	return l.about(h, func(d gkeabi.Descriptor) wire.Code {
		if index < 0 || int(index) >= len(d.Options) {
			return wire.EIndex
		}
		return wire.Fill(option, wire.EncodeOption(d.Options[index]))
	})
}

// Open is gke_open.
func (l *Library) Open(h *wire.Handle) wire.Code {
	if l.fault != nil {
		return wire.EInternal
	}
	if h == nil {
		return wire.EArgument
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	free := slices.Index(l.instances[:], nil)
	if free < 0 {
		return wire.ELimit
	}
	const generations = 1<<32/wire.MaxHandles - 1
	l.generations[free] = l.generations[free]%generations + 1
	in := newInstance(l, wire.Handle(l.generations[free]*wire.MaxHandles+uint32(free)))
	in.announce()
	l.instances[free] = in
	*h = in.handle
	return wire.OK
}

// Close is gke_close.
func (l *Library) Close(h wire.Handle) wire.Code {
	code := l.with(h, (*instance).close)
	if code == wire.OK {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.instances[slot(h)] = nil
	}
	return code
}

// Error is gke_error.
func (l *Library) Error(h wire.Handle, buffer *byte, capacity int32) wire.Code {
	switch {
	case h != 0:
		return l.with(h, func(in *instance) wire.Code { return wire.FillText(buffer, capacity, in.refusal) })
	case l.fault != nil:
		return wire.FillText(buffer, capacity, wire.CleanText(l.fault.Error()))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.instances[:], nil) {
		return wire.FillText(buffer, capacity, fmt.Sprintf("too many instances are open: the limit is %d", wire.MaxHandles))
	}
	return wire.FillText(buffer, capacity, "")
}

// nextID counts on, past 0.
func nextID(counter *atomic.Uint32) uint32 {
	if id := counter.Add(1); id != 0 {
		return id
	}
	return counter.Add(1)
}
