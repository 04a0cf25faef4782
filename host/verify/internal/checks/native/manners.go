package native

import (
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/gkekit/gkekit/host/verify/internal/checks"
	"github.com/gkekit/gkekit/internal/loader"
)

const freeStack = 64 << 10 // what gke.h has a host provide

func (p *process) mannersChecks() []checks.Check {
	return []checks.Check{{
		Name:        "manners/float-mode",
		Description: "every call leaves the floating-point mode as it found it",
		Advice:      "Save MXCSR and the x87 control word (on Arm, FPCR) on entry, and restore them on every way out.",
		Run: func(t *checks.T) {
			for _, s := range p.probed(t, unusualMode) {
				if s.mode != unusualMode {
					t.Failf("%s: expected %v to stay, got %v", s.name, unusualMode, s.mode)
				}
			}
		},
	}, {
		Name:        "manners/float-traps",
		Description: "every call works with floating-point traps on, as Delphi and Free Pascal have them",
		Advice:      "Mask floating-point exceptions on entry to each function, and restore the host's mode on exit.",
		Run:         func(t *checks.T) { p.probed(t, delphiMode) },
	}, {
		Name:        "manners/stack-use",
		Description: "no call needs more than 64 KiB of the caller's stack",
		Advice:      "Keep large arrays off the stack, and run deep recursion on a stack of your own.",
		Run: func(t *checks.T) {
			for _, s := range p.probed(t, usualMode) {
				if s.depth > freeStack {
					t.Failf("%s: expected it to use at most %d KiB of stack, got %d KiB or more", s.name, freeStack>>10, s.depth>>10)
				}
			}
		},
	}, {
		Name:        "manners/quiet",
		Description: "nothing is written to standard output",
		Advice:      "Write to a log file or to standard error: the host's standard output may carry GTP.",
		Run: func(t *checks.T) {
			t.Tour()
			flushC()
			select {
			case text := <-p.stdout.first:
				t.Failf("expected nothing on standard output, got %.100q", text)
			case <-time.After(100 * time.Millisecond):
			}
		},
	}, {
		Name:        "manners/memory",
		Description: "memory levels off as instances and jobs come and go",
		Advice:      "Free what a job holds when the next begins, and what an instance holds once it is closed.",
		Run: func(t *checks.T) {
			levelsOff(t, "KiB of memory", memoryTrend(), func() (int, error) {
				debug.FreeOSMemory() // the verifier's own
				bytes, err := memoryInUse()
				return int(bytes >> 10), err
			})
		},
	}, {
		Name:        "manners/handles",
		Description: "open files and other system handles level off as instances and jobs come and go",
		Advice:      "Close every file, pipe, event and thread handle of a job or an instance.",
		Run:         func(t *checks.T) { levelsOff(t, "handles", handleTrend(), handlesInUse) },
	}, {
		Name:        "manners/signals",
		Description: "on Linux, the host's signal handlers stay on the stack that they had",
		Advice:      "Leave the host's handlers as they are: with SA_ONSTACK added, .NET dies. With gkekit, move to the current kit.",
		Run:         p.signalStack,
	}, {
		Name:        "manners/fork",
		Description: "on Linux, calls in the child of a fork work or return an error",
		Advice:      "Note the fork with pthread_atfork, and return GKE_E_INTERNAL in the child. With gkekit, move to the current kit.",
		Run:         p.fork,
	}, {
		Name:        "manners/threads",
		Description: "threads that were only offered leave none of the library's own behind",
		Advice:      "Size thread pools and GOMAXPROCS by the threads that come and the CPUs. With gkekit, move to the current kit.",
		Run:         threadsLeft,
	}, {
		Name:        "manners/reload",
		Description: "the host lives on after unloading the library, and can load it again",
		Advice:      "End all threads and remove all handlers before the last gke_close returns, or pin the library in memory.",
		Run:         p.reload,
	}}
}

// threadsLeft only warns, like the checks of signals and fork: libraries were
// released before these rules, and they harm few hosts.
func threadsLeft(t *checks.T) {
	before := threadCount()
	t.Throng()
	t.Churn() // Go makes its threads as it collects garbage
	if left, most := threadCount()-before, 24+2*runtime.NumCPU(); left > most {
		t.Failf("expected at most %d more threads, got %d", most, left)
	}
}

// levelsOff works the engine until the trend of a resource is clear.
func levelsOff(t *checks.T, unit string, trend *trend, measure func() (int, error)) {
	jobs := 0
	round := func() int {
		jobs += t.Churn()
		n, err := measure()
		if err != nil {
			t.Skipf("this system does not tell: %v", err)
		}
		return n
	}
	trend.start = round()
	trend.record = trend.start
	for began := time.Now(); ; {
		now := round()
		const message = "expected it to level off, got %d and then %d %s, still growing after %d jobs"
		// An engine that is slow to start or to answer would need many minutes for a hundred jobs.
		spent := time.Since(began)
		switch outcome, decided := trend.next(now, spent > t.Limit/2 && jobs > 100 || spent > max(t.Limit, checks.DefaultLimit)); {
		case !decided:
		case outcome == checks.Fail:
			t.Failf(message, trend.start, now, unit, jobs)
		case outcome == checks.Warn:
			t.Warnf(message, trend.start, now, unit, jobs)
		default:
			return
		}
	}
}

func (p *process) reload(t *checks.T) {
	for range 3 {
		t.Tour()
		t.Step("unloading the library")
		err := p.library.Unload()
		if p.library = nil; err != nil {
			t.Failf("unloading: expected success, got: %v", err)
		}
		t.Step("running on after the library was unloaded")
		time.Sleep(50 * time.Millisecond) // for a thread that was left behind
		fault()                           // and for a handler
		t.Step("loading the library again")
		if p.library, err = loader.Load(p.path); err != nil {
			t.Failf("loading again: expected success, got: %v", err)
		}
		t.ABI = p.library
	}
	t.Tour()
}

var nowhere *int

// fault raises a hardware exception and handles it, as any host may.
func fault() {
	defer func() { _ = recover() }()
	*nowhere = 0
}

// An eavesdropper takes the place of standard output, and passes what it hears
// on to standard error.
type eavesdropper struct {
	first chan string
	pipe  *os.File // would be closed as garbage
}

func eavesdrop() (*eavesdropper, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	e := &eavesdropper{make(chan string, 1), w}
	go func() { _, _ = io.Copy(e, r) }()
	return e, setStdout(w)
}

func (e *eavesdropper) Write(data []byte) (int, error) {
	select {
	case e.first <- string(data):
	default:
	}
	return os.Stderr.Write(data)
}
