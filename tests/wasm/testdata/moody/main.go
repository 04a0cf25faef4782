//go:build cgo

// Command moody is an engine that waits for its stop in each way that Go has, or
// fails in each way. It never yields by itself.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/shim"
)

type engine struct {
	dir  string
	jobs int64
}

var spins int

func spin(job *gkeabi.Job, until func() bool) {
	for !until() {
		job.Board()
	}
}

func recurse(n int) int { return recurse(n+1) + 1 }

func (e *engine) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	e.jobs++
	report := gkeabi.Report{Move: job.Position.Next().Pass(), Nodes: e.jobs}
	job.Publish(report)
	var flag atomic.Bool
	switch done := ctx.Done(); job.Options.Text("manner") {
	case "err":
		spin(job, func() bool { return ctx.Err() != nil })
	case "channel":
		spin(job, func() bool {
			select {
			case <-done:
				return true
			default:
				return false
			}
		})
	case "derived":
		inner, cancel := context.WithTimeout(ctx, time.Hour)
		defer cancel()
		spin(job, func() bool { return inner.Err() != nil })
	case "flag":
		context.AfterFunc(ctx, func() { flag.Store(true) })
		spin(job, flag.Load)
	case "goroutine":
		job.Go(func() { spin(job, flag.Load) })
		<-done
		flag.Store(true)
	case "sleep":
		for ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
	case "deaf":
		spin(job, flag.Load)
	case "frozen":
		for {
			spins++
		}
	case "panic":
		panic("on purpose")
	case "crash":
		go panic("out of reach")
		select {}
	case "recursion":
		recurse(0)
	case "print":
		fmt.Println("chatter")
	case "file":
		text, err := os.ReadFile(filepath.Join(e.dir, "mood é.txt"))
		report.Explanation = string(text)
		return report, err
	}
	return report, nil
}

func init() {
	shim.Register(gkeabi.Descriptor{
		Name: "Moody", Features: []gkeabi.Feature{gkeabi.FeatureStop},
		Options: []gkeabi.Option{gkeabi.TextOption("manner", "", "What a job does.")},
		New:     func(env gkeabi.Env) (gkeabi.Engine, error) { return &engine{dir: env.Dir}, nil },
	})
}

func main() {}
