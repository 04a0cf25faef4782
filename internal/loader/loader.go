// Package loader loads a gke library into this process, without cgo.
package loader

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/wire"
)

// Why a library does not load.
var (
	ErrArchitecture = errors.New("wrong architecture")
	ErrDependency   = errors.New("missing dependency")
	ErrNotEngine    = errors.New("not a gke engine")
)

// A Library is a loaded library.
type Library struct {
	// Invoke makes each call, given the function's place in wire.Functions. The
	// verifier replaces it, to watch the calls.
	Invoke func(function int, args []uintptr) uintptr

	module    uintptr
	functions [fnJudge + 1]uintptr
}

// Check makes sure, from the file alone, that path is a gke library for one of
// the targets. So nothing else ever gets to run its start-up code.
func Check(path string) (*toolchain.Binary, error) {
	file, err := toolchain.Inspect(path)
	switch {
	case err != nil:
		return nil, err
	case !file.IsLibrary:
		return nil, fmt.Errorf("%s is %w: it is a program", path, toolchain.ErrNotLibrary)
	case !file.Target.Loadable():
		return nil, fmt.Errorf("%w: %s is built for %v, which gke does not support", ErrArchitecture, path, file.Target)
	}
	missing := slices.DeleteFunc(slices.Clone(wire.Exports[:]), func(name string) bool {
		return slices.Contains(file.Exports, name)
	})
	if len(missing) == 0 {
		return file, nil
	}
	hint := ""
	if slices.ContainsFunc(file.Exports, func(name string) bool {
		return strings.Contains(name, missing[0]+"@")
	}) {
		hint = "; its names are decorated, so link it with --kill-at or a .def file"
	}
	return nil, fmt.Errorf("%s is %w: it lacks %s; it exports %s%s", path, ErrNotEngine, some(missing, 3), some(file.Exports, 20), hint)
}

// some lists the first few of names.
func some(names []string, few int) string {
	switch {
	case len(names) == 0:
		return "nothing"
	case len(names) > few:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}

var loading sync.Mutex

// Load checks the library at path and loads it.
func Load(path string) (*Library, error) {
	file, err := Check(path)
	if err != nil {
		return nil, err
	}
	if file.Target != toolchain.Native() {
		return nil, fmt.Errorf("%w: %s is built for %v and this process is %v; Spawn runs it in a process of its own",
			ErrArchitecture, path, file.Target, toolchain.Native())
	}
	if path, err = filepath.Abs(path); err != nil { // or the system would search for it
		return nil, err
	}

	loading.Lock()
	defer loading.Unlock()
	defer makeRoomForRuntime()()
	l := new(Library)
	l.Invoke = func(function int, args []uintptr) uintptr { return invoke(l.functions[function], args) }
	if l.module, err = load(path, file); err != nil {
		return nil, err
	}
	for i, name := range wire.Functions {
		if l.functions[i] = l.Symbol(name); l.functions[i] == 0 && i < len(wire.Exports) {
			return nil, errors.Join(fmt.Errorf("%s is %w: %s cannot be found in it", path, ErrNotEngine, name), l.Unload())
		}
	}
	l.Error(0, nil, 0) // returns once the library has started up
	return l, nil
}

// Wait returns when the engines of all closed handles have been released. The
// ABI does not say when that is, so only a library of this kit can tell, and any
// other gets a moment.
func (l *Library) Wait() {
	if wait := l.Symbol("gkekit_wait"); wait != 0 {
		invoke(wait, nil)
	} else {
		time.Sleep(100 * time.Millisecond)
	}
}

// Stacks returns where the engine's goroutines stand, if it is of this kit.
func (l *Library) Stacks() string {
	stacks := l.Symbol("gkekit_stacks")
	if stacks == 0 {
		return ""
	}
	buffer := new([64 << 10]byte)
	invokeWith(stacks, uintptr(unsafe.Pointer(buffer)), uintptr(len(buffer)))
	return wire.Text(buffer[:])
}

//go:uintptrescapes
func invokeWith(function uintptr, args ...uintptr) { invoke(function, args) }
