//go:build !gke_program

package shim

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#cgo LDFLAGS: -Wl,--wrap=x_cgo_sys_thread_create
#cgo linux LDFLAGS: -ldl -Wl,--wrap=_cgo_sys_thread_start
#cgo windows,386 LDFLAGS: -Wl,--wrap=DllMain@12
#cgo windows,amd64 LDFLAGS: -Wl,--wrap=DllMain
#include "shim.h"
*/
import "C"

import (
	"path/filepath"
	"sync/atomic"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	_ "github.com/gkekit/gkekit/include" // for its header
	"github.com/gkekit/gkekit/internal/instance"
	"github.com/gkekit/gkekit/internal/wire"
)

var (
	library      atomic.Pointer[instance.Library]
	unregistered = instance.Broken("no engine is registered: call shim.Register from an init function, since main never runs in a library")
	// version is set by gke build --version.
	version string
)

func init() {
	library.Store(unregistered)
	C.shim_started()
}

// Register makes d the engine of this library. Call it once, from init.
func Register(d gkeabi.Descriptor) {
	if version != "" {
		d.Version = version
	}
	path := C.GoString(C.shim_path())
	d, err := instance.Configure(d, path)
	l := instance.New(d, filepath.Dir(path))
	if err != nil {
		l = instance.Broken(err.Error())
	}
	l.Hooks = instance.Hooks{Status: storeStatus, Threads: countThreads, Log: logCrashes, Released: releaseMemory, Stopping: stopping}
	if !library.CompareAndSwap(unregistered, l) {
		library.Store(instance.Broken("shim.Register was called twice: a library holds one engine"))
	}
}

func storeStatus(slot int, h wire.Handle, job wire.Job, status wire.Status) {
	C.shim_store_status(C.int(slot), C.GkeHandle(h), C.GkeJob(job), (*C.GkeStatus)(unsafe.Pointer(&status)))
}

func stopping(slot int, h wire.Handle, job wire.Job) bool {
	return atomic.LoadUint64((*uint64)(&C.shim_stops[slot])) == uint64(h)<<32|uint64(job)
}
