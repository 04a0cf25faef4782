//go:build cgo

// Fragile is an engine that passes, but whose process dies on 13x13.
package main

import (
	"context"
	"os"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/goban"
)

type engine struct{}

func (engine) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	if job.Position.Size.Width == 13 {
		os.Exit(3)
	}
	return gkeabi.Report{Move: goban.Empty.Pass()}, nil
}

func init() {
	shim.Register(gkeabi.Descriptor{Name: "Fragile", New: func(gkeabi.Env) (gkeabi.Engine, error) { return engine{}, nil }})
}

func main() {}
