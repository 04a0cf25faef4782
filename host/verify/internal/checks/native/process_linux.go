//go:build amd64 || arm64

package native

import (
	"runtime"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/gkekit/gkekit/host/verify/internal/checks"
	"github.com/gkekit/gkekit/internal/wire"
)

// The addresses of two C functions in assembly, and what the first one notes.
var noteStackAddress, forkAddress, handlerStack uintptr

// hostsSignal is SIGRTMIN, which .NET uses and Go leaves alone.
const hostsSignal = 34

func libc(name string) uintptr {
	address, _ := purego.Dlsym(purego.RTLD_DEFAULT, name) // all that we ask for are there
	return address
}

// handleSignal gives the runner a handler without SA_ONSTACK, as a host may have.
func handleSignal() { callC(libc("signal"), hostsSignal, noteStackAddress) }

func (p *process) signalStack(t *checks.T) {
	t.Tour()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	t.Step("raising a signal of the host's")
	handlerStack = 0
	callC(libc("raise"), hostsSignal)
	alternate := new(struct{ start, _, size uintptr })
	callC(libc("sigaltstack"), 0, uintptr(unsafe.Pointer(alternate)))
	if handlerStack == 0 {
		t.Failf("expected the host's handler to run, and it did not")
	} else if handlerStack-alternate.start < alternate.size {
		t.Failf("expected the host's handler to run on the thread's own stack, got the alternate stack")
	}
}

// A forkedJob is what the child of a fork does.
type forkedJob struct {
	fork, open, start, work uintptr
	request                 wire.Request
	handle, job             uint32 //nolint:unused // the assembly uses them
	child                   int32
}

func (p *process) fork(t *checks.T) {
	j := &forkedJob{
		fork: libc("fork"), open: p.library.Symbol("gke_open"), start: p.library.Symbol("gke_start"), work: p.library.Symbol("gke_work"),
		request: t.WideRequest(),
	}
	t.Tour()
	t.Step("a job in the child of a fork")
	if callC(forkAddress, uintptr(unsafe.Pointer(j))); j.child < 0 {
		t.Skipf("this process cannot fork")
	}
	var status unix.WaitStatus
	for began := time.Now(); time.Since(began) < t.Limit/3; time.Sleep(5 * time.Millisecond) {
		if pid, _ := unix.Wait4(int(j.child), &status, unix.WNOHANG, nil); pid <= 0 {
			continue
		} else if status != 0 {
			t.Failf("expected a job or an error code in the child, got a crash")
		}
		return
	}
	_ = unix.Kill(int(j.child), unix.SIGKILL)
	_, _ = unix.Wait4(int(j.child), nil, 0, nil)
	t.Failf("expected a job or an error code in the child, got no answer in %v", t.Limit/3)
}
