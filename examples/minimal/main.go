//go:build cgo

// Command minimal is a whole gke engine in one file. It plays the first legal
// point that is not an eye of its own.
//
//	gke build examples/minimal
//
// or, with nothing but Go and mingw-w64:
//
//	CGO_ENABLED=1 GOOS=windows GOARCH=386 CC=i686-w64-mingw32-gcc \
//		go build -buildmode=c-shared -o minimal.dll ./examples/minimal
package main

import (
	"context"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/shim"
)

func init() { shim.Register(gkeabi.Descriptor{Name: "Minimal", New: newEngine}) }
func main() {}

type engine struct{}

func newEngine(gkeabi.Env) (gkeabi.Engine, error) { return engine{}, nil }

func (engine) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	board := job.Board()
	player := job.Position.Next()
	for p := range board.Size().Points() {
		if move := player.Play(p); board.Legal(move) && !board.IsEye(player, p) {
			return gkeabi.Report{Move: move}, nil
		}
	}
	return gkeabi.Report{Move: player.Pass()}, nil
}
