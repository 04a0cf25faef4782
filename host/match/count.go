package match

import (
	"context"
	"fmt"
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// leastScoringNodes keeps a tiny node limit for moves from spoiling the count.
const leastScoringNodes = 2000

// count follows two passes. It ends the game, or has the engines play on.
func (g *game) count(ctx context.Context) error {
	var opinions [][]goban.Point
	for color := goban.Black; color <= goban.White; color++ {
		dead, known, err := g.deadStones(ctx, g.players[color].seat)
		if err != nil && !merelyFailed(err) {
			return g.forfeit(color, err)
		}
		if known {
			opinions = append(opinions, dead)
		}
	}
	if len(opinions) == 2 && slices.Equal(opinions[0], opinions[1]) {
		g.score(opinions[0], byAgreement, "")
		return nil
	}
	detail := ""
	if g.referee != nil {
		dead, known, err := g.deadStones(ctx, g.referee)
		if known {
			g.score(dead, byReferee, "")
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
	// Neither would show its claim on the board, so a stone lives if one says so.
	var dead []goban.Point
	if len(opinions) > 0 {
		other := opinions[len(opinions)-1]
		dead = slices.DeleteFunc(slices.Clone(opinions[0]), func(p goban.Point) bool { return !slices.Contains(other, p) })
	}
	g.score(dead, byFallback, detail)
	return nil
}

// deadStones asks for an engine's opinion, off the clock. It may have none.
func (g *game) deadStones(ctx context.Context, s *seat) (dead []goban.Point, known bool, err error) {
	if err := s.start(ctx); err != nil {
		return nil, false, err
	}
	if !s.engine.Info().Supports(gkeabi.FeatureDeadStones) {
		return nil, false, nil
	}
	request := gkeabi.Request{Kind: gkeabi.KindScore, Position: g.position, Seed: g.result.Seed}
	if s.Limits.Nodes > 0 { // an engine's default might be a time, which is not repeatable
		request.Limits.Nodes = max(s.Limits.Nodes, leastScoringNodes)
	}
	answer, err := s.run(ctx, request, s.patience(0))
	return answer.DeadStones(g.position.Size), err == nil && answer.Status != nil, err
}

func (g *game) score(dead []goban.Point, by, detail string) {
	outcome, winner := goban.FormatScore(g.board.Score(dead)), goban.Empty
	switch outcome[0] {
	case 'B':
		winner = goban.Black
	case 'W':
		winner = goban.White
	}
	g.result.ScoredBy = by
	g.end(EndScore, winner, outcome, detail)
	noteTerritory(g.last, g.board, dead)
}
