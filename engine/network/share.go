package network

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/network/internal/kernel"
)

// A workspace is the memory of one thread, whichever evaluator it works for.
type workspace struct {
	*kernel.Workspace
	rows   [2][]float32 // each for kernel.Chunk points
	scores []float32    // for queryRows
}

func (w *workspace) reserve(n *Network) error {
	if w.Workspace != nil {
		return nil
	}
	size := kernel.Chunk * n.widest
	floats, err := allocate[float32](2*size + queryRows*kernel.Pad(board.MaxArea))
	if err != nil {
		return err
	}
	pairs, err := allocate[kernel.Pair](size / 2)
	if err == nil {
		*w = workspace{kernel.NewWorkspace(pairs), [2][]float32{floats[:size], floats[size : 2*size]}, floats[2*size:]}
	}
	return err
}

// A task does piece i of a step of e, whose operands are in e.step. Pieces write
// to different places, so an answer is the same whichever threads do them.
type task func(e *Evaluator, w *workspace, i int)

// A pile has the pieces of the running step. Steps take microseconds, which is
// less than waking a thread does, so threads wait for them by spinning.
type pile struct {
	_          [128]byte    // keeps these in cache lines of their own
	open       atomic.Int32 // the first free piece, and in the high half the end
	unfinished atomic.Int32
	task       task
	_          [128]byte
	wanted     atomic.Int32 // helpers, and 0 between batches
	helpers    atomic.Int32
	_          [128]byte
}

func (p *pile) hasPieces() bool {
	open := p.open.Load()
	return open&0xffff != open>>16
}

// patience is how long a thread spins for another, which may have lost its CPU.
const patience = 300 * time.Microsecond

// share returns when the pieces from 0 to n are done.
func (e *Evaluator) share(n int, t task) {
	p := &e.pile
	if p.helpers.Load() == 0 {
		for i := range n {
			t(e, &e.own, i)
		}
		return
	}
	p.task = t
	p.unfinished.Store(int32(n))
	p.open.Store(int32(n) << 16)
	e.work(&e.own, true)
	for !spin(func() bool { return p.unfinished.Load() == 0 }) {
		time.Sleep(patience / 3)
	}
}

// work does pieces until none is free, and says whether it did any. The owner
// takes them from the start and helpers from the end, so that rows tend to stay
// in one core's cache.
func (e *Evaluator) work(w *workspace, owner bool) bool {
	p, done := &e.pile, int32(0)
	defer func() { // also after a panic, or the owner would wait for ever
		if done > 0 {
			p.unfinished.Add(-done)
		}
	}()
	for {
		open := p.open.Load()
		first, end := open&0xffff, open>>16
		if first == end {
			return done > 0
		}
		piece, rest := end-1, open-1<<16
		if owner {
			piece, rest = first, open+1
		}
		if p.open.CompareAndSwap(open, rest) {
			done++
			p.task(e, w, int(piece))
		}
	}
}

// spin waits for a condition, and reports whether that came within its patience.
func spin(until func() bool) bool {
	var began time.Time
	for {
		for range 1 << 14 {
			if until() {
				return true
			}
		}
		if began.IsZero() {
			began = time.Now()
		} else if time.Since(began) > patience {
			return false
		}
		runtime.Gosched()
	}
}

// helpersFor returns how many more threads are worth their waiting, for so many points.
func (n *Network) helpersFor(points int) int32 {
	const workForEach, most = 1 << 20, 15
	return int32(min(int64(points)*int64(n.widest*n.widest)/workForEach, most))
}

// Help works on the batch that another thread is evaluating with other, until
// that is done. It returns false if there was nothing for it to do.
func (e *Evaluator) Help(other engine.Evaluator) (helped bool) {
	owner, ok := other.(*Evaluator)
	if !ok || owner.network != e.network {
		return false
	}
	p := &owner.pile
	if p.helpers.Load() >= p.wanted.Load() || e.own.reserve(e.network) != nil {
		return false
	}
	defer p.helpers.Add(-1)
	if p.helpers.Add(1) > p.wanted.Load() {
		return false
	}
	for p.wanted.Load() > 0 {
		if !spin(func() bool { return p.hasPieces() || p.wanted.Load() == 0 }) {
			// The owner may be waiting for this very CPU. The more often that seems
			// so, the longer it gets it.
			time.Sleep(e.rest)
			e.rest = min(2*e.rest+patience, 16*patience)
			return helped
		}
		helped = owner.work(&e.own, false) || helped
	}
	e.rest /= 4
	return helped
}
