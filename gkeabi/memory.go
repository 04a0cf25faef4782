package gkeabi

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
	"unsafe"
)

// ErrNoMemory is wrapped by the error of Allocate.
var ErrNoMemory = error(FailureMemory)

// Allocate is make([]T, n) within the memory budget, which all instances of a
// library share. Where make would end the host's process, it returns an error.
// Use it for all that is large, such as weights and the blocks of a tree.
// Nothing needs to be given back: what is garbage counts as free.
//
// Before it refuses, it collects garbage, which may take a second. Code that can
// do without, such as a growing tree, should ask MemoryLeft first.
func Allocate[T any](n int) ([]T, error) {
	var element T
	size := int64(max(unsafe.Sizeof(element), 1))
	budget.Lock() // until the memory is taken, so that no two count on the same room
	defer budget.Unlock()
	if err := budget.take(min(int64(n), math.MaxInt64/size) * size); err != nil {
		return nil, err
	}
	return make([]T, n), nil
}

// MemoryLeft returns how many more bytes the library may take. That follows the
// address space and the memory that the process really has left, less a share
// for the host, so it changes as the host and other instances allocate.
func MemoryLeft() int64 {
	budget.Lock()
	defer budget.Unlock()
	budget.refresh(0)
	return max(budget.left, 0)
}

const (
	mib = 1 << 20
	// slack is for stacks, reports and garbage, which nobody asks for.
	slack = 12 * mib
	// A request up to smallBlock fits wherever the heap has room.
	smallBlock = 4 * mib
	unlimited  = math.MaxInt64 / 4
)

// A supply is what the system can still give this process, in bytes.
type supply struct {
	addresses int64 // that Go's heap could use
	block     int64 // the longest run of those
	memory    int64
}

// A ledger remembers the last measurement, since each takes system calls.
type ledger struct {
	sync.Mutex
	measured    time.Time
	left, block int64
	credit      int64 // what may be taken before measuring again
	limit       int64 // as last given to the collector
}

var budget = ledger{limit: math.MaxInt64}

func (l *ledger) take(bytes int64) error {
	l.refresh(bytes)
	if !l.fits(bytes) {
		runtime.GC()
		l.measure()
	}
	if !l.fits(bytes) {
		return fmt.Errorf("%w: the engine needs %d MiB more, and this process has room for %d",
			ErrNoMemory, max((bytes-1)/mib+1, 1), max(min(l.left, l.block), 0)/mib)
	}
	l.left -= bytes
	l.credit -= bytes
	return nil
}

// fits lets a request for nothing, which asks whether a job can run, use some slack.
func (l *ledger) fits(bytes int64) bool {
	return bytes <= min(l.left, l.block) || bytes == 0 && l.left > -slack/2
}

func (l *ledger) refresh(bytes int64) {
	if bytes > l.credit || time.Since(l.measured) > time.Second {
		l.measure()
	}
}

func (l *ledger) measure() {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	mapped := int64(samples[0].Value.Uint64())
	resident := mapped - int64(samples[1].Value.Uint64())
	used := resident - int64(samples[2].Value.Uint64())

	s := systemSupply()
	ceiling := min(share(mapped, s.addresses), share(resident, s.memory))
	l.measured, l.left, l.block = time.Now(), ceiling-used-slack, max(s.block, smallBlock)
	l.credit = min(l.left/8, 16*mib)

	// Left alone, the collector lets garbage double the heap. A limit that the
	// program has set itself stays.
	if debug.SetMemoryLimit(-1) == l.limit {
		l.limit = max(ceiling, used+slack) - slack/2
		debug.SetMemoryLimit(l.limit)
	}
}

// share returns how much of a resource Go may hold. The host keeps a quarter,
// from 16 MiB to 1 GiB.
func share(held, free int64) int64 {
	hosts := min(max((held+free)/4, 16*mib), 1024*mib)
	return held + max(free-hosts, 0)
}
