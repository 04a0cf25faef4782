package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/refengine"
)

// count follows two passes. It ends the game, or has the engines play on.
func (g *game) count(ctx context.Context) error {
	if g.settings.Rules.CaptureDead {
		g.score(nil, byRules)
		return nil
	}
	var opinions []opinion
	for color := goban.Black; color <= goban.White; color++ {
		count, err := g.players[color].count(ctx, g.Game, g.result.Seed)
		if err != nil && !merelyFailed(err) {
			return g.forfeit(color, err)
		}
		if count.Known {
			opinions = append(opinions, opinion{color, count})
		}
	}
	if len(opinions) == 2 && slices.Equal(opinions[0].Dead, opinions[1].Dead) {
		g.score(opinions[0].Dead, byAgreement, opinions[0].doubt(), opinions[1].doubt())
		return nil
	}
	detail := ""
	if g.referee != nil {
		count, err := g.referee.count(ctx, g.Game, g.result.Seed)
		if count.Known {
			g.score(count.Dead, byReferee, count.Doubt)
			return nil
		}
		detail = "the referee named no dead stones"
		if err != nil {
			if _, ok := fault(err); !ok {
				return fmt.Errorf("the referee, in game %d: %w", g.result.Game, err)
			}
			detail = fmt.Sprintf("the referee: %.2000s", err)
		}
	}
	if !g.disputed && len(opinions) > 0 && g.result.Moves+2 <= g.settings.MaxMoves {
		g.passes, g.disputed = 0, true
		g.last.AddComment("No agreement on the dead stones: play goes on.")
		return nil
	}
	dead, err := g.undisputed(ctx, opinions)
	if err == nil {
		g.score(dead, byFallback, detail)
	}
	return err
}

// An opinion is one player's count.
type opinion struct {
	of goban.Color
	host.Count
}

func (o opinion) doubt() string {
	if o.Doubt == "" {
		return ""
	}
	return fmt.Sprintf("%v: %s", o.of, o.Doubt)
}

// undisputed returns the stones that go when nobody would show a claim on the
// board. A stone lives if either player says so. Where only one has an opinion,
// the reference engine speaks for the other's stones.
func (g *game) undisputed(ctx context.Context, opinions []opinion) ([]goban.Point, error) {
	if len(opinions) == 0 {
		return nil, nil
	}
	first, second := opinions[0], opinions[len(opinions)-1].Dead
	if len(opinions) == 1 {
		reader := host.Player{
			Open:    host.Linked(refengine.Descriptor()).Open,
			Request: gkeabi.Request{Threads: 1, Limits: gkeabi.Limits{Nodes: leastScoringNodes}},
		}
		defer reader.Close()
		count, err := reader.Count(ctx, g.Game)
		if err != nil || ctx.Err() != nil {
			return nil, fmt.Errorf("counting game %d: %w", g.result.Game, cmp.Or(ctx.Err(), err))
		}
		second = count.Dead
	}
	return slices.DeleteFunc(slices.Clone(first.Dead), func(p goban.Point) bool {
		conceded := len(opinions) == 1 && g.Board().At(p) == first.of
		return !conceded && !slices.Contains(second, p)
	}), nil
}

func (g *game) score(dead []goban.Point, by string, details ...string) {
	count := g.Board().Count(dead)
	g.result.ScoredBy = by
	g.end(EndScore, goban.Counted(count.Score), strings.TrimSpace(strings.Join(details, "\n")))
	g.last.SetTerritory(g.settings.Size, count.Territory)
}
