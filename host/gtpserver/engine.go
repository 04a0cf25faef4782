package gtpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// known holds what the engine has said of the position, so that the commands
// which show parts of an answer agree with one another.
type known struct {
	analysis *host.Result
	count    *host.Count
}

// request asks about the game as it stands, with the given player to move.
func (s *server) request(kind gkeabi.Kind, mover goban.Color) gkeabi.Request {
	position := s.position()
	position.ToMove = mover
	return gkeabi.Request{Kind: kind, Position: position, Limits: s.config.Limits, Seed: *cmp.Or(s.config.Seed, &s.gameSeed), Threads: s.config.Threads}
}

// remember asks only if the answer is not known, and keeps one that was not interrupted.
func remember[T any](ctx context.Context, known **T, ask func() (T, error)) (T, error) {
	if *known != nil {
		return **known, nil
	}
	answer, err := ask()
	if err == nil && ctx.Err() == nil {
		*known = &answer
	}
	return answer, err
}

func (s *server) analysis(ctx context.Context) (host.Result, error) {
	return remember(ctx, &s.known.analysis, func() (host.Result, error) {
		return s.player.Run(ctx, s.request(gkeabi.KindAnalyze, s.game.Next()), nil)
	})
}

func (s *server) count(ctx context.Context) (host.Count, error) {
	return remember(ctx, &s.known.count, func() (host.Count, error) {
		s.player.Request = s.request(gkeabi.KindScore, s.game.Next())
		count, err := s.player.Count(ctx, s.game)
		if count.Doubt != "" && s.config.Warn != nil {
			s.config.Warn(count.Doubt)
		}
		return count, err
	})
}

func (s *server) ponder(ctx context.Context) {
	stops := s.has(gkeabi.FeatureStop) || s.has(gkeabi.FeatureProgress)
	if !s.config.Ponder || !stops || s.game.Result() != (goban.Result{}) || s.position().Passes() >= 2 {
		return
	}
	request := s.request(gkeabi.KindAnalyze, s.game.Next())
	request.Limits = gkeabi.Limits{UntilStopped: true}
	ctx, stop := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, _ = s.player.Run(ctx, request, nil) // nobody asked, so nobody is told
	}()
	s.stopPonder = func() {
		stop()
		<-done
	}
}

func (s *server) endPonder() {
	if s.stopPonder != nil {
		s.stopPonder()
		s.stopPonder = nil
	}
}

func (s *server) setSeed(_ context.Context, c *call) (string, error) {
	seed, err := parseCount(c.Args[0])
	if err == nil {
		s.config.Seed = new(uint32(seed))
	}
	return "", err
}

func (s *server) regGenMove(ctx context.Context, c *call) (string, error) {
	color, err := parseColor(c.Args[0])
	if err != nil {
		return "", err
	}
	return s.suggest(ctx, s.request(gkeabi.KindMove, color))
}

func (s *server) restrictedGenMove(ctx context.Context, c *call) (string, error) {
	color, err := parseColor(c.Args[0])
	if err != nil {
		return "", err
	}
	request := s.request(gkeabi.KindMove, color)
	if request.Restriction.Allow, err = parseMoves(s.size(), color, c.Args[1:]); err != nil {
		return "", err
	}
	request.Restriction.Depth = 1
	return s.suggest(ctx, request)
}

// suggest names the engine's move without playing it, or spending its time. It is
// never a resignation, since the question is which move is best.
func (s *server) suggest(ctx context.Context, request gkeabi.Request) (string, error) {
	// After two passes an analysis may take the game as over, and a move job resumes it.
	if !s.config.Analyze || !s.has(gkeabi.FeatureBestMoves) || request.Position.Passes() >= 2 {
		clock := s.left[request.Position.Next()]
		if clock != nil {
			clock = new(*clock)
		}
		result, err := s.choose(ctx, request, clock, nil)
		if err != nil || result.Move.Kind != goban.Resign || len(result.BestMoves) > 0 {
			return s.size().MoveName(s.bestMove(result, request)), err
		}
	}
	request.Kind = gkeabi.KindAnalyze
	result, err := s.player.Run(ctx, request, nil)
	return s.size().MoveName(s.bestMove(result, request)), err
}

// bestMove returns the first legal move that a result names, or else a pass. An
// engine that only resigns gets the first that the request allows.
func (s *server) bestMove(result host.Result, request gkeabi.Request) goban.Move {
	moves := []goban.Move{result.Move}
	for _, c := range result.BestMoves {
		moves = append(moves, c.Move)
	}
	if result.Move.Kind == goban.Resign {
		moves = append(moves, request.Restriction.Allow...)
	}
	for _, m := range moves {
		if m.Color = request.Position.Next(); s.game.Board().Legal(m) {
			return m
		}
	}
	return request.Position.Next().Pass()
}

func (s *server) genMove(ctx context.Context, c *call) (string, error) {
	color, err := parseColor(c.Args[0])
	if err != nil {
		return "", err
	}
	result, err := s.makeMove(ctx, s.request(gkeabi.KindMove, color), nil)
	return s.size().MoveName(result.Move), err
}

// genMoveCleanup serves KGS after a dispute, when all that stays on the board lives.
func (s *server) genMoveCleanup(ctx context.Context, c *call) (string, error) {
	color, err := parseColor(c.Args[0])
	if err != nil {
		return "", err
	}
	request := s.request(gkeabi.KindMove, color)
	rules := &request.Position.Rules
	if rules.CaptureDead = true; rules.Scoring != goban.AreaScoring {
		rules.Scoring, rules.HandicapBonus = goban.AreaScoring, goban.BonusNMinusOne // the same result, and captures cost nothing
	}
	result, err := s.makeMove(ctx, request, nil)
	return s.size().MoveName(result.Move), err
}

// makeMove plays the engine's move, on the player's time.
func (s *server) makeMove(ctx context.Context, request gkeabi.Request, progress func(host.Result)) (host.Result, error) {
	result, err := s.choose(ctx, request, s.left[request.Position.Next()], progress)
	if err == nil {
		s.known, err = known{}, s.game.Play(result.Move)
	}
	return result, err
}

// choose asks for a move. GTP may ask either player, and under other rules than
// the game's.
func (s *server) choose(ctx context.Context, request gkeabi.Request, clock *host.Clock, progress func(host.Result)) (_ host.Result, err error) {
	game := s.game
	if request.Position.Next() != game.Next() || request.Position.Rules != s.position().Rules {
		if game, err = goban.NewGame(request.Position); err != nil {
			return host.Result{}, err
		}
	}
	s.player.Request = request
	return s.player.Move(ctx, game, clock, progress)
}

// finalScore counts from the dead stones, so that it agrees with their list.
func (s *server) finalScore(ctx context.Context, _ *call) (string, error) {
	count, err := s.count(ctx)
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot score: %w", err)
	case !count.Known && count.Answer.Score == nil:
		return "", errors.New("cannot score")
	}
	return goban.FormatScore(count.Score), nil
}

func (s *server) finalStatusList(ctx context.Context, c *call) (string, error) {
	want, ok := map[string]gkeabi.Status{"alive": gkeabi.Alive, "dead": gkeabi.Dead, "seki": gkeabi.Seki}[strings.ToLower(c.Args[0])]
	if !ok {
		return "", errors.New("syntax error: want alive, dead or seki")
	}
	count, err := s.deadStones(ctx)
	if err != nil {
		return "", err
	}
	result := gkeabi.FinalReport(s.game.Board(), count.Dead)
	for i, status := range count.Answer.Status {
		if status == gkeabi.Seki && result.Status[i] == gkeabi.Alive {
			result.Status[i] = status
		}
	}
	size, listed := s.size(), map[goban.Point]bool{}
	var lines []string
	for point := range size.Points() {
		if result.Status[size.Index(point)] != want || listed[point] {
			continue
		}
		group, _ := s.game.Board().Group(point)
		group = slices.DeleteFunc(group, func(p goban.Point) bool { return result.Status[size.Index(p)] != want })
		for _, stone := range group {
			listed[stone] = true
		}
		lines = append(lines, vertices(size, group))
	}
	return strings.Join(lines, "\n"), nil
}

// deadStones returns a count for which the dead stones are known.
func (s *server) deadStones(ctx context.Context) (host.Count, error) {
	count, err := s.count(ctx)
	if err == nil && !count.Known {
		err = errors.New("the engine did not say which stones are dead")
	}
	return count, err
}
