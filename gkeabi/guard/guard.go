//go:build cgo && (linux || windows)

// Package guard runs C code that was written to be a program of its own inside
// somebody else's process. The code gets a large stack, whatever the calling
// thread has, and its abort, exit or failed assert becomes an error.
//
// Importing the package is all the set-up there is. It covers the C code that
// is linked into the same library, static archives included, but not other
// shared libraries. It does not catch a wild pointer or a stack overflow.
//
// A C++ exception that leaves the function becomes an error too. That takes the
// build tag gke_cxx, which gke build sets for an engine with C++; give it to go
// test and go build yourself.
package guard

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#cgo LDFLAGS: -Wl,--wrap=abort -Wl,--wrap=exit -Wl,--wrap=_exit -Wl,--wrap=_Exit
#cgo gke_cxx CFLAGS: -DGKE_CXX
#cgo CXXFLAGS: -Wall -Wextra -Werror
#cgo linux CXXFLAGS: -fvisibility=hidden
#cgo windows CFLAGS: -Wno-array-bounds
#cgo windows LDFLAGS: -static-libgcc
#cgo linux CFLAGS: -fvisibility=hidden
#cgo linux LDFLAGS: -Wl,--wrap=__assert_fail
#include "call.h"
*/
import "C"

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
)

// StackSize is the size in bytes of the stack that Call provides, which is
// what a program's main thread has on Linux.
const StackSize = 8 << 20

// ErrAborted is wrapped by the error of a call that the C code ended with
// abort, exit, a failed assert, an exception or gke_guard_fail.
var ErrAborted = errors.New("aborted")

// Call runs the C function `void function(void *argument)` on the calling
// thread, but on a stack of its own:
//
//	err := guard.Call(ctx, C.think, unsafe.Pointer(&question))
//
// The function must not be static, and must not call back into Go. If it calls
// gke_guard_poll after ctx has ended, Call returns the context's error.
//
// After any error the C code was cut off where it stood: its globals may be
// half updated, and what it had allocated is not freed.
func Call(ctx context.Context, function, argument unsafe.Pointer) error {
	call := new(C.guard_call)
	stop := func() { atomic.StoreInt32((*int32)(&call.stop), 1) }
	if ctx.Err() != nil {
		stop() // AfterFunc would take a moment
	}
	defer context.AfterFunc(ctx, stop)()

	C.gke_guard_run(call, function, argument, StackSize)
	switch call.outcome {
	case C.GUARD_RETURNED:
		return nil
	case C.GUARD_STOPPED:
		return ctx.Err()
	case C.GUARD_FAILED:
		return gkeabi.FailureBug.Wrap(fmt.Errorf("%w: %s", ErrAborted, strings.ToValidUTF8(C.GoString(&call.message[0]), "?")))
	}
	return gkeabi.FailureMemory.Wrap(errors.New("no memory for the engine's stack"))
}
