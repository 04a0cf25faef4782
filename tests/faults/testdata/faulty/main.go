// Faulty is an engine that goes wrong in the way that its option names.
package main

/*
#include <stdlib.h>

static void segfault(void) { *(volatile int *)8 = 1; }

static int take(int mib) {
	static void *volatile block;
	while (mib > 0 && (block = malloc(20 << 20))) mib -= 20;
	return mib <= 0;
}

#ifdef _WIN32
#include <windows.h>

static LONG WINAPI go_on(EXCEPTION_POINTERS *e) {
	return e->ExceptionRecord->ExceptionCode == 0xe0000001 ? EXCEPTION_CONTINUE_EXECUTION : EXCEPTION_CONTINUE_SEARCH;
}

static void resume(void) {
	AddVectoredExceptionHandler(0, go_on);
	RaiseException(0xe0000001, 0, 0, NULL);
}
#else
static void resume(void) {}
#endif
*/
import "C"

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"os"
	"os/exec"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/goban"
)

var pass = gkeabi.Report{Move: goban.Move{Kind: goban.Pass}}

type engine struct{ fault, thinking string }

func (e *engine) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	e.fault, e.thinking = job.Options.Text("fault"), job.Options.Text("thinking")
	if child := job.Options.Text("child"); child != "" {
		if err := exec.Command(child, "600").Start(); err != nil {
			return pass, err
		}
	}
	fmt.Fprintln(os.Stderr, "last words:", e.fault)
	if file := job.Options.Text("thinking"); file != "" {
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			return pass, err
		}
	}
	switch e.fault {
	case "panic":
		panic("on the lent thread")
	case "goroutine":
		go panic("on a goroutine of its own")
		hang()
	case "segfault":
		C.segfault()
	case "resume":
		C.resume()
	case "take 1800 MiB":
		if C.take(1800) == 0 {
			return pass, errors.New("malloc failed")
		}
	case "suspend the host":
		const linuxStop, linuxContinue = syscall.Signal(19), syscall.Signal(18)
		host, _ := os.FindProcess(os.Getppid())
		stopped := host.Signal(linuxStop)
		time.Sleep(3500 * time.Millisecond)
		defer time.Sleep(100 * time.Millisecond) // for its timers to fire, if they would
		return pass, errors.Join(stopped, host.Signal(linuxContinue))
	case "deadlock":
		deadlock()
	case "recurse":
		debug.SetMaxStack(1 << 20)
		recurse(0)
	case "exhaust":
		for {
			kept = append(kept, make([]byte, math.MaxInt>>(bits.UintSize/64*16+1)))
		}
	case "nil":
		*nowhere = 1
	case "spin":
		spin()
	case "hoard":
		hoard()
	case "report affinity":
		status, _ := os.ReadFile("/proc/thread-self/status")
		return pass, errors.New(string(status))
	case "abort":
		C.abort()
	case "exit 0":
		os.Exit(0)
	case "exit 3":
		C.exit(3)
	case "hang":
		hang()
	case "ponder":
		<-ctx.Done()
	case "flood":
		flood(10 << 20)
	case "flood and exit":
		flood(10 << 20)
		fmt.Println("last words:", e.fault)
		os.Exit(1)
	case "flood for ever":
		for {
			flood(1 << 20)
			time.Sleep(time.Millisecond)
		}
	}
	return pass, nil
}

func (e *engine) Close() error {
	switch e.fault {
	case "hang on close":
		hang()
	case "slow close":
		time.Sleep(1500 * time.Millisecond)
		return os.WriteFile(e.thinking+".closed", nil, 0o600)
	}
	return nil
}

var (
	kept    [][]byte
	nowhere *int
	sum     int
)

func deadlock() {
	var first, second sync.Mutex
	first.Lock()
	second.Lock()
	go func() { first.Lock() }()
	second.Lock()
}

func recurse(depth int) int { return recurse(depth+1) + 1 }

//go:noinline
func spin() {
	for i := range 1 << 29 {
		sum += i
	}
}

//go:noinline
func hoard() { kept = append(kept, make([]byte, 16<<20)) }

func hang() { time.Sleep(time.Hour) }

// flood writes to both streams what a protocol on them would choke on.
func flood(size int) {
	noise := bytes.Repeat([]byte("{\"noise\":\x00\xff"), 4096)
	for ; size > 0; size -= len(noise) {
		os.Stderr.Write(noise)
		os.Stdout.Write(noise)
	}
}

func init() {
	if os.Getenv("FAULTY_AT_LOAD") != "" {
		panic("while loading")
	}
	shim.Register(gkeabi.Descriptor{
		Name:     "Faulty",
		Features: []gkeabi.Feature{gkeabi.FeatureStop},
		Options: []gkeabi.Option{
			gkeabi.TextOption("fault", "", "What goes wrong."),
			gkeabi.PathOption("thinking", "", "A file to create once a job has begun."),
			gkeabi.PathOption("child", "", "A copy of sleep to start and forget."),
		},
		New: func(gkeabi.Env) (gkeabi.Engine, error) {
			if os.Getenv("FAULTY_AT_START") != "" {
				C.segfault()
			}
			return &engine{}, nil
		},
	})
}

func main() {}
