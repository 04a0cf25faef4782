package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/cpus"
	"github.com/gkekit/gkekit/internal/loader"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/wire"
)

// timeStops calls stop many times. Each call stops a search of every core after
// the given time, and returns how long that took.
func timeStops(stop func(after time.Duration) time.Duration) string {
	var delays []float64
	for range *stops {
		delays = append(delays, stop(10*time.Millisecond+rand.N(*within)).Seconds()*1000)
	}
	return fmt.Sprintf("median %.1f ms, p99 %.1f ms", quantile(delays, 0.5), quantile(delays, 0.99))
}

// stopToReport runs from the host's decision until it holds the whole last report.
func stopToReport(engine *host.Engine) string {
	return "stop to the whole report: " + timeStops(func(after time.Duration) time.Duration {
		ctx, stop := context.WithCancel(context.Background())
		stopped := make(chan time.Time, 1)
		time.AfterFunc(after, func() {
			stopped <- time.Now()
			stop()
		})
		search(ctx, engine, 0, gkeabi.Limits{UntilStopped: true})
		return time.Since(<-stopped)
	})
}

// stopToEnd runs from gke_stop until every gke_work has returned, with the
// library in this process.
func stopToEnd(path string) string {
	library, err := loader.Load(path)
	check(err)
	var h wire.Handle
	check(library.Open(&h).Err("gke_open"))
	pinned, release := cpus.Claim(runtime.NumCPU())
	defer release()
	if len(pinned) == 0 {
		return "gke_stop to the job's end: not measured, since other jobs hold every CPU"
	}
	// The first job makes the engine, which no stop cuts short.
	var first wire.Job
	request, _ := wire.EncodeRequest(analysis(1, gkeabi.Limits{Nodes: 1}))
	check(library.Start(h, &request, nil, 0, &first).Err("gke_start"))
	library.Work(h, first)
	request, _ = wire.EncodeRequest(analysis(len(pinned), gkeabi.Limits{UntilStopped: true}))
	return "gke_stop to the job's end: " + timeStops(func(after time.Duration) time.Duration {
		var job wire.Job
		check(library.Start(h, &request, nil, 0, &job).Err("gke_start"))
		var lent sync.WaitGroup
		for _, cpu := range pinned {
			lent.Go(func() { cpus.RunOn(cpu, func() { library.Work(h, job) }) })
		}
		time.Sleep(after)
		stopped := now()
		check(library.Stop(h, job).Err("gke_stop"))
		lent.Wait()
		return now() - stopped
	})
}

// stopToEndOn builds this program for a target, and has it print stopToEnd.
func stopToEndOn(target toolchain.Target, path string) {
	ctx := context.Background()
	self := filepath.Join(*dist, "test", target.String(), target.Program("search"))
	check(toolchain.Build{Target: target, Package: "./tests/bench/search", Out: self}.Program(ctx))
	cmd, err := toolchain.Command(ctx, target, self, "-stop-in", target.Path(path), "-size", fmt.Sprint(*side), "-stops", fmt.Sprint(*stops),
		"-stop-within", within.String())
	check(err)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	check(cmd.Run())
}
