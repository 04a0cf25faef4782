// Spreader is an engine that makes Go start threads from within Think.
package main

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/goban"
)

type engine struct{}

func (engine) Think(context.Context, *gkeabi.Job) (gkeabi.Report, error) {
	runtime.UnlockOSThread() // Go would hand a locked thread's creations to another, but not at every moment
	for range 16 {
		var started atomic.Bool
		go func() {
			runtime.LockOSThread() // keeps this thread from the next goroutine
			started.Store(true)
			select {}
		}()
		for !started.Load() {
		}
	}
	return gkeabi.Report{Move: goban.Move{Kind: goban.Pass}}, nil
}

func init() {
	shim.Register(gkeabi.Descriptor{Name: "Spreader", New: func(gkeabi.Env) (gkeabi.Engine, error) { return engine{}, nil }})
}

func main() {}
