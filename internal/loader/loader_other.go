//go:build !windows && (!linux || !(amd64 || arm64) || gke_program)

package loader

import (
	"errors"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// No library is built for these systems. An engine's own program loads none
// either, and without a loader it needs no C library.

func load(string, *toolchain.Binary) (uintptr, error) { return 0, errors.ErrUnsupported }

// Symbol finds nothing here.
func (l *Library) Symbol(string) uintptr { return 0 }

// Unload has nothing to do here.
func (l *Library) Unload() error { return nil }

func invoke(uintptr, []uintptr) uintptr { return 0 }

func makeRoomForRuntime() (done func()) { return func() {} }
