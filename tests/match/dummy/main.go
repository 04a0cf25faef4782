//go:build cgo

// Dummy is an engine for testing matches. It answers at once with a random
// move, and misbehaves when its options say so.
package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/goban"
)

func init() {
	shim.Register(gkeabi.Descriptor{
		Name: "Dummy", Version: "1",
		Features: []gkeabi.Feature{gkeabi.FeatureDeadStones, gkeabi.FeatureNodes, gkeabi.FeatureSeed},
		Options: []gkeabi.Option{
			gkeabi.ChoiceOption("fault", "none", []string{"none", "exit", "freeze"}, "What it does instead of moving as White."),
			gkeabi.PathOption("cpu_log", "", "Makes each move take a while, and notes here when and on which CPUs."),
		},
		New: func(gkeabi.Env) (gkeabi.Engine, error) { return &engine{}, nil },
	})
}

func main() {}

// An engine's moves depend on how many it has made before, as those of a real
// one depend on its caches.
type engine struct {
	jobs  uint64
	held  goban.Position
	board *goban.Board
}

// follow plays only the new moves, so that benchmarks measure the host.
func (e *engine) follow(p goban.Position) (_ *goban.Board, err error) {
	change := p.Since(e.held)
	if e.held = p; change.Restart || change.Undo > 0 {
		e.board, err = goban.NewBoard(p)
		return e.board, err
	}
	for _, m := range change.Play {
		err = errors.Join(err, e.board.Apply(m))
	}
	return e.board, err
}

func (e *engine) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	board, err := e.follow(job.Position)
	if err != nil {
		return gkeabi.Report{}, err
	}
	if job.Kind == gkeabi.KindScore {
		return gkeabi.Report{Status: gkeabi.StatusMap(board, nil)}, nil
	}
	color, size := job.Position.Next(), job.Position.Size
	if fault := job.Options.Text("fault"); color == goban.White && fault == "exit" {
		fmt.Fprintln(os.Stderr, "dummy's last words")
		os.Exit(3)
	} else if color == goban.White && fault == "freeze" {
		time.Sleep(time.Hour)
	}
	if path := job.Options.Text("cpu_log"); path != "" {
		if err := logCPUs(path); err != nil {
			return gkeabi.Report{}, err
		}
	}
	e.jobs++
	first := rand.New(rand.NewPCG(uint64(job.Seed), e.jobs)).IntN(size.Area())
	for i := range size.Area() {
		if p := size.Point((first + i) % size.Area()); !board.IsEye(color, p) && board.Legal(color.Play(p)) {
			return gkeabi.Report{Move: color.Play(p), Nodes: 1}, nil
		}
	}
	return gkeabi.Report{Move: color.Pass(), Nodes: 1}, nil
}

func logCPUs(path string) error {
	began := time.Now()
	status, err := os.ReadFile("/proc/thread-self/status")
	if err != nil {
		return err
	}
	time.Sleep(5 * time.Millisecond)
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()
	cpus := regexp.MustCompile(`Cpus_allowed_list:\s*(\S+)`).FindSubmatch(status)[1]
	_, err = fmt.Fprintln(log, os.Getpid(), began.UnixNano(), time.Now().UnixNano(), string(cpus))
	return err
}
