//go:build cgo && !gke_program

package shim

import (
	"iter"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

var lent struct {
	sync.Mutex
	threads int
}

// countThreads keeps Go's limit on running threads above those that work on
// jobs. With none to spare, gke_stop and deadlines would wait some 10 ms for a
// time slice. Go makes a thread of its own for each that it may run, and keeps
// it, so threads far beyond the CPUs take turns instead.
func countThreads(change int) {
	const spare, beyondCPUs = 2, 6
	lent.Lock()
	defer lent.Unlock()
	lent.threads += change
	cpus := runtime.NumCPU()
	if want := min(max(lent.threads, cpus), cpus+beyondCPUs) + spare; want > runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(want)
	}
}

// outliveGoexit runs fn on this thread, and returns even if fn ends in
// runtime.Goexit, which on a thread of the host's would end the process. A
// coroutine keeps the thread, and one that exits is left parked on its way out.
func outliveGoexit(fn func()) {
	relock()
	defer runtime.UnlockOSThread()
	next, _ := iter.Pull(func(park func(struct{}) bool) {
		returned := false
		defer func() {
			relock()
			if value := recover(); value != nil {
				panic(value)
			} else if !returned {
				park(struct{}{})
			}
		}()
		fn()
		returned = true
	})
	next()
}

// relock locks the thread exactly once. Go demands the same count on both sides
// of a coroutine, and an engine may have locked or unlocked it.
func relock() {
	for range 1 << 10 {
		runtime.UnlockOSThread()
	}
	runtime.LockOSThread()
}

var releasing struct {
	sync.Mutex
	due bool
}

// releaseMemory gives the system back what closed engines held. An idle Go would
// take minutes over that. One collection serves all closes of a second.
func releaseMemory() {
	const worthwhile = 16 << 20
	releasing.Lock()
	defer releasing.Unlock()
	if releasing.due {
		return
	}
	releasing.due = true
	time.AfterFunc(time.Second, func() {
		releasing.Lock()
		releasing.due = false
		releasing.Unlock()
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
		if metrics.Read(heap); heap[0].Value.Uint64()+heap[1].Value.Uint64() > worthwhile {
			debug.FreeOSMemory()
		}
	})
}
