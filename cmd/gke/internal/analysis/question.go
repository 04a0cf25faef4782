package analysis

import (
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// A Question is one position that is not part of a study. Its caller runs the jobs.
type Question struct {
	position goban.Position
	region   *region
}

// NewQuestion takes a region as Plan.Region has it, or "" for the whole board.
func NewQuestion(position goban.Position, region string) (q Question, err error) {
	if q.position = position; region != "" {
		q.region, err = newRegion(region, position)
	}
	return q, err
}

// Corners returns the region as draw.Board has it.
func (q Question) Corners() *[2]goban.Point {
	if q.region == nil {
		return nil
	}
	return (*[2]goban.Point)(&q.region.box)
}

// Request returns a request that asks the question.
func (q Question) Request(request gkeabi.Request) gkeabi.Request {
	if request.Position = q.position; q.region != nil {
		return q.region.restrict(request)
	}
	return request
}

// Evaluate takes the engine's answer to the request.
func (q Question) Evaluate(result host.Result) (*Evaluation, error) {
	board, err := goban.NewBoard(q.position)
	if err != nil {
		return nil, err
	}
	e := newEvaluation(0, q.position, board)
	for _, m := range q.position.Moves {
		if m.Kind != goban.Setup {
			e.number++
		}
	}
	if e.result, e.region = result, q.region; q.region != nil {
		e.result = q.region.trim(result)
	}
	e.interpret(board)
	return e, nil
}

// IsProblem reports whether a record's first position looks like a local problem:
// a fight between several stones of each color, on at most half of the board.
func IsProblem(start goban.Position) bool {
	const fewest = 3
	for _, c := range []goban.Color{goban.Black, goban.White} {
		if len(slices.DeleteFunc(slices.Clone(start.Moves), func(m goban.Move) bool { return m.Color != c })) < fewest {
			return false
		}
	}
	r, err := newRegion(AutoRegion, start)
	return err == nil && (r.box[1].X-r.box[0].X+1)*(r.box[1].Y-r.box[0].Y+1) <= start.Size.Area()/2
}
