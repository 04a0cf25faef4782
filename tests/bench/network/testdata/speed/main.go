// Command speed evaluates the positions of a game for a while, and prints the
// evaluations, their CPU seconds and seconds, the CPU seconds to load the model,
// and its MiB. The helpers share the batches of the first thread.
//
//	speed MODEL GAME.json BATCH THREADS DURATION HELPERS
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/network"
	"github.com/gkekit/gkekit/goban"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	began := cpuTime()
	net := must(network.Load(os.Args[1]))
	loading := cpuTime() - began
	var p goban.Position
	must(0, json.Unmarshal(must(os.ReadFile(os.Args[2])), &p))
	size, threads, duration := must(strconv.Atoi(os.Args[3])), must(strconv.Atoi(os.Args[4])), must(time.ParseDuration(os.Args[5]))

	work := make([]func(), threads)
	evaluators := make([]*network.Evaluator, threads)
	for i := range work {
		e, batch := net.NewEvaluator(), make([]engine.Evaluation, size)
		evaluators[i] = e
		for j := range batch {
			earlier := p
			earlier.Moves = p.Moves[:len(p.Moves)-j]
			batch[j] = engine.Evaluation{Game: must(board.NewGame(earlier)), Symmetry: board.Symmetry(j % 8)}
		}
		work[i] = func() { must(0, e.Evaluate(context.Background(), batch)) }
		work[i]()
	}

	for range must(strconv.Atoi(os.Args[6])) {
		go func() {
			for e := net.NewEvaluator(); ; runtime.Gosched() {
				e.Help(evaluators[0])
			}
		}()
	}

	var count atomic.Int64
	var group sync.WaitGroup
	began, start := cpuTime(), time.Now()
	for _, evaluate := range work {
		group.Go(func() {
			for time.Since(start) < duration {
				evaluate()
				count.Add(int64(size))
			}
		})
	}
	group.Wait()
	fmt.Println(count.Load(), (cpuTime() - began).Seconds(), time.Since(start).Seconds(), loading.Seconds(), net.Bytes>>20)
}
