package gnugo

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// run runs a program in dir, and returns its standard output.
func run(ctx context.Context, dir, program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%.2000s%.2000s", program, err, out, stderr.Bytes())
	}
	return out, nil
}

// each calls do for every entry, on all CPUs.
func each[V any](ctx context.Context, entries map[string]V, do func(context.Context, string, V) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for key, value := range entries {
		group.Go(func() error { return do(ctx, key, value) })
	}
	return group.Wait()
}
