package gtpengine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
)

// score counts the game here, from the program's dead stones, so that the
// result follows the job's rules and agrees with the map. If the program's own
// score contradicts that, the range runs from the one to the other.
func (p *program) score(ctx context.Context, job *gkeabi.Job) (report gkeabi.Report, err error) {
	board := job.Board()
	if !p.knows["final_status_list"] {
		if p.knows["final_score"] {
			report.Score, err = p.askScore(ctx, "final_score")
		}
		return report, err
	}
	dead, err := p.askStones(ctx, board, "dead")
	if err != nil {
		return report, err
	}
	if len(dead) > 0 {
		p.namesDead = new(true)
	} else if p.namesDead == nil {
		if err := p.probeDead(ctx, job.Position); errors.Is(err, gtp.ErrCrashed) {
			return gkeabi.FinalReport(board, nil), nil // of our question, after it had answered the job's
		} else if err != nil {
			return report, err
		}
	}
	if !*p.namesDead {
		return gkeabi.Report{Explanation: "The program never names a dead stone.\n"}, nil
	}
	seki, err := p.askStones(ctx, board, "seki")
	if optional(err) != nil {
		return report, err
	}
	report = gkeabi.FinalReport(board, dead)
	for _, point := range seki {
		if status := &report.Status[board.Size().Index(point)]; *status == gkeabi.Alive {
			*status = gkeabi.Seki
		}
	}
	if !p.knows["final_score"] {
		return report, nil
	}
	// A program that was not told the rules may count a point or two otherwise.
	if own, err := p.askScore(ctx, "final_score"); own != nil && math.Abs(*own-*report.Score) > 2 {
		report.Range = &gkeabi.Range{Low: min(*own, *report.Score), High: max(*own, *report.Score)}
		report.Explanation = "The program's own score is " + goban.FormatScore(*own) + ".\n"
	} else if p.ended() {
		return report, err
	}
	return report, nil
}

// probeDead finds out whether an empty list means anything: Leela Zero gives no
// other. It shows the program a stone that is plainly dead, and then the game again.
func (p *program) probeDead(ctx context.Context, game goban.Position) error {
	size := game.Size
	if min(size.Width, size.Height) < 5 {
		p.namesDead = new(true) // too small for a plain case
		return nil
	}
	// Each side has half of the board and two eyes, and one of Black's holds a white stone in
	// atari. A playout of a lopsided board would end early, by the mercy rule, and spare it.
	eyes := []goban.Point{{X: 1}, {X: 3}, {X: 1, Y: size.Height - 1}, {X: 3, Y: size.Height - 1}}
	probe := goban.Position{Size: size, Rules: game.Rules, Komi: game.Komi}
	for point := range size.Points() {
		switch {
		case slices.Contains(eyes, point):
		case point == goban.Point{} || 2*point.Y >= size.Height:
			probe.Moves = append(probe.Moves, goban.White.Setup(point))
		default:
			probe.Moves = append(probe.Moves, goban.Black.Setup(point))
		}
	}
	if err := p.show(ctx, probe); err != nil {
		return err
	}
	text, err := p.await(ctx, 0, "final_status_list dead")
	if err != nil {
		return err
	}
	p.namesDead = new(strings.TrimSpace(text) != "")
	return p.show(ctx, game)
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
