package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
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
	var failures []string
	// A count that fails is no opinion. The game is over, and nobody loses it by that.
	ask := func(c *Contender) (host.Count, error) {
		count, err := c.count(ctx, g.Game, g.result.Seed)
		if _, enginesFault := fault(err); enginesFault && !errors.Is(err, host.ErrStart) {
			failures = append(failures, fmt.Sprintf("%s could not count: %.2000s", c.Role, err))
		} else if err != nil {
			return count, fmt.Errorf("%s, in game %d: %w", c.Role, g.result.Game, err)
		} else if !count.Known && c.engine.Info().Supports(gkeabi.FeatureDeadStones) {
			failures = append(failures, c.Role+" named no dead stones")
		}
		return count, nil
	}
	for color := goban.Black; color <= goban.White; color++ {
		if count, err := ask(g.players[color].Contender); err != nil {
			return err
		} else if count.Known {
			opinions = append(opinions, opinion{color, count})
		}
	}
	if len(opinions) == 2 && slices.Equal(opinions[0].Dead, opinions[1].Dead) {
		g.score(opinions[0].Dead, byAgreement, opinions[0].doubt(), opinions[1].doubt())
		return nil
	}
	if g.referee != nil {
		if count, err := ask(g.referee); err != nil {
			return err
		} else if count.Known {
			g.score(count.Dead, byReferee, append(failures, count.Doubt)...)
			return nil
		}
	}
	if !g.disputed && len(opinions) > 0 && g.result.Moves+2 <= g.settings.MaxMoves {
		g.passes, g.disputed = 0, true
		g.last.AddComment("No agreement on the dead stones: play goes on.")
		if g.stopped == nil && g.settings.Rules.Scoring == goban.TerritoryScoring {
			g.stopped = &stop{g.Board().Clone(), g.last}
		}
		return nil
	}
	var dead []goban.Point // none, if both engines leave it to the board
	var err error
	if len(opinions) > 0 || len(failures) > 0 {
		dead, err = g.undisputed(ctx, opinions)
	}
	if err == nil {
		g.score(dead, byFallback, failures...)
	}
	return err
}

// A stop is where both players first passed.
type stop struct {
	board *goban.Board
	node  *sgf.Node
}

// dead returns the stones that play after the stop has shown to be dead: the
// chains whose every point went to the opponent.
func (s stop) dead(end *goban.Board, count goban.Count) (dead []goban.Point) {
	size := s.board.Size()
	survives := func(p goban.Point) bool {
		owner := end.At(p)
		if owner == goban.Empty || slices.Contains(count.Dead, p) {
			owner = count.Territory[size.Index(p)]
		}
		return owner != s.board.At(p).Opponent()
	}
	for p := range size.Points() {
		if s.board.At(p) != goban.Empty && !survives(p) {
			if chain, _ := s.board.Group(p); !slices.ContainsFunc(chain, survives) {
				dead = append(dead, p)
			}
		}
	}
	return dead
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
// board. A stone lives if either player says so. The reference engine speaks for
// the stones of a player without an opinion.
func (g *game) undisputed(ctx context.Context, opinions []opinion) ([]goban.Point, error) {
	var second []goban.Point
	if len(opinions) == 2 {
		second = opinions[1].Dead
	} else {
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
	if len(opinions) == 0 {
		return second, nil
	}
	first := opinions[0]
	return slices.DeleteFunc(slices.Clone(first.Dead), func(p goban.Point) bool {
		conceded := len(opinions) == 1 && g.Board().At(p) == first.of
		return !conceded && !slices.Contains(second, p)
	}), nil
}

func (g *game) score(dead []goban.Point, by string, details ...string) {
	count, node := g.Board().Count(dead), g.last
	if s := g.stopped; s != nil { // so that the stones played since cost nothing
		count, node = s.board.Count(s.dead(g.Board(), count)), s.node
		g.last.AddComment("Counted as the board stood when both first passed.")
	}
	node.AddComment(count.Sum.String())
	g.result.ScoredBy = by
	g.end(EndScore, goban.Counted(count.Score), strings.TrimSpace(strings.Join(details, "\n")))
	node.SetTerritory(g.settings.Size, count.Territory)
}
