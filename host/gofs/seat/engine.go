package seat

import (
	"context"
	"errors"
	"fmt"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// Engine seats an engine. Every job takes its limits, seed and threads from
// request.
func Engine(e *host.Engine, request gkeabi.Request) Player { return engine{e, request} }

type engine struct {
	engine  *host.Engine
	request gkeabi.Request
}

func (e engine) run(ctx context.Context, kind gkeabi.Kind, p goban.Position) (host.Result, error) {
	e.request.Kind, e.request.Position = kind, p
	return e.engine.Run(ctx, e.request, nil)
}

func (e engine) Name() string { return e.engine.Info().Name }

func (e engine) Prepare(ctx context.Context, start goban.Position) error {
	// The time for a move is no limit on loading.
	if _, err := e.engine.Run(ctx, gkeabi.Request{Kind: gkeabi.KindPrepare}, nil); err != nil {
		return err
	}
	info, size := e.engine.Info(), start.Size
	switch {
	case min(size.Width, size.Height) < info.MinSize || max(size.Width, size.Height) > info.MaxSize:
		return fmt.Errorf("%s cannot play on %v: its boards have %d to %d lines", info.Name, size, info.MinSize, info.MaxSize)
	case size.Width != size.Height && !info.Supports(gkeabi.FeatureRectangular):
		return fmt.Errorf("%s cannot play on %v: its boards are square", info.Name, size)
	}
	return nil
}

func (e engine) Move(ctx context.Context, p goban.Position) (goban.Move, error) {
	result, err := e.run(ctx, gkeabi.KindMove, p)
	if err != nil {
		return goban.Move{}, err
	}
	board, err := goban.NewBoard(p)
	if err != nil {
		return goban.Move{}, err
	}
	// An engine that knows no superko would ask for the same move for ever.
	if !e.engine.Info().Supports(gkeabi.FeatureSuperko) && errors.Is(board.Clone().Play(result.Move), goban.ErrKo) {
		for _, candidate := range result.BestMoves {
			if board.Legal(candidate.Move) {
				return candidate.Move, nil
			}
		}
		return p.Next().Pass(), nil
	}
	return result.Move, nil
}

func (e engine) Count(ctx context.Context, p goban.Position) (float64, []goban.Point, error) {
	result, err := e.run(ctx, gkeabi.KindScore, p)
	if err != nil {
		return 0, nil, err
	}
	if result.Status == nil && result.Score != nil {
		return *result.Score, nil, nil
	}
	board, err := goban.NewBoard(p)
	if err != nil {
		return 0, nil, err
	}
	dead := result.DeadStones(p.Size)
	return board.Score(dead), dead, nil
}
