// Package analysis asks an engine about a game record, and presents the
// answers as text, JSON, an annotated record, a picture and a page.
package analysis

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
)

// A Plan says which positions of a game to evaluate.
type Plan struct {
	Move   int      // after this many moves, or sgf.End
	All    bool     // and every position before that one,
	From   int      // back to the one after this many moves
	WhatIf []string // then after these moves, by the players in turn
	Region string   // a rectangle such as "A1:H7", or "auto", that the search keeps to

	// Rules and Komi replace the record's if they are not nil.
	Rules *goban.Rules
	Komi  *float64
}

// A Study is a plan for a game, and its results so far.
type Study struct {
	// Evaluations are in the order of play. A "what if" comes last.
	Evaluations Review
	// Journal, if set, keeps the engine's answers, and spares the jobs that it has.
	Journal *Journal

	game   *sgf.Node
	plan   Plan
	final  goban.Position // after plan.Move
	moves  []int          // where each play and pass is in final.Moves
	whatIf []goban.Move
	region *region
	engine string
}

// New checks that the plan is possible, before any engine spends time on it.
func New(game *sgf.Node, plan Plan) (s *Study, err error) {
	if plan.Move == sgf.End {
		plan.Move = game.Moves()
	}
	if !plan.All {
		plan.From = plan.Move
	} else if plan.From > plan.Move {
		return nil, fmt.Errorf("there is no move %d: the game has %d", plan.From, plan.Move)
	}
	s = &Study{game: game, plan: plan}
	if s.final, err = game.Position(plan.Move); err != nil {
		return nil, err
	}
	if plan.Rules != nil {
		s.final.Rules = *plan.Rules
	}
	if plan.Komi != nil {
		s.final.Komi = *plan.Komi
	}
	for i, m := range s.final.Moves {
		if m.Kind != goban.Setup {
			s.moves = append(s.moves, i)
		}
	}
	if s.whatIf, err = parseLine(s.final, plan.WhatIf); err != nil {
		return nil, fmt.Errorf("what if: %w", err)
	}
	if plan.Region != "" {
		s.region, err = newRegion(plan.Region, s.final.With(s.whatIf...))
	}
	return s, err
}

func parseLine(position goban.Position, names []string) (moves []goban.Move, err error) {
	line, err := goban.NewGame(position)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		move, err := position.Size.ParseMove(line.Next(), strings.TrimSpace(name))
		if move.Kind == goban.Resign {
			err = fmt.Errorf("resigning is %w", goban.ErrNotAMove)
		} else if err == nil {
			err = line.Play(move)
		}
		if err != nil {
			return nil, err
		}
		moves = append(moves, move)
	}
	return moves, nil
}

// position returns the position after a move, without playing the game again.
// Past the plan's last move lies the "what if".
func (s *Study) position(number int) goban.Position {
	p := s.final
	if number > s.plan.Move {
		return p.With(s.whatIf...)
	} else if number < s.plan.Move {
		next := s.moves[number]
		p.Moves = p.Moves[:next:next]
		return withTurn(p, s.final.Moves[next].Color)
	}
	return p
}

// withTurn names the player to move only where the moves do not imply it.
func withTurn(p goban.Position, turn goban.Color) goban.Position {
	if p.ToMove = goban.Empty; p.Next() != turn {
		p.ToMove = turn
	}
	return p
}

// Len returns how many evaluations the plan takes.
func (s *Study) Len() int { return s.plan.Move - s.plan.From + 1 + min(len(s.whatIf), 1) }

// mostLost is how many positions in a row may be the end of the engine before
// a review gives up.
const mostLost = 3

// Run evaluates the positions under the limits of the player's Request, and
// calls each with every result as it comes. A review leaves out a position on
// which the engine is lost, and says so. After an error the earlier results remain.
func (s *Study) Run(ctx context.Context, player *host.Player, each func(*Evaluation) error) error {
	first, last := s.plan.From, s.plan.From+s.Len()-1
	if s.plan.All && first > 0 {
		first-- // to know what the first move lost
	}
	board, err := goban.NewBoard(s.position(first))
	if err != nil {
		return err
	}
	var lost []error
	var before *Evaluation
	applied, inARow := len(s.position(first).Moves), 0
	for number := first; number <= last; number++ {
		if ctx.Err() != nil {
			return s.interrupted()
		}
		position := s.position(number)
		for ; applied < len(position.Moves); applied++ {
			_ = board.Apply(position.Moves[applied]) // New has checked them
		}
		e := newEvaluation(min(number, s.plan.Move), position, board)
		e.before, e.region, before = before, s.region, nil
		if number > s.plan.Move {
			e.whatIf = s.whatIf
		}
		err := s.evaluate(ctx, player, e, board, number < last)
		if ctx.Err() != nil && (number > first || err != nil) { // beside full answers, a hasty one would show a false loss
			return s.interrupted()
		}
		if err != nil {
			lost = append(lost, fmt.Errorf("analyzing move %d: %w", e.number, err))
			if inARow++; !s.plan.All || !host.CrashedOrHung(err) || errors.Is(err, host.ErrStart) || inARow == mostLost {
				break
			}
			continue
		}
		if before, inARow = e, 0; number < s.plan.From {
			continue
		}
		info := player.Info()
		s.engine = oneLine(info.Name + " " + info.Version)
		s.Evaluations = append(s.Evaluations, e)
		if s.plan.All && number == last {
			e.review = s.Evaluations
		}
		if err := each(e); err != nil {
			return err
		}
	}
	return errors.Join(lost...)
}

func (s *Study) interrupted() error {
	return fmt.Errorf("interrupted after %d of %d positions", len(s.Evaluations), s.Len())
}

// Last returns the newest evaluation, or nil.
func (s *Study) Last() *Evaluation {
	if len(s.Evaluations) == 0 {
		return nil
	}
	return s.Evaluations[len(s.Evaluations)-1]
}

// PlayerName returns the name and rank of a player, if the record has them.
func PlayerName(game *sgf.Node, c goban.Color) string {
	letter := c.Letter()
	for _, node := range game.MainLine() {
		if name := node.Get("P" + letter); name != "" {
			return oneLine(name + " " + node.Get(letter+"R"))
		}
	}
	return ""
}
