package analysis

import (
	"cmp"
	"context"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// evaluate asks about a position, and about what its last move lost. If another
// position follows, it makes sure that the engine's choice is known.
func (s *Study) evaluate(ctx context.Context, player *host.Player, e *Evaluation, board *goban.Board, followed bool) error {
	if err := s.analyze(ctx, player, e, board); err != nil {
		return err
	}
	if followed && e.choice.Kind == goban.NoMove && e.hasEstimate() {
		answer, err := s.run(ctx, player, gkeabi.KindMove, e.position)
		if err != nil {
			return err
		}
		e.choice = choose(answer.Report, e.position.Next(), board)
	}
	return s.compare(ctx, player, e)
}

// compare finds the baseline from which a move's loss is measured.
//
// Many engines' scores swing from move to move, as GNU Go's does toward whoever
// has just played. So the position before a move is no measure for the one after
// it. The baseline is the position after the engine's own choice: it has the same
// player to move, and so the same swing.
func (s *Study) compare(ctx context.Context, player *host.Player, e *Evaluation) error {
	before := e.before
	if before == nil || !e.hasEstimate() || len(e.position.Moves)-len(before.position.Moves) != max(len(e.whatIf), 1) {
		return nil // setup stones between the two would spoil the comparison
	}
	switch {
	case e.whatIf != nil && len(e.whatIf)%2 == 0:
		e.baseline = &before.result.Report
	case len(e.whatIf) <= 1 && e.played() == before.choice:
		e.baseline = &e.result.Report
	case before.choice.Kind != goban.NoMove:
		other := &Evaluation{position: withTurn(before.position.With(before.choice), e.position.Next())}
		if err := s.ask(ctx, player, other); err != nil {
			return err
		}
		r := other.result
		e.baseline = &gkeabi.Report{Score: r.Score, WinRate: r.WinRate}
		if e.better = before.line(before.choice); len(e.better) == 1 && other.best().Kind == goban.Play {
			e.better = append(e.better, other.line(other.best())...)
		}
	}
	return nil
}

func (s *Study) analyze(ctx context.Context, player *host.Player, e *Evaluation, board *goban.Board) error {
	err := s.ask(ctx, player, e)
	if err == nil {
		e.interpret(board)
	}
	return err
}

// ask gets the engine's report. Some engines name dead stones only when told
// that the game is over, so after two passes they are.
func (s *Study) ask(ctx context.Context, player *host.Player, e *Evaluation) (err error) {
	if e.result, err = s.run(ctx, player, gkeabi.KindAnalyze, e.position); err != nil {
		return err
	}
	r := &e.result
	if r.Status != nil || e.position.Passes() < 2 || !player.Info().Supports(gkeabi.FeatureDeadStones) {
		return nil
	}
	game, err := goban.NewGame(e.position)
	if err != nil {
		return err
	}
	final, err := player.Count(ctx, game)
	if err != nil || !final.Known {
		return err
	}
	e.doubt = cmp.Or(host.Doubt(final.Score, gkeabi.Report{Score: r.Score, WinRate: r.WinRate}), final.Doubt)
	r.Status, r.Elapsed = gkeabi.StatusMap(game.Board(), final.Dead), r.Elapsed+final.Answer.Elapsed
	r.Score, r.Range, r.ScoreStdev = &final.Score, nil, nil
	return nil
}

// run does one job within the study's region, unless the journal has its answer.
func (s *Study) run(ctx context.Context, player *host.Player, kind gkeabi.Kind, position goban.Position) (result host.Result, err error) {
	request := player.Request
	request.Kind, request.Position = kind, position
	if s.region != nil {
		request = s.region.restrict(request)
	}
	if s.Journal == nil {
		result, err = player.Run(ctx, request, nil)
	} else {
		result, err = s.Journal.run(ctx, player, request)
	}
	if s.region != nil {
		result = s.region.trim(result)
	}
	return result, err
}

// choose returns the first legal play or pass that a report favors, or the zero Move.
func choose(r gkeabi.Report, mover goban.Color, board *goban.Board) goban.Move {
	for _, c := range r.BestMoves {
		if board.Legal(c.Move) {
			return c.Move
		}
	}
	if board.Legal(r.Move) {
		return r.Move
	} else if r.BestMoves != nil {
		return mover.Pass()
	}
	return goban.Move{}
}
