// Package analysis asks an engine about a game record, and presents the
// answers as text, JSON, an annotated record and a picture.
package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
)

// A Plan says which positions of a game to evaluate.
type Plan struct {
	Move   int      // after this many moves, or sgf.End
	All    bool     // and every position before that one
	WhatIf []string // then after these moves, by the players in turn

	// Rules and Komi replace the record's if they are not nil.
	Rules *goban.Rules
	Komi  *float64
}

// A Study is a plan for a game, and its results so far.
type Study struct {
	// Evaluations are in the order of play. A "what if" comes last.
	Evaluations []*Evaluation

	game   *sgf.Node
	plan   Plan
	whatIf []goban.Move
	engine string
}

// New checks that the plan is possible, before any engine spends time on it.
func New(game *sgf.Node, plan Plan) (*Study, error) {
	if plan.Move == sgf.End {
		plan.Move = game.Moves()
	}
	s := &Study{game: game, plan: plan}
	position, err := s.position(plan.Move)
	if err != nil {
		return nil, err
	}
	board, err := goban.NewBoard(position)
	if err != nil {
		return nil, err
	}
	turn := position.Next()
	for _, name := range plan.WhatIf {
		move, err := position.Size.ParseMove(turn, strings.TrimSpace(name))
		if err == nil {
			err = board.Play(move)
		}
		if err != nil {
			return nil, fmt.Errorf("what if: %w", err)
		}
		s.whatIf, turn = append(s.whatIf, move), turn.Opponent()
	}
	return s, nil
}

func (s *Study) position(number int) (goban.Position, error) {
	position, err := s.game.Position(number)
	if s.plan.Rules != nil {
		position.Rules = *s.plan.Rules
	}
	if s.plan.Komi != nil {
		position.Komi = *s.plan.Komi
	}
	return position, err
}

func (s *Study) firstMove() int {
	if s.plan.All {
		return 0
	}
	return s.plan.Move
}

// Len returns how many evaluations the plan takes.
func (s *Study) Len() int { return s.plan.Move - s.firstMove() + 1 + min(len(s.whatIf), 1) }

// Run evaluates the positions under the request's limits, and calls each with
// every result as it comes. After an error the earlier results remain.
func (s *Study) Run(ctx context.Context, engine *host.Engine, request gkeabi.Request, each func(*Evaluation) error) error {
	for i := range s.Len() {
		if ctx.Err() != nil {
			return s.interrupted()
		}
		e, err := s.prepare(s.firstMove() + i)
		if err != nil {
			return err
		}
		request.Position = e.position
		if e.result, err = ask(ctx, engine, request); err != nil {
			return fmt.Errorf("analyzing move %d: %w", e.number, err)
		}
		if ctx.Err() != nil && i > 0 { // beside full answers, a hasty one would show a false loss
			return s.interrupted()
		}
		info := engine.Info() // an engine may learn its name only as it starts
		s.engine = oneLine(info.Name + " " + info.Version)
		s.Evaluations = append(s.Evaluations, e)
		if err := each(e); err != nil {
			return err
		}
	}
	return nil
}

func (s *Study) interrupted() error {
	return fmt.Errorf("interrupted after %d of %d positions", len(s.Evaluations), s.Len())
}

// ask analyzes a position. Some engines name dead stones only when told that
// the game is over, so after two passes they are.
func ask(ctx context.Context, engine *host.Engine, request gkeabi.Request) (host.Result, error) {
	request.Kind = gkeabi.KindAnalyze
	result, err := engine.Run(ctx, request, nil)
	if err != nil || result.Status != nil || request.Position.Passes() < 2 || !engine.Info().Supports(gkeabi.FeatureDeadStones) {
		return result, err
	}
	request.Kind = gkeabi.KindScore
	final, err := engine.Run(ctx, request, nil)
	result.Status, result.Territory, result.Elapsed = final.Status, final.Territory, result.Elapsed+final.Elapsed
	if final.Score != nil {
		result.Score, result.Range = final.Score, final.Range
	}
	return result, err
}

// prepare sets up the position after a move. Past the plan's last lies "what if".
func (s *Study) prepare(number int) (e *Evaluation, err error) {
	e = &Evaluation{number: min(number, s.plan.Move), before: s.Last()}
	if e.position, err = s.position(e.number); err != nil {
		return nil, err
	}
	if number > s.plan.Move {
		e.whatIf, e.position = s.whatIf, e.position.With(s.whatIf...)
	}
	e.board, err = goban.NewBoard(e.position)
	return e, err
}

// Last returns the newest evaluation, or nil.
func (s *Study) Last() *Evaluation {
	if len(s.Evaluations) == 0 {
		return nil
	}
	return s.Evaluations[len(s.Evaluations)-1]
}

// mistakes returns the moves of the record that lost most, the worst first. A
// move that the engine would have played is none, whatever its estimates did.
func (s *Study) mistakes(most int) []*Evaluation {
	var worst []*Evaluation
	for _, e := range s.Evaluations {
		if e.whatIf == nil && e.cost() > 0 && e.played() != e.before.best() {
			worst = append(worst, e)
		}
	}
	slices.SortStableFunc(worst, func(a, b *Evaluation) int { return cmp.Compare(b.cost(), a.cost()) })
	return worst[:min(len(worst), most)]
}

// player returns the name and rank of a player, if the record has them.
func (s *Study) player(c goban.Color) string {
	letter := c.String()[:1]
	for _, node := range s.game.MainLine() {
		if name := node.Get("P" + letter); name != "" {
			return oneLine(name + " " + node.Get(letter+"R"))
		}
	}
	return ""
}
