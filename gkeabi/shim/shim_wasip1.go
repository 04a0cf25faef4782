package shim

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/instance"
	"github.com/gkekit/gkekit/internal/wire"
)

// In WebAssembly the exports are those of gke.h, and a pointer is a place in the
// module's memory. The module has one thread, and runs only during a call. So
// a host that must stay responsive lends goroutines in place of threads, and lets
// them run a slice of time at once. bindings/js/src/library.js is that host.

var (
	unregistered = instance.Broken("no engine is registered: call shim.Register from an init function, since main never runs in a library")
	library      = unregistered
	// version is set by gke build --version.
	version string
)

// A module never gives memory back, so garbage may add a quarter to the heap, where Go would let it double.
func init() { debug.SetGCPercent(25) }

// Register makes d the engine of this library. Call it once, from init.
func Register(d gkeabi.Descriptor) {
	if library != unregistered {
		library = instance.Broken("shim.Register was called twice: a library holds one engine")
		return
	}
	if d.MaxThreads = 1; version != "" {
		d.Version = version
	}
	path := append(os.Args, "")[0]
	if d, err := instance.Configure(d, path); err != nil {
		library = instance.Broken(err.Error())
	} else {
		library = instance.New(d, filepath.Dir(path))
	}
	library.Hooks.Status = func(int, wire.Handle, wire.Job, wire.Status) {} // tells Stacks that no goroutine is the host's
}

// due tells whether the running goroutine's turn is over. Go does not preempt in
// WebAssembly, so gke build adds code that asks this on every goroutine.
//
//go:wasmimport gke due
func due() bool

// returned tells the host that the call with a ticket has ended.
//
//go:wasmimport gke returned
func returned(ticket uint32, code wire.Code)

// run lets the other goroutines run for a slice, and returns whether any is ready to go on.
//
//go:wasmexport gkekit_run
func run() bool {
	const slice = 4 * time.Millisecond
	ready := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	for began := time.Now(); ; {
		runtime.Gosched()
		if metrics.Read(ready); ready[0].Value.Uint64() == 0 {
			return false
		} else if due() || time.Since(began) > slice {
			return true
		}
	}
}

// lend is gke_work that does not wait.
//
//go:wasmexport gkekit_lend
func lend(ticket uint32, h wire.Handle, job wire.Job) {
	go workThen(h, job, func(code wire.Code) { returned(ticket, code) })
}

// workThen calls done even if the engine leaves by runtime.Goexit.
func workThen(h wire.Handle, job wire.Job, done func(wire.Code)) {
	code := wire.OK
	defer func() { done(code) }()
	code = library.Work(h, job)
}

// wait returns its ticket when the engines of all closed handles have been released.
//
//go:wasmexport gkekit_wait
func wait(ticket uint32) {
	go func() {
		library.Wait()
		returned(ticket, wire.OK)
	}()
}

var arguments []uint64

// room returns memory for the arguments of a call. It lasts until the next room.
//
//go:wasmexport gkekit_room
func room(bytes int32) pointer {
	if words := int(bytes)/8 + 1; words > len(arguments) {
		arguments = make([]uint64, words)
	}
	return pointer(&arguments[0])
}

//go:wasmexport gkekit_stacks
func stacks(buffer *byte, capacity int32) wire.Code {
	return wire.FillText(buffer, capacity, wire.CleanText(library.Stacks()))
}

type pointer = unsafe.Pointer

//go:wasmexport gke_version
func revision() wire.Code { return library.Version() }

//go:wasmexport gke_describe
func describe(h wire.Handle, info pointer) wire.Code { return library.Describe(h, (*wire.Info)(info)) }

//go:wasmexport gke_supports
func supports(h wire.Handle, feature *byte) wire.Code { return library.Supports(h, feature) }

//go:wasmexport gke_option
func option(h wire.Handle, index int32, option pointer) wire.Code {
	return library.Option(h, index, (*wire.Option)(option))
}

//go:wasmexport gke_open
func open(h *wire.Handle) wire.Code { return library.Open(h) }

//go:wasmexport gke_close
func closeHandle(h wire.Handle) wire.Code { return library.Close(h) }

//go:wasmexport gke_set_option
func setOption(h wire.Handle, name, value *byte) wire.Code { return library.SetOption(h, name, value) }

//go:wasmexport gke_get_option
func getOption(h wire.Handle, name, buffer *byte, capacity int32) wire.Code {
	return library.GetOption(h, name, buffer, capacity)
}

//go:wasmexport gke_start
func start(h wire.Handle, request, items pointer, count int32, job *wire.Job) wire.Code {
	return library.Start(h, (*wire.Request)(request), (*wire.Move)(items), count, job)
}

//go:wasmexport gke_work
func work(h wire.Handle, job wire.Job) wire.Code {
	done := make(chan wire.Code)
	go workThen(h, job, func(code wire.Code) { done <- code })
	return <-done
}

//go:wasmexport gke_stop
func stop(h wire.Handle, job wire.Job) wire.Code { return library.Stop(h, job) }

//go:wasmexport gke_poll
func poll(h wire.Handle, job wire.Job, status pointer) wire.Code {
	return library.Poll(h, job, (*wire.Status)(status))
}

//go:wasmexport gke_result
func result(h wire.Handle, job wire.Job, result pointer) wire.Code {
	return library.Result(h, job, (*wire.Result)(result))
}

//go:wasmexport gke_result_move
func resultMove(h wire.Handle, serial uint32, index int32, candidate, variation pointer, capacity int32) wire.Code {
	return library.ResultMove(h, serial, index, (*wire.Candidate)(candidate), (*wire.Move)(variation), capacity)
}

//go:wasmexport gke_result_map
func resultMap(h wire.Handle, serial uint32, which int32, entries pointer, capacity int32) wire.Code {
	return library.ResultMap(h, serial, which, entries, capacity)
}

//go:wasmexport gke_result_label
func resultLabel(h wire.Handle, serial uint32, index int32, label pointer) wire.Code {
	return library.ResultLabel(h, serial, index, (*wire.Label)(label))
}

//go:wasmexport gke_result_text
func resultText(h wire.Handle, serial uint32, buffer *byte, capacity int32) wire.Code {
	return library.ResultText(h, serial, buffer, capacity)
}

//go:wasmexport gke_error
func lastError(h wire.Handle, buffer *byte, capacity int32) wire.Code {
	return library.Error(h, buffer, capacity)
}

//go:wasmexport gke_judge
func judge(request, items pointer, count int32, judgement pointer, points *int32, capacity int32) wire.Code {
	return library.Judge((*wire.Request)(request), (*wire.Move)(items), count, (*wire.Judgement)(judgement), points, capacity)
}
