// Package analysis asks an engine about a game record, and presents the
// answers as text, JSON, an annotated record and a picture.
package analysis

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
	line, err := goban.NewGame(position)
	if err != nil {
		return nil, err
	}
	for _, name := range plan.WhatIf {
		move, err := position.Size.ParseMove(line.Next(), strings.TrimSpace(name))
		if move.Kind == goban.Resign {
			err = fmt.Errorf("resigning is %w", goban.ErrNotAMove)
		} else if err == nil {
			err = line.Play(move)
		}
		if err != nil {
			return nil, fmt.Errorf("what if: %w", err)
		}
		s.whatIf = append(s.whatIf, move)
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

// mostLost is how many positions in a row may be the end of the engine before
// a review gives up.
const mostLost = 3

// Run evaluates the positions under the limits of the player's Request, and
// calls each with every result as it comes. A review leaves out a position on
// which the engine is lost, and says so. After an error the earlier results remain.
func (s *Study) Run(ctx context.Context, player *host.Player, each func(*Evaluation) error) error {
	var lost []error
	inARow := 0
	for i := range s.Len() {
		if ctx.Err() != nil {
			return s.interrupted()
		}
		e, err := s.prepare(s.firstMove() + i)
		if err != nil {
			return err
		}
		if err = e.ask(ctx, player); err != nil {
			lost = append(lost, fmt.Errorf("analyzing move %d: %w", e.number, err))
			if inARow++; !s.plan.All || !host.Lost(err) || errors.Is(err, host.ErrStart) || inARow == mostLost {
				break
			}
			continue
		}
		if inARow = 0; ctx.Err() != nil && i > 0 { // beside full answers, a hasty one would show a false loss
			return s.interrupted()
		}
		info := player.Info()
		s.engine = oneLine(info.Name + " " + info.Version)
		s.Evaluations = append(s.Evaluations, e)
		if err := each(e); err != nil {
			return err
		}
	}
	return errors.Join(lost...)
}

func (s *Study) interrupted() error {
	return fmt.Errorf("interrupted after %d of %d positions", len(s.Evaluations), s.Len())
}

// ask analyzes a position. Some engines name dead stones only when told that
// the game is over, so after two passes they are.
func (e *Evaluation) ask(ctx context.Context, player *host.Player) (err error) {
	request := player.Request
	request.Kind, request.Position = gkeabi.KindAnalyze, e.position
	if e.result, err = player.Run(ctx, request, nil); err != nil {
		return err
	}
	r, over := &e.result, e.position.Passes() >= 2
	if r.Status == nil && over && player.Info().Supports(gkeabi.FeatureDeadStones) {
		final, err := player.Count(ctx, e.game)
		if err != nil || !final.Known {
			return err
		}
		e.doubt = cmp.Or(host.Doubt(final.Score, gkeabi.Report{Score: r.Score, WinRate: r.WinRate}), final.Doubt)
		r.Status, r.Elapsed = gkeabi.StatusMap(e.board, final.Dead), r.Elapsed+final.Answer.Elapsed
		r.Score, r.Range, r.ScoreStdev = &final.Score, nil, nil
	}
	if r.Status == nil {
		return nil
	}
	e.counted = e.board.Count(r.DeadStones(e.position.Size))
	if over && e.doubt == "" {
		e.doubt = host.Doubt(e.counted.Score, gkeabi.Report{Score: r.Score, WinRate: r.WinRate})
	}
	if !over && e.position.Rules.CaptureDead { // the dead stones can still be captured
		doomed := r.DeadStones(e.position.Size)
		e.counted.Territory, e.counted.Dead = e.board.Territory(doomed), doomed
	}
	return nil
}

// prepare sets up the position after a move. Past the plan's last lies "what if".
func (s *Study) prepare(number int) (e *Evaluation, err error) {
	e = &Evaluation{number: min(number, s.plan.Move), before: s.Last()}
	if e.before != nil && e.before.number != number-1 { // that position was left out
		e.before = nil
	}
	if e.position, err = s.position(e.number); err != nil {
		return nil, err
	}
	if number > s.plan.Move {
		e.whatIf, e.position = s.whatIf, e.position.With(s.whatIf...)
	}
	if e.game, err = goban.NewGame(e.position); err == nil {
		e.board = e.game.Board()
	}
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
	letter := c.Letter()
	for _, node := range s.game.MainLine() {
		if name := node.Get("P" + letter); name != "" {
			return oneLine(name + " " + node.Get(letter+"R"))
		}
	}
	return ""
}
