package seat

import (
	"context"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// Hosted seats an engine, which is started again after a crash or a hang.
func Hosted(player *host.Player) Occupant { return engine{player} }

type engine struct{ player *host.Player }

func (e engine) Name() string { return e.player.Info().Name }

func (e engine) Prepare(ctx context.Context, start goban.Position) error {
	if err := e.player.Prepare(ctx); err != nil {
		return err
	}
	return e.player.Info().CheckSize(start.Size)
}

func (e engine) Move(ctx context.Context, p goban.Position) (goban.Move, error) {
	game, err := goban.NewGame(p)
	if err != nil {
		return goban.Move{}, err
	}
	result, err := e.player.Move(ctx, game, nil, nil)
	return result.Move, err
}

func (e engine) Count(ctx context.Context, p goban.Position) (float64, []goban.Point, error) {
	game, err := goban.NewGame(p)
	if err != nil {
		return 0, nil, err
	}
	count, err := e.player.Count(ctx, game)
	if count.Doubt != "" && e.player.Warn != nil {
		e.player.Warn(count.Doubt)
	}
	return count.Score, count.Dead, err
}
