// Soak runs very many short jobs, with random stops, over several instances of
// the reference engine in one process, on each target. It fails if a job goes
// wrong, or if the process keeps growing. From the kit's root, on Linux:
//
//	go run ./tests/soak
package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// settings are the same for the watcher and for the worker that it starts.
type settings struct {
	jobs, instances int
	seed            uint64
}

func main() {
	log.SetFlags(0)
	var s settings
	flag.IntVar(&s.jobs, "jobs", 100000, "jobs on each target")
	flag.IntVar(&s.instances, "instances", 16, "instances at once")
	flag.Uint64Var(&s.seed, "seed", 1, "seed of the random jobs")
	only := flag.String("target", "", "one target, such as windows-386, instead of all")
	library := flag.String("worker", "", "run the jobs on this library, in this process")
	flag.Parse()

	var err error
	switch {
	case s.jobs < rounds || s.instances < 1:
		err = fmt.Errorf("at least %d jobs and one instance are needed", rounds)
	case *library != "":
		if err = work(*library, s, os.Stdout); err == nil {
			_, err = io.Copy(io.Discard, os.Stdin) // stays to be measured
		}
	default:
		err = watchTargets(*only, s)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func watchTargets(only string, s settings) error {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	defer cancel()
	targets := toolchain.Targets()
	if only != "" {
		target, err := toolchain.ParseTarget(only)
		if err != nil {
			return err
		}
		targets = []toolchain.Target{target}
	}
	for _, target := range targets {
		if err := watch(ctx, target, s); err != nil {
			return fmt.Errorf("%v: %w", target, err)
		}
	}
	return nil
}

// watch runs the worker, and measures it from outside: Linux sees all of a
// process under Wine.
func watch(ctx context.Context, target toolchain.Target, s settings) error {
	dir, err := os.MkdirTemp("", "gke-soak-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	library, worker := filepath.Join(dir, target.Library("refengine")), filepath.Join(dir, target.Program("soak"))
	if err := (toolchain.Build{Target: target, Package: "./refengine/dll", Out: library}).Library(ctx); err != nil {
		return err
	}
	if err := (toolchain.Build{Target: target, Package: "./tests/soak", Out: worker}).Program(ctx); err != nil {
		return err
	}

	cmd, err := toolchain.Command(ctx, target, worker, "-worker", target.Path(library),
		"-jobs", strconv.Itoa(s.jobs), "-instances", strconv.Itoa(s.instances), "-seed", strconv.FormatUint(s.seed, 10))
	if err != nil {
		return err
	}
	cmd.Stderr = os.Stderr
	progress, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	release, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	start := time.Now()
	var samples []usage
	for lines := bufio.NewScanner(progress); len(samples) < rounds && lines.Scan(); {
		samples = append(samples, measure(processOf(target.Path(library))))
		if len(samples)%(rounds/10) == 0 {
			fmt.Printf("%v: %s, %v, %v\n", target, lines.Text(), samples[len(samples)-1], time.Since(start).Round(time.Second))
		}
	}
	_ = release.Close()
	if err := cmd.Wait(); err != nil {
		return err
	}
	if len(samples) < rounds {
		return fmt.Errorf("the worker left after %d of %d rounds", len(samples), rounds)
	}
	return checkFlat(samples)
}
