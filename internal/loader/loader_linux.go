//go:build (amd64 || arm64) && !gke_program

package loader

import (
	"fmt"
	"strings"

	"github.com/ebitengine/purego"

	"github.com/gkekit/gkekit/internal/toolchain"
)

func load(path string, _ *toolchain.Binary) (uintptr, error) {
	module, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err == nil {
		return module, nil
	}
	if name, _, ok := strings.Cut(err.Error(), ": cannot open shared object file"); ok && name != path {
		return 0, fmt.Errorf("%w: %s needs %s, which cannot be found", ErrDependency, path, name)
	}
	if strings.Contains(err.Error(), "undefined symbol") || strings.Contains(err.Error(), "not found (required by") {
		return 0, fmt.Errorf("%w: %w", ErrDependency, err)
	}
	return 0, fmt.Errorf("cannot load %s: %w", path, err)
}

// Symbol returns the address of an export, or 0.
func (l *Library) Symbol(name string) uintptr {
	address, _ := purego.Dlsym(l.module, name)
	return address
}

// Unload gives the library up. No call may be under way, or follow.
func (l *Library) Unload() error { return purego.Dlclose(l.module) }

func invoke(function uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(function, args...)
	return result
}

// On Linux each Go runtime has thread-local storage of its own.
func makeRoomForRuntime() (done func()) { return func() {} }
