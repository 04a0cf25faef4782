package loader

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/gkekit/gkekit/internal/toolchain"
)

func load(path string, file *toolchain.Binary) (uintptr, error) {
	letLibrariesResume()
	// No dialog can come up: a Go program runs with SEM_FAILCRITICALERRORS.
	const search = windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS
	module, err := windows.LoadLibraryEx(path, 0, search)
	switch {
	case err == nil:
		return uintptr(module), nil
	case errors.Is(err, windows.ERROR_MOD_NOT_FOUND):
		missing := slices.DeleteFunc(file.ForeignImports(), func(name string) bool {
			_, err := os.Stat(filepath.Join(filepath.Dir(path), name))
			return err == nil
		})
		if len(missing) == 0 {
			return 0, fmt.Errorf("%w: %s needs %s, and one of them, or a DLL that it needs, cannot be found", ErrDependency, path, some(file.Imports, 10))
		}
		return 0, fmt.Errorf("%w: %s needs %s, which is not beside it", ErrDependency, path, some(missing, 10))
	case errors.Is(err, windows.ERROR_DLL_INIT_FAILED):
		return 0, fmt.Errorf("cannot load %s: it refused to start, as an engine of this kit does before Windows 10", path)
	case errors.Is(err, windows.ERROR_PROC_NOT_FOUND), errors.Is(err, windows.ERROR_BAD_EXE_FORMAT):
		return 0, fmt.Errorf("%w: %s needs %s, and one of them is of another version or architecture", ErrDependency, path, some(file.Imports, 10))
	}
	return 0, fmt.Errorf("cannot load %s: %w", path, err)
}

// Symbol returns the address of an export, or 0.
func (l *Library) Symbol(name string) uintptr {
	address, _ := windows.GetProcAddress(windows.Handle(l.module), name)
	return address
}

// Unload gives the library up. No call may be under way, or follow.
func (l *Library) Unload() error { return windows.FreeLibrary(windows.Handle(l.module)) }

func invoke(function uintptr, args []uintptr) uintptr {
	result, _, _ := syscall.SyscallN(function, args...)
	return result
}
