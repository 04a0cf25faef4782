//go:build !windows && (!linux || !(amd64 || arm64))

package native

import (
	"errors"
	"os"
)

// No library is built for these systems, so gke only lists the checks there.

func callC(uintptr, ...uintptr) {}

func setStdout(*os.File) error { return errors.ErrUnsupported }

func flushC() {}

func memoryInUse() (uint64, error) { return 0, errors.ErrUnsupported }

func handlesInUse() (int, error) { return 0, errors.ErrUnsupported }

func threadCount() int { return 0 }
