// SPDX-License-Identifier: GPL-3.0-or-later

//go:build cgo && gnugo

package gnugo

// #include "bridge.h"
import "C"

import (
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// takeAnswer makes a complete answer of GNU Go's the report.
func (s *search) takeAnswer() {
	s.takeJudgement()
	s.takeMoves(s.choices())
	if s.c.answer.resign != 0 {
		s.report.Move = s.job.Position.Next().Resign()
		s.report.Explanation += "GNU Go sees no hope, and resigns.\n"
	}
}

// takePartialAnswer takes what a stopped search had found. The moves of an
// earlier search that was complete are better than its own.
func (s *search) takePartialAnswer() {
	if s.c.answer.examined != 0 {
		s.takeJudgement()
	}
	if choices := s.choices(); len(choices) > 0 && s.report.BestMoves == nil {
		s.takeMoves(choices)
		s.report.Explanation += "GNU Go was stopped before it had weighed all moves.\n"
	}
}

// takeFinalAnswer counts the game. A count that was stopped knows only the
// first judgement of the stones, which is worth less than an earlier report.
func (s *search) takeFinalAnswer(complete bool) {
	if complete || s.c.answer.examined != 0 && s.report.Status == nil {
		s.report = finalReport(s.board, gkeabi.Report{Status: s.status()}.DeadStones(s.board.Size()))
		s.report.Nodes = int64(s.c.answer.nodes)
	}
}

func (s *search) takeJudgement() {
	a, r := &s.c.answer, &s.report
	r.Range = &gkeabi.Range{Low: float64(a.low), High: float64(a.high)}
	r.Score = new((r.Range.Low + r.Range.High) / 2)
	r.Nodes = int64(a.nodes)
	r.Status = s.status()
	r.Ownership = make([]float64, len(r.Status))
	for i := range r.Ownership {
		r.Ownership[i] = float64(a.ownership[i])
	}
}

func (s *search) takeMoves(choices []choice) {
	r := &s.report
	r.Move, r.BestMoves = s.job.Position.Next().Pass(), []gkeabi.Candidate{}
	for _, c := range choices {
		r.BestMoves = append(r.BestMoves, gkeabi.Candidate{Move: c.move, Value: new(c.value)})
	}
	if len(choices) > 0 {
		r.Move = choices[0].move
	}
	r.Labels, r.Explanation = explain(s.board, choices)
	if len(choices) == 0 && !s.job.Restriction.IsZero() {
		r.BestMoves, r.Explanation = nil, "GNU Go sees no good in the moves that it may make.\n"
		if !s.job.Restriction.Permits(r.Move) {
			r.Move = guess(s.job, s.board).Move
		}
	}
}

func (s *search) status() []gkeabi.Status {
	size := s.board.Size()
	status := make([]gkeabi.Status, size.Area())
	for i := range status {
		status[i] = gkeabi.Status(s.c.answer.status[i])
		if status[i] == gkeabi.NoStone && s.board.At(size.Point(i)) != goban.Empty {
			status[i] = gkeabi.Dead // it has no liberty, and GNU Go never saw it
		}
	}
	return status
}

// choices lists GNU Go's moves, best first. It also values moves that ko
// forbids, and knows superko only as far back as it remembers: those go.
func (s *search) choices() []choice {
	var choices []choice
	size := s.board.Size()
	for _, c := range s.c.answer.candidates[:s.c.answer.candidate_count] {
		next := choice{move: s.job.Position.Next().Play(size.Point(int(c.point))), value: float64(c.value)}
		if !s.board.Legal(next.move) || !s.job.Restriction.Permits(next.move) {
			continue
		}
		for _, r := range c.reasons[:c.reason_count] {
			why := reason{text: C.GoString(&r.text[0])}
			for _, point := range r.points {
				if point != C.GNULINK_NOWHERE {
					why.points = append(why.points, size.Point(int(point)))
				}
			}
			next.reasons = append(next.reasons, why)
		}
		choices = append(choices, next)
	}
	return choices
}
