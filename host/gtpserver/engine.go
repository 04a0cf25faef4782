package gtpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// open starts the engine. It is prepared at once, since some know their
// features only then.
func (s *server) open(ctx context.Context) error {
	engine, err := s.config.Open()
	if err != nil {
		return err
	}
	if _, err := engine.Run(ctx, gkeabi.Request{Kind: gkeabi.KindPrepare}, nil); err != nil {
		engine.Close()
		return err
	}
	s.engine, s.info = engine, engine.Info()
	return nil
}

func (s *server) close() {
	s.endPonder()
	if s.engine != nil {
		s.engine.Close()
	}
}

// request asks about the game as it stands, with the given player to move.
func (s *server) request(kind gkeabi.Kind, mover goban.Color) gkeabi.Request {
	position := s.position
	position.Moves, position.ToMove = slices.Clone(position.Moves), mover
	request := gkeabi.Request{Kind: kind, Position: position, Limits: s.config.Limits, Seed: *cmp.Or(s.config.Seed, &s.gameSeed), Threads: s.config.Threads}
	if clock := s.left[mover]; clock != nil && kind == gkeabi.KindMove {
		request.Limits.Clock = new(*clock)
	}
	return request
}

// run does a job, on a new engine if the last was lost.
func (s *server) run(ctx context.Context, request gkeabi.Request, progress func(host.Result)) (host.Result, error) {
	if s.engine == nil {
		if err := s.open(ctx); err != nil {
			return host.Result{}, fmt.Errorf("cannot start the engine again: %w", err)
		}
	}
	result, err := s.engine.Run(ctx, request, progress)
	s.dropIfLost(err)
	return result, err
}

func (s *server) dropIfLost(err error) {
	if errors.Is(err, host.ErrCrashed) || errors.Is(err, host.ErrHung) {
		s.engine.Close()
		s.engine = nil
	}
}

// consult asks each kind of question once a position, so that the commands
// which show parts of the answer agree with one another.
func (s *server) consult(ctx context.Context, kind gkeabi.Kind) (host.Result, error) {
	if result, ok := s.answers[kind]; ok {
		return result, nil
	}
	result, err := s.run(ctx, s.request(kind, s.position.Next()), nil)
	if err == nil && ctx.Err() == nil {
		if s.answers == nil {
			s.answers = map[gkeabi.Kind]host.Result{}
		}
		s.answers[kind] = result
	}
	return result, err
}

func (s *server) ponder(ctx context.Context) {
	stops := s.has(gkeabi.FeatureStop) || s.has(gkeabi.FeatureProgress)
	if !s.config.Ponder || !stops || s.resigned || s.position.Passes() >= 2 {
		return
	}
	request := s.request(gkeabi.KindAnalyze, s.position.Next())
	request.Limits = gkeabi.Limits{UntilStopped: true}
	ctx, stop := context.WithCancel(ctx)
	done := make(chan error)
	go func() {
		_, err := s.engine.Run(ctx, request, nil)
		done <- err
	}()
	s.stopPonder = func() {
		stop()
		s.dropIfLost(<-done) // nobody asked, so nobody is told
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
	result, err := s.run(ctx, s.request(gkeabi.KindMove, color), nil)
	if err != nil {
		return "", err
	}
	move, err := s.choose(result, color)
	return s.position.Size.MoveName(move), err
}

func (s *server) genMove(ctx context.Context, c *call) (string, error) {
	color, err := parseColor(c.Args[0])
	if err != nil {
		return "", err
	}
	return s.makeMove(color, func(request gkeabi.Request) (host.Result, error) { return s.run(ctx, request, nil) })
}

// makeMove plays the move that search finds, on the player's time.
func (s *server) makeMove(color goban.Color, search func(gkeabi.Request) (host.Result, error)) (string, error) {
	start := time.Now()
	result, err := search(s.request(gkeabi.KindMove, color))
	if err != nil {
		return "", err
	}
	s.charge(color, time.Since(start))
	move, err := s.choose(result, color)
	if s.resigned = move.Kind == goban.Resign; err == nil && !s.resigned {
		err = s.add(move)
	}
	return s.position.Size.MoveName(move), err
}

// choose returns the engine's move. An engine that knows only simple ko may
// break superko, which would lose the game; it gets its next best move, or a pass.
func (s *server) choose(result host.Result, color goban.Color) (goban.Move, error) {
	move := result.Move
	switch {
	case move.Kind == goban.NoMove:
		return move, errors.New("the engine was stopped before it had a move")
	case move.Kind == goban.Resign || s.board().Legal(move):
		return move, nil
	}
	for _, candidate := range result.BestMoves {
		if s.board().Legal(candidate.Move) {
			return candidate.Move, nil
		}
	}
	return color.Pass(), nil
}

// finalScore counts from the dead stones, so that it agrees with their list.
func (s *server) finalScore(ctx context.Context, _ *call) (string, error) {
	result, err := s.consult(ctx, gkeabi.KindScore)
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot score: %w", err)
	case result.Status != nil:
		return goban.FormatScore(s.board().Score(result.DeadStones(s.position.Size))), nil
	case result.Score != nil:
		return goban.FormatScore(*result.Score), nil
	}
	return "", errors.New("cannot score")
}

func (s *server) finalStatusList(ctx context.Context, c *call) (string, error) {
	want, ok := map[string]gkeabi.Status{"alive": gkeabi.Alive, "dead": gkeabi.Dead, "seki": gkeabi.Seki}[strings.ToLower(c.Args[0])]
	if !ok {
		return "", errors.New("syntax error: want alive, dead or seki")
	}
	result, err := s.statuses(ctx)
	if err != nil {
		return "", err
	}
	size, listed := s.position.Size, map[goban.Point]bool{}
	var lines []string
	for point := range size.Points() {
		if result.Status[size.Index(point)] != want || listed[point] {
			continue
		}
		group, _ := s.board().Group(point)
		group = slices.DeleteFunc(group, func(p goban.Point) bool { return result.Status[size.Index(p)] != want })
		for _, stone := range group {
			listed[stone] = true
		}
		lines = append(lines, vertices(size, group))
	}
	return strings.Join(lines, "\n"), nil
}

// statuses returns a result that has a status map.
func (s *server) statuses(ctx context.Context) (host.Result, error) {
	result, err := s.consult(ctx, gkeabi.KindScore)
	if err == nil && result.Status == nil {
		err = errors.New("the engine did not say which stones are dead")
	}
	return result, err
}
