package match

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/sgfclock"
)

// A game is one in progress. It is over once result.End is set. Its methods
// return an error only for what must stop the whole match.
type game struct {
	settings *Settings
	players  [goban.White + 1]*mover
	referee  *Contender // may be nil

	*goban.Game
	record *sgf.Node
	last   *sgf.Node // of record
	result Result

	opening  int      // its moves
	searches []search // if they are to be recorded
	caveats  []string

	passes   int   // in a row, since the game began or was played on
	disputed bool  // the dead stones were disputed, and no stone has been played since
	stopped  *stop // set once they have played on under territory scoring
}

// A mover is a contender for the length of one game.
type mover struct {
	*Contender
	side   Side
	effort *Effort
	clock  *host.Clock // may be nil
}

func newGame(s *Settings, t Table, number int) (*game, error) {
	g := &game{settings: s, referee: t.Referee}
	var err error
	if g.Game, err = s.opening(PairOf(number)); err != nil {
		return nil, err
	}
	g.result = Result{
		Version: journal.Version, Game: number, SGF: gameFile(number),
		Seed: s.gameSeed(number), Moves: countMoves(g.Position()),
	}
	g.opening = g.result.Moves
	black, white := &mover{Contender: t.A, side: A, effort: &g.result.A}, &mover{Contender: t.B, side: B, effort: &g.result.B}
	if number%2 == 0 {
		black, white = white, black
	}
	g.players[goban.Black], g.players[goban.White], g.result.Black = black, white, black.side
	for _, p := range g.players[goban.Black:] {
		if rule := p.Limits.Clock; rule != nil {
			p.clock = &host.Clock{Rule: *rule, Left: *rule, Margin: s.Margin}
		}
	}
	g.record = sgf.New(g.Position())
	if g.last = g.record.Last(); g.result.Moves > 0 {
		g.last.AddComment("End of the opening.")
	}
	return g, nil
}

func (g *game) play(ctx context.Context) (err error) {
	for err == nil && g.result.End == "" {
		switch {
		case g.passes == 2:
			err = g.count(ctx)
		case g.result.Moves >= g.settings.MaxMoves:
			g.end(EndMoveLimit, goban.Result{By: goban.Void}, fmt.Sprintf("no result after %d moves", g.result.Moves))
		default:
			err = g.turn(ctx)
		}
	}
	return err
}

// turn asks for one move, and plays it or ends the game.
func (g *game) turn(ctx context.Context) error {
	color := g.Next()
	p := g.players[color]
	if err := p.start(ctx); err != nil {
		return err
	}
	var left time.Duration
	if p.clock != nil {
		left = max(p.clock.Allowance()-p.clock.Margin, 0)
	}
	answer, err := p.move(ctx, g.Game, p.clock, g.result.Seed)
	used := answer.Elapsed.Round(time.Microsecond)
	if used > 0 {
		p.effort.add(Effort{Moves: 1, Seconds: used.Seconds(), LongestSeconds: used.Seconds(), Nodes: answer.Nodes})
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case p.clock != nil && p.clock.Fallen:
		g.lose(color, EndTime, fmt.Sprintf("%v took %v with %v left", color, used.Round(time.Millisecond), left.Round(time.Millisecond)))
	case errors.Is(err, host.ErrNoMove):
		g.lose(color, EndTime, fmt.Sprintf("%v had no move when its time was up", color))
	case errors.Is(err, host.ErrIllegalMove) && !errors.Is(err, host.ErrFailed):
		g.lose(color, EndIllegalMove, err.Error())
	case err != nil:
		return g.forfeit(color, err)
	case answer.Move.Kind == goban.Resign:
		g.lose(color, EndResignation, "")
	default:
		move, drawn := g.sample(p, answer)
		if err := g.advance(move); err != nil {
			return err
		}
		if g.settings.Record {
			g.note(p, move, drawn, answer)
		}
	}
	return nil
}

// advance plays a move that has been judged.
func (g *game) advance(move goban.Move) error {
	if err := g.Apply(move); err != nil {
		return err
	}
	g.last = g.last.Append(move)
	g.result.Moves++
	if g.passes++; move.Kind == goban.Play {
		g.passes, g.disputed = 0, false
	}
	if c := g.players[move.Color].clock; c != nil {
		sgfclock.SetLeft(g.last, move.Color, c.Rule, c.Reading())
	}
	return nil
}

// forfeit ends the game over an engine's error, or else returns that.
func (g *game) forfeit(color goban.Color, err error) error {
	end, ok := fault(err)
	if !ok {
		return fmt.Errorf("%s, in game %d: %w", g.players[color].Role, g.result.Game, err)
	}
	const longest = 2000 // a dying engine may say a lot
	g.lose(color, end, fmt.Sprintf("%v: %.*s", color, longest, err))
	return nil
}

func (g *game) lose(loser goban.Color, end End, detail string) {
	result := goban.Result{Winner: loser.Opponent(), By: goban.ByForfeit}
	switch end {
	case EndResignation:
		result.By = goban.ByResignation
	case EndTime:
		result.By = goban.ByTime
	}
	g.end(end, result, detail)
}

func (g *game) end(end End, result goban.Result, detail string) {
	r := &g.result
	r.End, r.Winner, r.Outcome, r.Detail = end, Nobody, result.String(), detail
	if result.Winner != goban.Empty {
		r.Winner = g.players[result.Winner].side
	}
	r.Fingerprint, r.Finished = fingerprint(g.Position()), time.Now().UTC().Truncate(time.Second)
}
