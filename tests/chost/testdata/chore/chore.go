// Package chore is Go code that runs into the hazards of a foreign process. The
// probe engine and the plain cgo library both run it, so they differ only in
// the shim.
package chore

/*
#include <stdint.h>

static void call(uintptr_t fn) { ((void (*)(void))fn)(); }
static int32_t *words(uintptr_t address) { return (int32_t *)address; }

static int deep(void) {
	volatile char frame[256 << 10];
	for (int i = sizeof frame - 1; i >= 0; i -= 1024) frame[i] = 1;
	return frame[1023];
}
*/
import "C"

import (
	"math"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"unsafe"
)

// Do does what the text names: a verb, and for some an argument.
func Do(text string) {
	verb, argument, _ := strings.Cut(text, " ")
	address, _ := strconv.ParseUint(argument, 10, 64)
	switch verb {
	case "divide":
		divide()
		onOwnThread(divide)
	case "fault":
		fault()
	case "panic":
		panic("as asked")
	case "goexit":
		runtime.LockOSThread()
		runtime.Goexit()
	case "spin":
		spin((*[2]int32)(unsafe.Pointer(C.words(C.uintptr_t(address)))))
	case "collect":
		runtime.GC()
	case "deep":
		C.deep()
	case "call":
		C.call(C.uintptr_t(address))
	case "shell":
		if err := exec.Command("sh", "-c", argument).Run(); err != nil {
			panic(err)
		}
	case "freeze-runtime":
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		fallthrough
	case "freeze":
		freeze((*[2]int32)(unsafe.Pointer(C.words(C.uintptr_t(address)))))
	}
}

func init() {
	debug.SetGCPercent(-1)               // a collection would wait for the frozen threads
	runtime.GOMAXPROCS(runtime.NumCPU()) // whatever a container's quota
}

var (
	zero    float64
	nowhere *int
)

func divide() {
	if !math.IsInf(1/zero, 1) || !math.IsNaN(zero/zero) {
		panic("division by zero went wrong")
	}
}

// onOwnThread runs fn on a thread that Go made: the host's is locked to the
// goroutine that it called.
func onOwnThread(fn func()) {
	done := make(chan struct{})
	go func() {
		fn()
		close(done)
	}()
	<-done
}

func fault() {
	defer func() {
		if recover() == nil {
			panic("a nil pointer did not panic")
		}
	}()
	*nowhere = 1
}

// spin is like freeze, but goes through small stacks and the scheduler.
func spin(flags *[2]int32) {
	atomic.AddInt32(&flags[0], 1)
	for atomic.LoadInt32(&flags[1]) == 0 {
		onOwnThread(func() {})
	}
}

// freeze counts itself in flags[0], and keeps its P until flags[1] is set: the
// runtime cannot preempt a nosplit function.
//
//go:nosplit
//go:noinline
func freeze(flags *[2]int32) {
	atomic.AddInt32(&flags[0], 1)
	for atomic.LoadInt32(&flags[1]) == 0 {
	}
}
