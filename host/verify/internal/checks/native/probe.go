package native

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/gkekit/gkekit/host/verify/internal/checks"
	"github.com/gkekit/gkekit/internal/wire"
)

// How deep the stack is painted before a call, and with what.
//
//nolint:unused // the assembly uses them
const (
	paintedBytes = 256 << 10
	paint        = 0x5ca1ab1e
)

// A frame is a call for the probe to make, and what it saw.
type frame struct {
	function uintptr
	args     [6]uintptr
	mode     floatMode // before the call, and then after it
	result   uintptr
	popped   uintptr // bytes of arguments that the function took off the stack
	depth    uintptr // bytes of stack that it wrote to
}

// probeAddress is that of a C function in assembly, which takes a *frame.
var probeAddress uintptr

// A sighting is a call as the probe saw it.
type sighting struct {
	name          string
	args          int
	mode          floatMode
	popped, depth int
}

// probed makes a tour of the library with every call going through the probe.
func (p *process) probed(t *checks.T, mode floatMode) []sighting {
	var mu sync.Mutex
	var sightings []sighting
	watched := *p.library
	watched.Invoke = func(function int, args []uintptr) uintptr {
		name := wire.Functions[function]
		f := &frame{function: p.library.Symbol(name), mode: mode}
		copy(f.args[:], args)
		callC(probeAddress, uintptr(unsafe.Pointer(f)))
		mu.Lock()
		defer mu.Unlock()
		sightings = append(sightings, sighting{name, len(args), f.mode.withoutStatus(), int(f.popped), int(f.depth)})
		return f.result
	}
	t.ABI = &watched // Serve puts the plain one back
	t.Tour()
	return sightings
}

func (p *process) stackChecks() []checks.Check {
	return []checks.Check{{
		Name:        "file/stack-balance",
		Description: "on 32-bit Windows, every function takes its arguments off the stack",
		Advice:      "Declare each export with GKE_CALL (__stdcall), and with the arguments of gke.h.",
		Run: func(t *checks.T) {
			if runtime.GOARCH != "386" {
				t.Skipf("the library is not for 32-bit Windows")
			}
			for _, s := range p.probed(t, usualMode) {
				if s.popped != 4*s.args {
					t.Failf("%s: expected it to take %d bytes off the stack, got %d", s.name, 4*s.args, s.popped)
				}
			}
		},
	}}
}
