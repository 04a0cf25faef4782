// SPDX-License-Identifier: GPL-3.0-or-later

//go:build cgo && gnugo

package gnugo

// #include "bridge.h"
import "C"

import (
	"slices"

	"github.com/gkekit/gkekit/goban"
)

func (s *search) setQuestion(resume bool) error {
	p, q := s.job.Position, &s.c.question
	*q = C.gnulink_question{
		cache_megabytes: C.int(s.job.Options.Int(optionCache)),
		seed:            C.uint(s.job.Seed), resume: flag(resume), trip: flag(tripwire != nil && tripwire(s.job)),
		size: C.int(p.Size.Width), komi: C.float(p.Komi), to_move: C.int(p.Next()),
		area_scoring: flag(p.Rules.Scoring == goban.AreaScoring), ko: C.int(p.Rules.Ko), suicide: flag(p.Rules.Suicide),
	}
	if p.Handicap >= 2 {
		q.handicap = C.int(p.Handicap)
		// By area, GNU Go gives White a point for each stone.
		q.komi += C.float(p.Rules.Bonus(p.Handicap) - goban.Rules{Scoring: p.Rules.Scoring}.Bonus(p.Handicap))
	}
	q.capture_dead, q.restricted = flag(p.Rules.CaptureDead), flag(!s.job.Restriction.IsZero())
	for point := range p.Size.Points() {
		q.allowed[p.Size.Index(point)] = C.uchar(flag(s.job.Restriction.Permits(p.Next().Play(point))))
	}

	// GNU Go takes a diagram and then moves. The diagram covers all setup, and
	// the moves that it would have forgotten anyway.
	split := max(len(p.Moves)-C.GNULINK_MAX_MOVES, 0)
	for i, m := range p.Moves {
		if m.Kind == goban.Setup {
			split = max(split, i+1)
		}
	}
	start := p
	start.Moves = p.Moves[:split]
	diagram, err := goban.NewBoard(start)
	if err != nil {
		return err
	}
	if diagram.Breathless() != nil {
		// GNU Go cannot hold such stones, so it would replay another game.
		split, diagram = len(p.Moves), s.board
	}

	omit := diagram.Breathless()
	for point := range p.Size.Points() {
		if i := p.Size.Index(point); !slices.Contains(omit, point) {
			q.stones[i] = C.uchar(diagram.At(point))
		}
	}
	q.taken_by_black, q.taken_by_white = C.int(diagram.Prisoners().ByBlack), C.int(diagram.Prisoners().ByWhite)
	for _, m := range p.Moves[:split] {
		q.earlier_moves += flag(m.Kind != goban.Setup)
	}
	q.move_count = C.int(len(p.Moves) - split)
	for i, m := range p.Moves[split:] {
		q.moves[i] = C.gnulink_move{color: C.int(m.Color), point: C.GNULINK_NOWHERE}
		if m.Kind == goban.Play {
			q.moves[i].point = C.int(p.Size.Index(m.Point))
		}
	}
	return nil
}

func flag(b bool) C.int {
	if b {
		return 1
	}
	return 0
}
