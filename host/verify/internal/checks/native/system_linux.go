//go:build amd64 || arm64

package native

import (
	"fmt"
	"os"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

//go:uintptrescapes
func callC(function uintptr, args ...uintptr) { purego.SyscallN(function, args...) }

func setStdout(file *os.File) error { return unix.Dup3(int(file.Fd()), 1, 0) }

// flushC empties the C library's output buffers.
func flushC() {
	if fflush, err := purego.Dlsym(purego.RTLD_DEFAULT, "fflush"); err == nil {
		callC(fflush, 0)
	}
}

func memoryInUse() (uint64, error) {
	text, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var mapped, resident, shared uint64
	_, err = fmt.Sscan(string(text), &mapped, &resident, &shared)
	return (resident - shared) * uint64(os.Getpagesize()), err
}

func handlesInUse() (int, error) {
	files, err := os.ReadDir("/proc/self/fd")
	return len(files), err
}

func threadCount() int {
	threads, _ := os.ReadDir("/proc/self/task")
	return len(threads)
}
