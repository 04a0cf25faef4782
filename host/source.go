package host

import (
	"context"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/internal/registry"
)

// A Source opens copies of one engine, each with the same options. Get one from
// Find or Linked. It never changes, so goroutines may share it.
type Source struct {
	path, command string
	open          func(context.Context, []Option) (*Engine, error)
	options       []Option
}

// Find returns the source of an engine as gke takes it: a library's path, a name
// that gke engines lists, or "gtp:" and a program's command line. A library runs
// as with Spawn. One of the kit's own engines that is missing is built first.
//
// The options come after those that a name brings.
func Find(ctx context.Context, engine string, options ...Option) (Source, error) {
	entry, err := registry.Find(ctx, engine)
	if err != nil {
		return Source{}, err
	}
	var s Source
	if command, ok := strings.CutPrefix(entry.Engine, registry.GTPPrefix); ok {
		s.command = strings.TrimSpace(command)
		s.open = func(_ context.Context, options []Option) (*Engine, error) {
			return New(gtpengine.Descriptor(), append([]Option{asProgram(s.command)}, options...)...)
		}
	} else {
		s.path = entry.Engine
		s.open = func(ctx context.Context, options []Option) (*Engine, error) {
			return SpawnContext(ctx, entry.Engine, options...)
		}
	}
	return s.With(WithOptions(entry.Options)).With(options...), nil
}

// asProgram sets up gtpengine for a command line.
func asProgram(command string) Option {
	return func(e *Engine) {
		e.program = true
		e.settings = append(e.settings, setting{gtpengine.CommandOption, command})
	}
}

// Linked returns the source of an engine that is linked into this program. It
// runs as with New.
func Linked(descriptor gkeabi.Descriptor, options ...Option) Source {
	open := func(_ context.Context, options []Option) (*Engine, error) { return New(descriptor, options...) }
	return Source{open: open, options: options}
}

// With returns the same source with more options.
func (s Source) With(options ...Option) Source {
	s.options = slices.Concat(s.options, options)
	return s
}

// Open starts a copy of the engine. It runs none of the engine's code.
func (s Source) Open(ctx context.Context) (*Engine, error) { return s.open(ctx, s.options) }

// Path returns the library's file, or "" if there is none.
func (s Source) Path() string { return s.path }

// Command returns a GTP program's command line, or "" for any other engine.
func (s Source) Command() string { return s.command }

// Options returns the values that a name and WithOptions have given.
func (s Source) Options() map[string]string {
	var e Engine
	for _, option := range s.options {
		option(&e)
	}
	values := map[string]string{}
	for _, o := range e.settings {
		values[o.name] = o.value
	}
	return values
}

// Identity returns that of a copy which it opens for a moment.
func (s Source) Identity(ctx context.Context) (Identity, error) {
	e, err := s.Open(ctx)
	if err != nil {
		return Identity{}, err
	}
	defer e.Close()
	return e.identity()
}
