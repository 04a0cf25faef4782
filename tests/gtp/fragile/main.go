//go:build cgo

// Command fragile is a noisy library that dies when asked for a white move. For
// Black it plays on the top row, as far to the right as the game is long.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/goban"
)

type engine struct{}

func (engine) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	fmt.Println("= noise on stdout")
	fmt.Fprintln(os.Stderr, "my last\n\nwords")
	if job.Position.Next() == goban.White {
		os.Exit(3)
	}
	return gkeabi.Report{Move: goban.Black.Play(goban.Point{X: len(job.Position.Moves), Y: job.Options.Int("row")})}, nil
}

func init() {
	shim.Register(gkeabi.Descriptor{
		Name:    "Fragile",
		Options: []gkeabi.Option{gkeabi.IntOption("row", 0, 0, 8, "Another row to play on, counted from the top.")},
		New:     func(gkeabi.Env) (gkeabi.Engine, error) { return engine{}, nil },
	})
}

func main() {}
