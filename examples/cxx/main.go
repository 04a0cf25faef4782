//go:build cgo

// This library wraps Scout, a C++ engine with threads and exceptions.
package main

// #cgo CXXFLAGS: -std=c++17 -Wall -Wextra -Werror
// #include "scout.h"
import "C"

import (
	"context"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/guard"
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/goban"
)

func init() {
	shim.Register(gkeabi.Descriptor{
		Name: "Scout", Version: "1.0",
		Options: []gkeabi.Option{gkeabi.IntOption("helpers", 2, 0, 16, "Threads of Scout's own; with none, it throws an exception")},
		New:     func(gkeabi.Env) (gkeabi.Engine, error) { return engine{}, nil },
	})
}

func main() {}

type engine struct{}

func (engine) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	board, size, color := job.Board(), job.Position.Size, job.Position.Next()
	question := C.scout_job{size: C.int(size.Width), threads: C.int(job.Options.Int("helpers"))}
	for point := range size.Points() {
		if board.At(point) != goban.Empty {
			question.stones[size.Index(point)] = 1
		} else if !board.IsEye(color, point) && board.Legal(color.Play(point)) {
			question.playable[size.Index(point)] = 1
		}
	}
	err := guard.Call(ctx, C.scout_think, unsafe.Pointer(&question))
	if err != nil || question.best < 0 {
		return gkeabi.Report{Move: color.Pass()}, err
	}
	return gkeabi.Report{Move: color.Play(size.Point(int(question.best)))}, nil
}
