// Command build makes every artefact of the kit. Run it from the kit's root:
//
//	go run ./build                  fills dist/<target>/
//	go run ./build -release 1.0.0   also packs each into dist/release/
//	go run ./build -packages        also makes the bindings' packages in dist/packages/
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gkekit/gkekit/internal/engines"
	"github.com/gkekit/gkekit/internal/registry"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/toolchain/gnugo"
	"github.com/gkekit/gkekit/internal/version"
)

func main() {
	dist := flag.String("out", "dist", "folder to fill")
	release := flag.String("release", "", "also write an archive for each target, with this `version` in its name")
	withPackages := flag.Bool("packages", false, "also write the packages for pip and other installers")
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	err := run(ctx, *dist, *release)
	if err == nil && *withPackages {
		err = writePackages(ctx, *dist)
	}
	if err != nil {
		log.Fatal("build: ", err)
	}
}

func run(ctx context.Context, dist, release string) error {
	if _, err := os.Stat("include/gke.h"); err != nil {
		return fmt.Errorf("run this from the root of gkekit: %w", err)
	}
	if err := version.Check(release); err != nil {
		return err
	}
	if err := eachTarget(ctx, dist, buildPrograms); err != nil {
		return err
	}
	if err := eachTarget(ctx, dist, addFiles); err != nil {
		return err
	}
	if err := addNetwork(ctx, dist); err != nil && (release != "" || ctx.Err() != nil) {
		return err
	} else if err != nil {
		log.Printf("the neural engine has no network, and all else is built without it: %v", err)
	}
	// Each engine is tried as it is built, with the runners that were just made.
	if err := os.Setenv("GKE_RUNNERS", filepath.Join(dist, toolchain.LinuxAMD64.String(), "runners")); err != nil {
		return err
	}
	names := registry.KitEngines()
	if _, err := gnugo.Archive(ctx); err != nil && release == "" && ctx.Err() == nil {
		defer log.Printf("gnulink was NOT built, but all else was: %v", err)
		names = slices.DeleteFunc(names, func(name string) bool { return name == "gnulink" })
	}
	err := eachTarget(ctx, dist, func(ctx context.Context, dist string, target toolchain.Target) error {
		return buildEngines(ctx, dist, target, names)
	})
	if err != nil || release == "" {
		return err
	}
	return writeRelease(ctx, dist, release)
}

// eachTarget runs a step for all targets, side by side.
func eachTarget(ctx context.Context, dist string, step func(context.Context, string, toolchain.Target) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU() + 1)
	for _, target := range toolchain.Targets() {
		group.Go(func() error { return step(ctx, dist, target) })
	}
	return group.Wait()
}

// runnerPath is where the gke of one target looks for the runner of another.
func runnerPath(dist string, gke, runner toolchain.Target) string {
	return filepath.Join(dist, gke.String(), "runners", runner.String(), runner.Program(toolchain.RunnerName))
}

func buildPrograms(ctx context.Context, dist string, target toolchain.Target) error {
	gke := toolchain.Build{Target: target, Package: "./cmd/gke", Out: filepath.Join(dist, target.String(), target.Program("gke"))}
	if err := gke.Program(ctx); err != nil {
		return err
	}
	log.Print(gke.Out)
	return toolchain.Build{Target: target, Package: "./cmd/gkerun", Out: runnerPath(dist, target, target)}.Program(ctx)
}

func nativeGKE(dist string) string {
	return filepath.Join(dist, toolchain.Native().String(), toolchain.Native().Program("gke"))
}

// buildEngines builds ours as an author would, with the gke that was just made.
func buildEngines(ctx context.Context, dist string, target toolchain.Target, names []string) error {
	for _, name := range names {
		b, err := engines.Build(ctx, ".", target, name)
		if err != nil {
			return err
		}
		args := []string{"build", filepath.Dir(b.Package), "--name", name, "--target", target.String(), "--out", dist}
		if name == "gnulink" || name == "gtplink" { // which wrap what is a GTP program already
			args = append(args, "--no-program")
		}
		cmd := exec.CommandContext(ctx, nativeGKE(dist), slices.Concat(args, []string{"--"}, b.Flags)...)
		cmd.Env = append(cmd.Environ(), b.Env...)
		output, err := cmd.CombinedOutput() // whole, since the targets are built side by side
		log.Print(string(output))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
