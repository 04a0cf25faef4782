// Command search measures what the kit costs an engine's search:
// the delay of a stop, a second thread, and a library in place of memory. Each
// figure stands beside its baseline, from runs that alternate. Run make build first.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/refengine"
	"github.com/gkekit/gkekit/refengine/neural"
	"github.com/gkekit/gkekit/toolchain/networks"
)

var (
	dist   = flag.String("dist", "dist", "folder that go run ./build has filled")
	rounds = flag.Int("rounds", 9, "rounds of each comparison; the median counts (0 only times stops)")
	length = flag.Duration("time", 500*time.Millisecond, "length of one search")
	stops  = flag.Int("stops", 300, "stops to time")
	side   = flag.Int("size", 19, "size of the board")
	name   = flag.String("engine", "refengine", "refengine or neural")
	within = flag.Duration("stop-within", 20*time.Millisecond, "span of time in which a stop comes")
	stopIn = flag.String("stop-in", "", "only time stops of this library, in this process")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	if *stopIn != "" {
		fmt.Println(" ", stopToEnd(*stopIn))
		return
	}
	descriptor := refengine.Descriptor()
	if *name == "neural" {
		descriptor = neural.Descriptor()
		network, err := filepath.Abs(filepath.Join(*dist, toolchain.Native().String(), networks.FileName))
		check(err)
		descriptor.Options[slices.IndexFunc(descriptor.Options, func(o gkeabi.Option) bool { return o.Name == "network" })].Default = network
	}
	memory := ready(host.New(descriptor))
	defer memory.Close()
	fmt.Printf("%dx%[1]d; in memory, %s\n", *side, stopToReport(memory))

	for _, target := range toolchain.Targets() {
		path := filepath.Join(*dist, target.String(), target.Library(*name))
		first, second := ready(host.Spawn(path)), ready(host.Spawn(path))
		file, err := os.Stat(path)
		check(err)
		fmt.Printf("%s, %.2f MB\n  %s\n", path, float64(file.Size())/1e6, stopToReport(first))
		stopToEndOn(target, path)
		compare("one thread in the library / in memory",
			func() float64 { return rate(first, 1) },
			func() float64 { return rate(memory, 1) })
		compare("two threads / one",
			func() float64 { return rate(first, 2) },
			func() float64 { return rate(first, 1) })
		compare("two threads on one tree / two processes",
			func() float64 { return rate(first, 2) },
			func() float64 {
				var other float64
				var both sync.WaitGroup
				both.Go(func() { other = rate(second, 1) })
				own := rate(first, 1)
				both.Wait()
				return own + other
			})
		check(errors.Join(first.Close(), second.Close()))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// ready returns an engine that starts each search afresh, and has warmed up.
func ready(engine *host.Engine, err error) *host.Engine {
	check(err)
	check(engine.SetOption("reuse_tree", "false"))
	rate(engine, 1)
	return engine
}

func analysis(threads int, limits gkeabi.Limits) gkeabi.Request {
	position := goban.Position{Size: goban.Square(*side), Rules: goban.Chinese, Komi: 7.5}
	return gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: position, Threads: threads, Limits: limits}
}

func search(ctx context.Context, engine *host.Engine, threads int, limits gkeabi.Limits) host.Result {
	result, err := engine.Run(ctx, analysis(threads, limits), nil)
	check(err)
	return result
}

// rate returns nodes a second.
func rate(engine *host.Engine, threads int) float64 {
	result := search(context.Background(), engine, threads, gkeabi.Limits{Time: *length})
	return float64(result.Nodes) / result.Elapsed.Seconds()
}

func compare(what string, measure, baseline func() float64) {
	if *rounds == 0 {
		return
	}
	var ours, theirs, ratios []float64
	for round := range *rounds {
		ours, theirs = append(ours, measure()), append(theirs, baseline())
		ratios = append(ratios, ours[round]/theirs[round])
	}
	fmt.Printf("  %s: %.2f (%.0f and %.0f nodes a second)\n", what, quantile(ratios, 0.5), quantile(ours, 0.5), quantile(theirs, 0.5))
}

func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1))]
}
