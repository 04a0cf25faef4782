package toolchain

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// RunnerName is the name of the small program that loads a library for a host
// in another process.
const RunnerName = "gkerun"

// Runner returns the path of t's runner. It looks for <target>/gkerun in the
// folder that GKE_RUNNERS names, then in the folder runners beside this
// program. Failing that it builds one into the cache, which needs only Go.
func Runner(ctx context.Context, t Target) (string, error) {
	file := filepath.Join(t.String(), t.Program(RunnerName))
	if dir := os.Getenv("GKE_RUNNERS"); dir != "" && exists(filepath.Join(dir, file)) {
		return absolute(filepath.Join(dir, file)), nil
	}
	if self, err := os.Executable(); err == nil {
		if path := filepath.Join(filepath.Dir(self), "runners", file); exists(path) {
			return path, nil
		}
	}
	dir, err := Cached(ctx, filepath.Join("runners", KitID(), t.String()), func(dir string) error {
		Progress(ctx, "building the runner for %v, once", t)
		return InKit(func(kit string) error {
			return Build{Target: t, Dir: kit, Package: "./cmd/gkerun", Out: filepath.Join(dir, t.Program(RunnerName)), Env: KitEnv()}.Program(ctx)
		})
	})
	if err != nil {
		return "", fmt.Errorf("there is no %s beside this program, and building one failed: %w", filepath.Join("runners", file), err)
	}
	return filepath.Join(dir, t.Program(RunnerName)), nil
}
