// SPDX-License-Identifier: GPL-3.0-or-later

//go:build cgo && gnugo

package gnugo

// #cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
// #cgo linux CFLAGS: -fvisibility=hidden
// #include "bridge.h"
import "C"

import (
	"context"
	"errors"
	"time"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/guard"
	_ "github.com/gkekit/gkekit/gkeabi/guard/globals" // for state.c
	"github.com/gkekit/gkekit/goban"
)

const (
	optionLevel = "level"
	optionCache = "cache_size"

	// shortTime is more than all but the hardest moves take at level 10.
	shortTime = 20 * time.Second
)

// Descriptor presents GNU Go. A process has only one GNU Go, so every call
// returns the same descriptor, with the same lock.
func Descriptor() gkeabi.Descriptor { return descriptor }

var descriptor = func() gkeabi.Descriptor {
	d := gkeabi.Serialize(gkeabi.Descriptor{
		Name: "GNU Go", Version: "3.8", Author: "The GNU Go team; GPL-3.0-or-later",
		MaxSize: C.GNULINK_MAX_SIZE,
		Features: []gkeabi.Feature{
			gkeabi.FeatureBestMoves, gkeabi.FeatureScore, gkeabi.FeatureRange, gkeabi.FeatureOwnership,
			gkeabi.FeatureDeadStones, gkeabi.FeatureLabels, gkeabi.FeatureExplanation,
			gkeabi.FeatureStop, gkeabi.FeatureSeed, gkeabi.FeatureSuperko,
			gkeabi.FeatureHandicapBonus, gkeabi.FeatureCaptureDead, gkeabi.FeatureRestriction,
		},
		Options: []gkeabi.Option{
			gkeabi.IntOption(optionLevel, 10, 0, 10, "Strength: a lower level reads less and answers sooner"),
			gkeabi.IntOption(optionCache, 0, 0, 256, "Megabytes for the results of reading; 0 is GNU Go's own 10.7"),
		},
	})
	// The lock is shared, but a job must tell whose it is.
	d.New = func(gkeabi.Env) (gkeabi.Engine, error) { return &instance{}, nil }
	return d
}()

// An instance remembers the game that GNU Go has been following for it.
type instance struct {
	position     goban.Position
	level, cache int
}

// owner is the instance whose reading GNU Go has kept, if any.
var owner *instance

// tripwire picks the jobs that are to break an assertion. Only tests set it.
var tripwire func(*gkeabi.Job) bool

// continues reports whether the job goes on with the game that GNU Go has kept.
// GNU Go carries what it has read from one move to the next, and that colors
// its answers. So anything else starts from a new GNU Go.
func (in *instance) continues(job *gkeabi.Job) bool {
	change := job.Position.Since(in.position)
	return owner == in && !change.Restart && change.Undo == 0 &&
		in.level == job.Options.Int(optionLevel) && in.cache == job.Options.Int(optionCache)
}

func (in *instance) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	if owner != in {
		owner = nil
	}
	s := &search{job: job, board: job.Board()}
	if err := s.setQuestion(in.continues(job)); err != nil {
		return gkeabi.Report{}, err
	}

	err := in.answer(ctx, s)
	if err != nil && !errors.Is(err, ctx.Err()) {
		job.Log.Error("GNU Go failed", "error", err)
		owner = nil // what it kept may have led it there
		return gkeabi.Report{}, err
	}
	return s.report, nil
}

// answer improves s.report step by step, until it is complete or ctx ends.
func (in *instance) answer(ctx context.Context, s *search) error {
	job := s.job
	switch {
	case job.Kind == gkeabi.KindMove:
		return in.do(ctx, s, C.GNULINK_PLAY)
	case job.Kind == gkeabi.KindScore && job.Position.Rules.CaptureDead:
		s.report = finalReport(s.board, nil)
		return nil
	case job.Kind == gkeabi.KindScore:
		return in.do(ctx, s, C.GNULINK_SETTLE)
	case job.Position.Passes() < 2:
		return in.do(ctx, s, C.GNULINK_ANALYZE)
	}
	err := in.do(ctx, s, C.GNULINK_SETTLE)
	if err == nil && !s.board.Closed(s.report.DeadStones(job.Position.Size)) {
		return in.do(ctx, s, C.GNULINK_ANALYZE) // two passes in an open game
	} else if job.Position.Rules.CaptureDead {
		s.report = finalReport(s.board, nil)
	}
	return err
}

func (in *instance) do(ctx context.Context, s *search, task C.int) error {
	job := s.job
	level := job.Options.Int(optionLevel)
	s.report = guess(job, s.board)

	// GNU Go weighs its moves only at the end of a search. When time is short,
	// a search at the lowest level goes first, and leaves no trace.
	if deadline, ok := ctx.Deadline(); ok && level > 0 && time.Until(deadline) < shortTime {
		hasty := task
		if task == C.GNULINK_PLAY {
			hasty = C.GNULINK_ANALYZE // which never resigns
		}
		if err := s.ask(ctx, hasty, 0); err != nil {
			return err
		}
		job.Publish(s.report)
	}
	if err := s.ask(ctx, task, level); err != nil || task == C.GNULINK_SETTLE {
		return err
	}
	if err := s.call(ctx, C.gnulink_keep); err != nil {
		return err
	}
	owner = in
	*in = instance{job.Position.With(), level, job.Options.Int(optionCache)}

	if task == C.GNULINK_ANALYZE && len(s.report.BestMoves) == 0 && job.Restriction.IsZero() {
		s.c.question.resume = 1
		return s.ask(ctx, C.GNULINK_SETTLE, level)
	}
	return nil
}

// A search is one job's dealings with GNU Go.
type search struct {
	job    *gkeabi.Job
	board  *goban.Board
	report gkeabi.Report // the best so far
	c      C.gnulink_job
}

func (s *search) call(ctx context.Context, function unsafe.Pointer) error {
	c := s.c // cgo takes no pointer into memory that holds Go pointers
	err := guard.Call(ctx, function, unsafe.Pointer(&c))
	s.c = c
	return err
}

// ask runs one search, and takes what it finds into the report.
func (s *search) ask(ctx context.Context, task C.int, level int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.c.question.task, s.c.question.level, s.c.answer = task, C.int(level), C.gnulink_answer{}
	err := s.call(ctx, C.gnulink_think)
	switch {
	case err != nil && !errors.Is(err, ctx.Err()):
	case task == C.GNULINK_SETTLE:
		s.takeFinalAnswer(err == nil)
	case err == nil:
		s.takeAnswer()
	default:
		if err := s.call(ctx, C.gnulink_salvage); err != nil {
			return err
		}
		s.takePartialAnswer()
	}
	return err
}
