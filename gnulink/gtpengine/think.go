package gtpengine

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
)

func (p *program) think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	if err := p.show(ctx, job.Position); err != nil {
		return gkeabi.Report{}, err
	}
	switch {
	case stopped(ctx):
		return gkeabi.Report{}, ctx.Err()
	case job.Kind == gkeabi.KindScore:
		return p.score(ctx, job.Position)
	case job.Kind == gkeabi.KindMove:
		move, err := p.generate(ctx, job, "genmove")
		return gkeabi.Report{Move: move}, err
	case p.dialect() != "":
		return p.stream(ctx, job)
	}
	return p.analyze(ctx, job)
}

// generate asks for a move with genmove, which also plays it, or reg_genmove.
func (p *program) generate(ctx context.Context, job *gkeabi.Job, command string) (goban.Move, error) {
	if err := p.limit(ctx, job); err != nil {
		return goban.Move{}, err
	}
	mover, held := job.Position.Next(), p.held
	p.held = goban.Position{}
	var limit time.Duration
	if clock := job.Limits.Clock; clock != nil {
		limit = max(clock.Main+clock.Increment+clock.Period*time.Duration(clock.Periods), 0) + p.timeout
	}
	text, err := p.await(ctx, limit, command+" "+colorName(mover))
	if err != nil {
		return goban.Move{}, err
	}
	move, err := held.Size.ParseMove(mover, text)
	if err != nil {
		return move, fmt.Errorf("the GTP program's answer to %s: %w", command, err)
	}
	if p.held = held; command == "genmove" && move.Kind != goban.Resign {
		p.held.Moves = append(held.Moves, move)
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
	board, err := goban.NewBoard(job.Position)
	if err != nil {
		return report, err
	}
	report.BestMoves = []gkeabi.Candidate{}
	for words := strings.Fields(text); len(words) >= 2; words = words[2:] {
		move, badMove := board.Size().ParseMove(job.Position.Next(), words[0])
		value, badValue := strconv.ParseFloat(words[1], 32)
		if badMove == nil && badValue == nil && board.Legal(move) {
			report.BestMoves = append(report.BestMoves, gkeabi.Candidate{Move: move, Value: &value})
		}
	}
	return report, nil
}

// score counts the game here, from the program's dead stones, so that the
// result follows the job's rules and agrees with the map.
func (p *program) score(ctx context.Context, position goban.Position) (report gkeabi.Report, err error) {
	if !p.knows["final_status_list"] {
		if p.knows["final_score"] {
			report.Score, err = p.askScore(ctx, "final_score")
		}
		return report, err
	}
	board, err := goban.NewBoard(position)
	if err != nil {
		return report, err
	}
	dead, err := p.askStones(ctx, board, "dead")
	if err != nil {
		return report, err
	}
	seki, err := p.askStones(ctx, board, "seki")
	if optional(err) != nil {
		return report, err
	}
	report.Score, report.Status = new(board.Score(dead)), gkeabi.StatusMap(board, dead)
	for _, point := range seki {
		if status := &report.Status[position.Size.Index(point)]; *status == gkeabi.Alive {
			*status = gkeabi.Seki
		}
	}
	return report, nil
}

func (p *program) askStones(ctx context.Context, board *goban.Board, status string) ([]goban.Point, error) {
	text, err := p.await(ctx, 0, "final_status_list "+status)
	if err != nil {
		return nil, err
	}
	var stones []goban.Point
	for _, vertex := range strings.Fields(text) {
		point, err := board.Size().ParseVertex(vertex)
		if err != nil {
			return nil, fmt.Errorf("the GTP program's list of %s stones: %w", status, err)
		}
		stones = append(stones, point)
	}
	return stones, nil
}

func (p *program) askScore(ctx context.Context, command string) (*float64, error) {
	text, err := p.await(ctx, 0, command)
	if err != nil {
		return nil, err
	}
	text, _, _ = strings.Cut(text, " ")
	score, err := gtp.ParseScore(text)
	if err != nil {
		return nil, fmt.Errorf("the GTP program's answer to %s: %w", command, err)
	}
	return &score, nil
}
