package host

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/catalog"
)

// An Option changes how an engine is hosted.
type Option func(*Engine)

// WithGrace sets how long a job may go on after it was stopped, or after its
// time or clock ran out, before the engine counts as hung. The default is ten
// seconds if the engine promises to stop promptly and has done a job, and
// otherwise two minutes. Time for which this process is suspended does not count.
func WithGrace(grace time.Duration) Option { return func(e *Engine) { e.grace = grace } }

// WithoutPinning lets the system place the lent threads.
func WithoutPinning() Option { return func(e *Engine) { e.unpinned = true } }

// WithDir sets the Env.Dir of an engine that New opens.
func WithDir(dir string) Option { return func(e *Engine) { e.dir = dir } }

// WithOptions sets the engine's own options, as Engine.SetOption does.
func WithOptions(values map[string]string) Option {
	var settings []setting
	for _, name := range slices.Sorted(maps.Keys(values)) {
		settings = append(settings, setting{name, values[name]})
	}
	return func(e *Engine) { e.settings = append(e.settings, settings...) }
}

type setting struct{ name, value string }

// SetOption sets an option, from the next job on.
//
// A path is this process's, also for a DLL under Wine. A relative one is looked
// for in the current folder, and then beside the library. An option whose name
// ends in "network" also takes a name that gke networks lists.
func (e *Engine) SetOption(name, value string) error {
	if err := e.usable(); err != nil {
		return err
	}
	if o, _ := e.Info().Option(name); o.Type == gkeabi.TypePath && value != "" && !e.target.HasDrive(value) {
		dirs := []string{".", e.dir}
		if written.MatchString(name) {
			dirs = dirs[:1]
		}
		path := e.locate(value, dirs...)
		if info, err := os.Stat(path); (err != nil || info.IsDir()) && strings.HasSuffix(name, "network") {
			named, err := catalog.Locate(value)
			if err != nil {
				return err
			}
			path = cmp.Or(named, path)
		}
		value = e.target.Path(path)
	}
	if err := e.backend.SetOption(name, value); err != nil {
		return e.explain(err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.settled = false
	return nil
}

// Option returns an option's value.
func (e *Engine) Option(name string) (string, error) {
	if err := e.usable(); err != nil {
		return "", err
	}
	value, err := e.backend.Option(name)
	if o, _ := e.Info().Option(name); o.Type == gkeabi.TypePath && e.target.HasDrive(value) {
		value = e.target.HostPath(value)
	}
	return value, e.explain(err)
}

// locate returns this process's name for a path. A relative one starts in the
// first of the folders that has it, or else in the first.
func (e *Engine) locate(path string, dirs ...string) string {
	if path = e.target.HostPath(path); filepath.IsAbs(path) || filepath.VolumeName(path) != "" || path == "" || os.IsPathSeparator(path[0]) {
		return path
	}
	i := slices.IndexFunc(dirs, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, path))
		return err == nil
	})
	return filepath.Join(dirs[max(i, 0)], path)
}
