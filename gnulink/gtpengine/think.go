package gtpengine

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// Variants of genmove: for a game in which dead stones must be captured, and
// GNU Go's, which takes the vertices to choose from and plays nothing.
const (
	cleanup    = "kgs-genmove_cleanup"
	restricted = "restricted_genmove"
)

func (p *program) think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	if err := p.show(ctx, job.Position); err != nil {
		return gkeabi.Report{}, err
	}
	if stopped(ctx) {
		return gkeabi.Report{}, ctx.Err()
	}
	report, err := p.answer(ctx, job)
	if err == nil && job.Kind == gkeabi.KindAnalyze && p.knows[rawNetwork] && !stopped(ctx) {
		report.Policy, err = p.policy(context.Background(), job)
	}
	return report, err
}

func (p *program) answer(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	switch {
	case job.Position.Rules.CaptureDead && (job.Kind == gkeabi.KindScore || job.Kind == gkeabi.KindAnalyze && job.Position.Passes() >= 2):
		return gkeabi.FinalReport(job.Board(), nil), nil
	case job.Kind == gkeabi.KindScore:
		return p.score(ctx, job)
	case !job.Restriction.IsZero() && permitted(job) == nil:
		return gkeabi.Report{Move: goban.Empty.Pass()}, nil
	case p.dialect() != "" && job.Kind == gkeabi.KindAnalyze && job.Restriction.IsZero(), p.avoids && !job.Restriction.IsZero():
		return p.stream(ctx, job)
	case job.Kind == gkeabi.KindMove:
		move, err := p.generate(ctx, job, "genmove")
		return gkeabi.Report{Move: move}, err
	}
	return p.analyze(ctx, job)
}

// permitted names the legal plays that a job's restriction leaves.
func permitted(job *gkeabi.Job) (vertices []string) {
	board, mover := job.Board(), job.Position.Next()
	for point := range board.Size().Points() {
		if m := mover.Play(point); board.Legal(m) && job.Restriction.Permits(m) {
			vertices = append(vertices, board.Size().Vertex(point))
		}
	}
	return vertices
}

// generate asks for a move with genmove, which also plays it, or reg_genmove,
// or with the variant that the job needs.
func (p *program) generate(ctx context.Context, job *gkeabi.Job, command string) (goban.Move, error) {
	arguments, plays := []string{job.Position.Next().Letter()}, command == "genmove"
	if !job.Restriction.IsZero() {
		command, arguments, plays = restricted, append(arguments, permitted(job)...), false
	} else if job.Position.Rules.CaptureDead && p.knows[cleanup] && !p.knows["kata-set-rules"] {
		command, plays = cleanup, true
	}
	if err := p.limit(ctx, job); err != nil {
		return goban.Move{}, err
	}
	mover, held := job.Position.Next(), p.held
	p.held = goban.Position{}
	var limit time.Duration
	if clock := job.Limits.Clock; clock != nil {
		limit = max(clock.Main+clock.Increment+clock.Period*time.Duration(clock.Periods), 0) + p.timeout
	}
	text, err := p.await(ctx, limit, command+" "+strings.Join(arguments, " "))
	if err != nil {
		return goban.Move{}, err
	}
	move, err := held.Size.ParseMove(mover, text)
	if err != nil {
		return move, gkeabi.FailureMove.Wrap(fmt.Errorf("the GTP program's answer to %s: %w", command, err))
	}
	if !plays {
		p.held = held
	} else if move.Kind != goban.Resign { // which some programs play as a pass
		p.held = held
		p.held.Moves = append(held.Moves, move)
	}
	if move.Kind == goban.Pass && !job.Restriction.Permits(move) { // it sees no good in any of them
		return held.Size.ParseMove(mover, arguments[1])
	}
	return move, nil
}

// analyze gathers what a program without an analysis stream can say: its move,
// and with GNU Go's commands the best moves and a score.
func (p *program) analyze(ctx context.Context, job *gkeabi.Job) (report gkeabi.Report, err error) {
	if p.knows["estimate_score"] {
		if report.Score, err = p.askScore(ctx, "estimate_score"); err != nil {
			return report, err
		}
	}
	command := "genmove"
	if p.knows["reg_genmove"] {
		command = "reg_genmove"
	}
	if report.Move, err = p.generate(ctx, job, command); err != nil || !p.knows["top_moves"] {
		return report, err
	}
	text, err := p.ask(ctx, "top_moves")
	if err != nil {
		return report, err
	}
	board := job.Board()
	report.BestMoves = []gkeabi.Candidate{}
	for words := strings.Fields(text); len(words) >= 2; words = words[2:] {
		move, badMove := board.Size().ParseMove(job.Position.Next(), words[0])
		value, badValue := strconv.ParseFloat(words[1], 32)
		if badMove == nil && badValue == nil && board.Legal(move) && job.Restriction.Permits(move) {
			report.BestMoves = append(report.BestMoves, gkeabi.Candidate{Move: move, Value: &value})
		}
	}
	return report, nil
}
