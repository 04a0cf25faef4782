package match

import (
	"context"
	"fmt"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// A game is one in progress. It is over once result.End is set. Its methods
// return an error only for what must stop the whole match.
type game struct {
	settings *Settings
	players  [goban.White + 1]*player
	referee  *seat // may be nil

	position goban.Position
	board    *goban.Board
	record   *sgf.Node
	last     *sgf.Node // of record
	result   Result

	passes   int  // in a row, since the game began or was played on
	disputed bool // the dead stones were disputed, and no stone has been played since
}

// A player is a seat for the length of one game.
type player struct {
	*seat
	side   Side
	effort *Effort
	clock  *clock // may be nil
}

func newGame(s *Settings, t table, number int) (*game, error) {
	g := &game{settings: s, referee: t.referee}
	var err error
	if g.position, g.board, err = s.opening(pairOf(number)); err != nil {
		return nil, err
	}
	g.result = Result{
		Version: formatVersion, Game: number, SGF: gameFile(number),
		Seed: s.gameSeed(number), Moves: countMoves(g.position),
	}
	black, white := &player{seat: t.a, side: A, effort: &g.result.A}, &player{seat: t.b, side: B, effort: &g.result.B}
	if number%2 == 0 {
		black, white = white, black
	}
	g.players[goban.Black], g.players[goban.White], g.result.Black = black, white, black.side
	for _, p := range g.players[goban.Black:] {
		if rule := p.Limits.Clock; rule != nil {
			p.clock = &clock{rule: *rule, left: *rule, margin: s.Margin}
		}
	}
	g.record = sgf.New(g.position)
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
			g.end(EndMoveLimit, goban.Empty, "Void", fmt.Sprintf("no result after %d moves", g.result.Moves))
		default:
			err = g.turn(ctx)
		}
	}
	return err
}

// turn asks for one move, and plays it or ends the game.
func (g *game) turn(ctx context.Context) error {
	color := g.position.Next()
	p := g.players[color]
	if err := p.start(ctx); err != nil {
		return err
	}
	request := gkeabi.Request{Kind: gkeabi.KindMove, Position: g.position, Limits: p.Limits, Seed: g.result.Seed}
	limit := p.Limits.Time
	if p.clock != nil {
		request.Limits.Clock, limit = p.clock.reading(), max(p.clock.allowance(), time.Nanosecond)
	}
	began := time.Now()
	answer, err := p.run(ctx, request, p.patience(limit))
	used := time.Since(began).Round(time.Microsecond)
	if err != nil {
		return g.forfeit(color, err)
	}
	p.effort.add(Effort{Moves: 1, Seconds: used.Seconds(), LongestSeconds: used.Seconds(), Nodes: answer.Nodes})

	move := answer.Move
	move.Color = color
	switch {
	case p.clock != nil && used > limit:
		g.lose(color, EndTime, fmt.Sprintf("%v took %v with %v left", color,
			used.Round(time.Millisecond), max(limit-p.clock.margin, 0).Round(time.Millisecond)))
	case move.Kind == goban.NoMove && answer.Stopped:
		g.lose(color, EndTime, fmt.Sprintf("%v had no move when its time was up", color))
	case move.Kind == goban.Resign:
		g.lose(color, EndResignation, "")
	default:
		if err := g.board.Play(move); err != nil {
			g.lose(color, EndIllegalMove, err.Error())
		} else {
			g.advance(move, used)
		}
	}
	return nil
}

// advance takes note of a move that the board has accepted.
func (g *game) advance(move goban.Move, used time.Duration) {
	g.position.Moves, g.position.ToMove = append(g.position.Moves, move), goban.Empty
	g.last = g.last.Append(move)
	g.result.Moves++
	if g.passes++; move.Kind == goban.Play {
		g.passes, g.disputed = 0, false
	}
	if c := g.players[move.Color].clock; c != nil {
		c.charge(used)
		noteTime(g.last, move.Color, c)
	}
}

// forfeit ends the game over an engine's error, or else returns that.
func (g *game) forfeit(color goban.Color, err error) error {
	end, ok := fault(err)
	if !ok {
		return fmt.Errorf("%s, in game %d: %w", g.players[color].role, g.result.Game, err)
	}
	const longest = 2000 // a dying engine may say a lot
	g.lose(color, end, fmt.Sprintf("%v: %.*s", color, longest, err))
	return nil
}

func (g *game) lose(loser goban.Color, end End, detail string) {
	letter := "F"
	switch end {
	case EndResignation:
		letter = "R"
	case EndTime:
		letter = "T"
	}
	g.end(end, loser.Opponent(), initial(loser.Opponent())+"+"+letter, detail)
}

func (g *game) end(end End, winner goban.Color, outcome, detail string) {
	r := &g.result
	r.End, r.Winner, r.Outcome, r.Detail = end, Nobody, outcome, detail
	if winner != goban.Empty {
		r.Winner = g.players[winner].side
	}
	r.Fingerprint, r.Finished = fingerprint(g.position), time.Now().UTC().Truncate(time.Second)
}
