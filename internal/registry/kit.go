package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// KitEngines returns the names of the kit's own engines.
func KitEngines() []string { return []string{"refengine", "neural", "gnulink", "gtplink"} }

// networkFile is the neural engine's default network.
const networkFile = "network.bin.gz"

func cacheName(engine string) string { return filepath.Join("engines", toolchain.KitID(), engine) }

// builtPath returns where a kit engine is, once Find has built it.
func builtPath(engine string) (string, error) {
	cache, err := toolchain.CachePath(cacheName(engine))
	return filepath.Join(cache, toolchain.Native().Library(engine)), err
}

// Find is Resolve for an engine that is to run. If it is one of the kit's, and
// neither beside this program nor in the cache, it is built.
func Find(ctx context.Context, engine string) (Entry, error) {
	entry, err := Resolve(engine)
	i := slices.IndexFunc(KitEngines(), func(name string) bool {
		path, _ := builtPath(name)
		return path == entry.Engine
	})
	if err != nil || i < 0 {
		return entry, err
	}
	name := KitEngines()[i]
	dir, err := toolchain.Cached(ctx, cacheName(name), func(dir string) error {
		toolchain.Progress(ctx, "building %s, which takes a minute or two, once", name)
		return install(ctx, name, dir)
	})
	if err != nil {
		return entry, fmt.Errorf("%s is not beside this program, and building it failed: %w", name, err)
	}
	if _, err := os.Stat(filepath.Join(dir, networkFile)); err != nil && name == "neural" {
		toolchain.Progress(ctx, "getting its network")
		if err := install(ctx, networkFile, dir); err != nil { // the user may name another
			toolchain.Progress(ctx, "warning: %v", err)
		}
	}
	return entry, ctx.Err()
}

// install runs a program, so that hosts need not link the compilers' drivers
// and a downloader.
func install(ctx context.Context, name, dir string) error {
	if _, err := toolchain.CheckGo(ctx); err != nil {
		return err
	}
	run := func(kit string) error {
		cmd := exec.CommandContext(ctx, "go", "run", "-trimpath", "./internal/engines/install", name, dir)
		cmd.Dir, cmd.Env = kit, append(os.Environ(), toolchain.KitEnv()...)
		if output, err := cmd.CombinedOutput(); err != nil {
			return errors.Join(ctx.Err(), errors.New(string(bytes.TrimSuffix(bytes.TrimSpace(output), []byte("\nexit status 1")))))
		}
		return nil
	}
	if name != "gnulink" {
		return toolchain.InKit(run)
	}
	// It is under the GPL, so no program carries its source. The checkout may still be there.
	_, self, _, _ := runtime.Caller(0)
	checkout := filepath.Join(self, "..", "..", "..")
	if _, err := os.Stat(filepath.Join(checkout, "gnulink", "gnugo")); err != nil {
		return errors.New(`its source is only in a checkout of the kit: run make there, or use "gtp:gnugo --mode gtp"`)
	}
	return run(checkout)
}
