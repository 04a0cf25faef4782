package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// rounds is how often the worker reports, and is measured.
const rounds = 200

// work runs the jobs, and writes a line after each round.
func work(library string, s settings, progress io.Writer) error {
	var begun, done, stopped atomic.Int64
	group, ctx := errgroup.WithContext(context.Background())
	for i := range s.instances {
		group.Go(func() error {
			p := player{library: library, random: rand.New(rand.NewPCG(s.seed, uint64(i)))}
			for ctx.Err() == nil && begun.Add(1) <= int64(s.jobs) {
				result, err := p.job()
				if err != nil {
					return fmt.Errorf("instance %d, after %d jobs in all: %w", i, done.Load(), err)
				}
				if result.Stopped {
					stopped.Add(1)
				}
				if n := done.Add(1); n*rounds%int64(s.jobs) < rounds {
					fmt.Fprintf(progress, "%d jobs, %d stopped\n", n, stopped.Load())
				}
			}
			return p.close()
		})
	}
	return group.Wait()
}

// A player has an instance play small games against itself.
type player struct {
	library string
	random  *rand.Rand
	engine  *host.Engine
	game    goban.Position
}

func (p *player) close() error {
	if p.engine == nil {
		return nil
	}
	return p.engine.Close()
}

// newGame takes a new instance too, so that a leak in opening or closing shows.
func (p *player) newGame() (err error) {
	if err := p.close(); err != nil {
		return err
	}
	p.game = goban.Position{Size: goban.Square(5), Komi: 6.5}
	p.engine, err = host.Open(p.library)
	return err
}

func (p *player) job() (host.Result, error) {
	if p.engine == nil || p.game.Passes() >= 2 || len(p.game.Moves) > p.game.Size.Area() {
		if err := p.newGame(); err != nil {
			return host.Result{}, err
		}
	}
	request := gkeabi.Request{
		Kind:     []gkeabi.Kind{gkeabi.KindMove, gkeabi.KindAnalyze, gkeabi.KindScore}[p.random.IntN(3)],
		Position: p.game,
		Limits:   gkeabi.Limits{Nodes: 1 + p.random.Int64N(4)},
		Seed:     p.random.Uint32(),
		Threads:  1 + p.random.IntN(2),
	}
	// Half of the jobs are told to stop: before, as or after they end by themselves.
	stopAfter := time.Hour
	if p.random.IntN(2) == 0 {
		stopAfter = time.Duration(p.random.Int64N(1000)) * time.Microsecond
		if p.random.IntN(50) == 0 {
			request.Limits = gkeabi.Limits{UntilStopped: true}
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopAfter)
	defer cancel()
	result, err := p.engine.Run(ctx, request, func(host.Result) {})
	if err != nil {
		return result, err
	}
	if result.Stopped && ctx.Err() == nil {
		return result, fmt.Errorf("a job was stopped that nobody stopped: %+v", request)
	}
	if request.Kind == gkeabi.KindMove && !result.Stopped {
		err = p.play(result.Move)
	}
	return result, err
}

func (p *player) play(move goban.Move) error {
	if move.Kind == goban.Resign {
		return p.newGame()
	}
	board, err := goban.NewBoard(p.game)
	if err != nil {
		return err
	}
	if move.Color != p.game.Next() || !board.Legal(move) {
		return fmt.Errorf("%v %s is no answer to\n%v", move.Color, p.game.Size.MoveName(move), board)
	}
	p.game = p.game.With(move)
	return nil
}
