//go:build !gke_program

package shim

// #include "shim.h"
import "C"

import (
	"os"
	"runtime"
	"sort"
	"sync"
	"sync/atomic"
	"unsafe"
)

var crashLog struct {
	sync.Mutex
	file *os.File
}

// logCrashes is for what nothing can catch, such as a panic in a goroutine of the
// engine's own or a fault in C. A GUI has no standard error to show it on. All that
// Go's runtime prints goes to the newest log too, since debug.SetCrashOutput would
// leave out the line that names a fatal error.
func logCrashes(log *os.File) {
	file, err := os.OpenFile(log.Name(), os.O_WRONLY|os.O_APPEND, 0) // outlasts the instance
	if err != nil {
		return
	}
	crashLog.Lock()
	defer crashLog.Unlock()
	atomic.StoreUintptr((*uintptr)(unsafe.Pointer(&C.shim_crash_log)), file.Fd())
	if crashLog.file == nil {
		start, end := goCode()
		C.shim_watch_faults(C.uintptr_t(start), C.uintptr_t(end))
		copyRuntimeOutput()
	} else {
		_ = crashLog.file.Close()
	}
	crashLog.file = file
}

// goCode returns the addresses of this library's Go code, where a fault is only a
// panic.
func goCode() (start, end uintptr) {
	const reach = 1 << 29
	here, _, _, _ := runtime.Caller(0)
	below := sort.Search(int(min(here, reach)), func(n int) bool { return runtime.FuncForPC(here-uintptr(n)) == nil })
	above := sort.Search(reach, func(n int) bool { return runtime.FuncForPC(here+uintptr(n)) == nil })
	return here - uintptr(below) + 1, here + uintptr(above)
}
