package instance

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/wire"
)

// An instance is the state behind a handle. Its mutex guards its jobs too, and
// is never held while engine code runs.
type instance struct {
	library   *Library
	handle    wire.Handle
	serial    atomic.Uint32
	lifecycle lifecycle // belongs to the first thread of the current job

	mu         sync.Mutex
	descriptor gkeabi.Descriptor
	options    gkeabi.Options
	epoch      int // counts changes to options that need a new engine
	job        *job
	latched    *wire.Report
	refusal    string
	closed     bool
}

func newInstance(l *Library, h wire.Handle) *instance {
	return &instance{library: l, handle: h, descriptor: l.descriptor, options: gkeabi.Defaults(l.descriptor.Options)}
}

// announce tells the shim what gke_poll should say from now on.
func (in *instance) announce() {
	hook := in.library.Hooks.Status
	switch {
	case hook == nil || in.closed:
	case in.job == nil:
		hook(slot(in.handle), in.handle, 0, wire.Status{})
	default:
		hook(slot(in.handle), in.handle, in.job.id, in.job.head().Brief())
	}
}

func (in *instance) close() wire.Code {
	in.closed = true
	if hook := in.library.Hooks.Status; hook != nil {
		hook(slot(in.handle), 0, 0, wire.Status{})
	}
	if last := in.job; last != nil {
		last.stop()
		in.library.closing.Go(func() { // Close is engine code, which may not run in this call
			if hook := in.library.Hooks.Released; hook != nil {
				defer hook()
			}
			last.await()
			in.lifecycle.close()
		})
	}
	return wire.OK
}

// answer records the outcome of set_option or start for gke_error.
func (in *instance) answer(refusal *wire.Refusal) wire.Code {
	if refusal == nil {
		in.refusal = ""
		return wire.OK
	}
	in.refusal = refusal.Reason
	return refusal.Code
}

// learn is Env.Describe, for the engine made in the given epoch.
func (in *instance) learn(epoch int, d gkeabi.Descriptor) error {
	registered := in.library.descriptor
	d.Options, d.New, d.Admit = registered.Options, registered.New, registered.Admit
	if d.Name == "" {
		d.Name = registered.Name
	}
	d, err := complete(d)
	in.mu.Lock()
	defer in.mu.Unlock()
	if err == nil && epoch == in.epoch {
		in.descriptor = d
	}
	return err
}

// SetOption is gke_set_option.
func (l *Library) SetOption(h wire.Handle, name, value *byte) wire.Code {
	return l.with(h, func(in *instance) wire.Code { return in.answer(in.setOption(name, value)) })
}

func (in *instance) setOption(name, value *byte) *wire.Refusal {
	option, refusal := in.option(name)
	if refusal != nil {
		return refusal
	}
	text, refusal := readText("the value of option "+option.Name, value)
	if refusal != nil {
		return refusal
	}
	text, err := option.Parse(text)
	if err != nil {
		return wire.Refuse(wire.EValue, "%v", err)
	}
	if option.Restart && text != in.options[option.Name] {
		in.epoch++
		in.descriptor = in.library.descriptor
	}
	in.options[option.Name] = text
	return nil
}

// GetOption is gke_get_option.
func (l *Library) GetOption(h wire.Handle, name, buffer *byte, capacity int32) wire.Code {
	return l.with(h, func(in *instance) wire.Code {
		option, refusal := in.option(name)
		if refusal != nil {
			return refusal.Code
		}
		return wire.FillText(buffer, capacity, in.options[option.Name])
	})
}

func (in *instance) option(name *byte) (gkeabi.Option, *wire.Refusal) {
	text, refusal := readText("the option's name", name)
	option, found := findOption(in.descriptor.Options, text)
	if found || refusal != nil {
		return option, refusal
	}
	return option, noSuchOption(in.descriptor, text)
}

func noSuchOption(d gkeabi.Descriptor, name string) *wire.Refusal {
	var names []string
	for _, o := range d.Options {
		names = append(names, o.Name)
	}
	return wire.Refuse(wire.EOption, "%s has no option %.70q; it has %s", d.Name, name, strings.Join(names, ", "))
}

func readText(what string, first *byte) (string, *wire.Refusal) {
	text, code := wire.ReadText(first)
	switch {
	case first == nil:
		return "", wire.Refuse(code, "%s is a null pointer", what)
	case code == wire.ELimit:
		return "", wire.Refuse(code, "%s is longer than %d bytes", what, wire.MaxText)
	case code < 0:
		return "", wire.Refuse(code, "%s is not UTF-8", what)
	}
	return text, nil
}
