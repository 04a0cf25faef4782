//go:build !gke_program

package shim

// #include "shim.h"
import "C"

import (
	"syscall"
	"unsafe"
)

// The runtime promises to keep this hook, which others use too.
//
//go:linkname overrideWrite runtime.overrideWrite
var overrideWrite func(fd uintptr, p unsafe.Pointer, n int32) int32

var crashFD = (*uintptr)(unsafe.Pointer(&C.shim_crash_log))

func copyRuntimeOutput() { overrideWrite = writeTwice }

// writeTwice may run in a signal handler, or with no stack left to grow.
//
//go:nosplit
//go:norace
func writeTwice(fd uintptr, p unsafe.Pointer, n int32) int32 {
	if fd == 2 {
		_, _, _ = syscall.RawSyscall(syscall.SYS_WRITE, *crashFD, uintptr(p), uintptr(n))
	}
	written, _, errno := syscall.RawSyscall(syscall.SYS_WRITE, fd, uintptr(p), uintptr(n))
	if errno != 0 {
		return -int32(errno)
	}
	return int32(written)
}
