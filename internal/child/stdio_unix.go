//go:build !windows

package child

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Stdio is for the runner. It takes the pipes to the parent for itself, and
// leaves the engine an empty standard input, and standard error for output.
func Stdio() (in, out *os.File, err error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	defer null.Close()
	inFD, err1 := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, 3)
	outFD, err2 := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	if err := errors.Join(err1, err2, unix.Dup2(int(null.Fd()), 0), unix.Dup2(2, 1)); err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(inFD), "from the host"), os.NewFile(uintptr(outFD), "to the host"), nil
}
