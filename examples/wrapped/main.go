//go:build cgo

// This library wraps Oldtimer, a C engine that keeps its one game in globals.
package main

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#include "oldtimer.h"

// The guard calls functions of one pointer.
typedef struct { int color, point, size; } args;
void do_new_game(args *a) { new_game(a->size); }
void do_put_stone(args *a) { put_stone(a->color, a->point); }
void do_play(args *a) { play(a->color, a->point); }
void do_undo(args *a) { undo(); }
void do_genmove(args *a) { a->point = genmove(a->color); }
*/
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
	shim.Register(gkeabi.Serialize(gkeabi.Descriptor{
		Name: "Oldtimer", MaxSize: 19,
		New: func(gkeabi.Env) (gkeabi.Engine, error) { return &engine{}, nil },
	}))
}

func main() {}

type engine struct{ held goban.Position } // what the C globals hold

func (e *engine) Think(ctx context.Context, job *gkeabi.Job) (report gkeabi.Report, err error) {
	size, color := job.Position.Size, job.Position.Next()
	call := func(function unsafe.Pointer, m goban.Move) int { // does nothing after an error
		a := C.args{color: C.int(m.Color), point: C.int(size.Index(m.Point)), size: C.int(size.Width)}
		if m.Kind == goban.Pass {
			a.point = C.PASS
		}
		if err == nil {
			err = guard.Call(ctx, function, unsafe.Pointer(&a))
		}
		return int(a.point)
	}

	change := job.Position.Since(e.held)
	e.held = goban.Position{} // if the C code fails, the next job starts over
	if change.Restart {
		call(C.do_new_game, goban.Move{})
	}
	for range change.Undo {
		call(C.do_undo, goban.Move{})
	}
	for _, m := range change.Play {
		if m.Kind == goban.Setup {
			call(C.do_put_stone, m)
		} else {
			call(C.do_play, m)
		}
	}
	report.Move = color.Pass()
	if point := call(C.do_genmove, report.Move); point != C.PASS {
		report.Move = color.Play(size.Point(point))
	}
	if err == nil {
		e.held = job.Position
	}
	return report, err
}
