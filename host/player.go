package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/suspend"
)

// How a Player fails, besides the errors of Engine. It also gives ErrCrashed
// and ErrHung when a program that the engine runs has crashed or hung.
var (
	ErrStart       = errors.New("the engine cannot be started")
	ErrIllegalMove = errors.New("illegal move")
	ErrNoMove      = errors.New("the engine was stopped before it had a move")
)

// leastToPrepare is the shortest wait for an engine to start: a short Timeout
// for moves says nothing of how long weights take to load.
const leastToPrepare = 2 * time.Minute

// A Player is an engine that takes part in games. It opens and prepares the
// engine when that is first needed, and again after it crashed or hung. Only Open is
// required. Close and Info may be called from any goroutine, and the other
// methods from one at a time.
type Player struct {
	// Open starts a new copy of the engine, as Source.Open does. Options are then set on it.
	Open    func(ctx context.Context) (*Engine, error)
	Options map[string]string

	// Request gives Move and Count their limits, seed, threads and restriction.
	Request gkeabi.Request
	// Timeout, if set, is how long a job may go on after its time is up, or in
	// all if it has no time limit, before the engine counts as hung.
	Timeout time.Duration
	// Retries is how often a job is tried again, on a new engine, after a crash
	// or a hang.
	Retries int
	// Warn, if set, is told of each retry, and once of each of Info.Caveats.
	Warn func(message string)

	warned   []string
	identity Identity // as it was last asked for
	mu       sync.Mutex
	engine   *Engine
	prepared bool
	info     Info
}

// Prepare makes sure that the engine is running and has done its slow set-up.
// Its errors are ErrStart, and Close is due after them too.
func (p *Player) Prepare(ctx context.Context) error {
	_, err := p.ready(ctx)
	return err
}

// Info describes the engine as it was last opened or prepared.
func (p *Player) Info() Info {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.info
}

// Identity prepares the engine, and returns its identity. From then on the engine
// is not started again once its files have changed.
func (p *Player) Identity(ctx context.Context) (id Identity, err error) {
	engine, err := p.ready(ctx)
	if err == nil {
		p.identity, err = engine.identity()
	}
	return p.identity, p.dropIfCrashedOrHung(err)
}

// Close ends the engine, and any job. A later job starts a new one.
func (p *Player) Close() error {
	p.mu.Lock()
	engine := p.engine
	p.engine, p.prepared = nil, false
	p.mu.Unlock()
	if engine == nil {
		return nil
	}
	return engine.Close()
}

// SetOption sets an option now, and on each engine that is opened later.
func (p *Player) SetOption(name, value string) error {
	if engine := p.current(); engine != nil {
		if err := p.dropIfCrashedOrHung(engine.SetOption(name, value)); err != nil && !CrashedOrHung(err) {
			return err
		}
	}
	options := map[string]string{} // the caller's may be shared
	maps.Copy(options, p.Options)
	options[name], p.Options = value, options
	return nil
}

// Option returns an option's value, after Prepare has been called.
func (p *Player) Option(name string) (string, error) {
	if engine := p.current(); engine != nil {
		value, err := engine.Option(name)
		return value, p.dropIfCrashedOrHung(err)
	} else if value, set := p.Options[name]; set {
		return value, nil
	}
	return "", ErrClosed
}

func (p *Player) current() *Engine {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.engine
}

// ready returns an engine that has been prepared.
func (p *Player) ready(ctx context.Context) (*Engine, error) {
	p.mu.Lock()
	engine, prepared := p.engine, p.prepared
	p.mu.Unlock()
	if prepared {
		return engine, nil
	}
	if engine == nil {
		err := p.identity.Check()
		if err == nil {
			engine, err = p.Open(ctx)
		}
		if err != nil {
			return nil, tag(err, ErrStart)
		}
		p.mu.Lock()
		p.engine, p.info = engine, engine.Info()
		p.mu.Unlock()
	}
	if err := p.dropIfCrashedOrHung(p.prepare(ctx, engine)); err != nil {
		return nil, tag(err, ErrStart)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.info, p.prepared = engine.Info(), p.engine == engine // unless it was closed meanwhile
	return engine, nil
}

func (p *Player) prepare(ctx context.Context, engine *Engine) error {
	for _, name := range slices.Sorted(maps.Keys(p.Options)) {
		if err := engine.SetOption(name, p.Options[name]); err != nil {
			return err
		}
	}
	var timeout time.Duration
	if p.Timeout > 0 {
		timeout = max(p.Timeout, leastToPrepare)
	}
	_, err := runWithin(ctx, engine, gkeabi.Request{Kind: gkeabi.KindPrepare}, timeout, nil)
	return cmp.Or(err, ctx.Err())
}

// Run is Engine.Run, on a new engine if the last crashed or hung. The result's
// Elapsed leaves out the time to start one.
func (p *Player) Run(ctx context.Context, request gkeabi.Request, progress func(Result)) (Result, error) {
	return p.run(ctx, request, timeAllowed(request.Limits), progress)
}

func (p *Player) run(ctx context.Context, request gkeabi.Request, allowed time.Duration, progress func(Result)) (Result, error) {
	var timeout time.Duration
	if p.Timeout > 0 && (allowed > 0 || !request.Limits.UntilStopped) {
		timeout = max(allowed, 0) + p.Timeout
	}
	for retries := p.Retries; ; retries-- {
		engine, err := p.ready(ctx)
		if err != nil {
			return Result{}, err
		}
		for _, caveat := range engine.Info().Caveats(request) {
			if p.Warn != nil && !slices.Contains(p.warned, caveat) {
				p.warned = append(p.warned, caveat)
				p.Warn(caveat)
			}
		}
		result, err := runWithin(ctx, engine, request, timeout, progress)
		if !CrashedOrHung(p.dropIfCrashedOrHung(err)) || retries <= 0 || ctx.Err() != nil {
			return result, err
		}
		if p.Warn != nil {
			p.Warn(fmt.Sprintf("starting the engine again, since %v", err))
		}
	}
}

// CrashedOrHung reports whether an error says that an engine crashed or hung.
func CrashedOrHung(err error) bool { return errors.Is(err, ErrCrashed) || errors.Is(err, ErrHung) }

func (p *Player) dropIfCrashedOrHung(err error) error {
	if CrashedOrHung(err) {
		_ = p.Close() // err is the one to tell
	}
	return err
}

// runWithin does a job, and calls it hung if it outlasts a timeout other than 0.
func runWithin(ctx context.Context, engine *Engine, request gkeabi.Request, timeout time.Duration, progress func(Result)) (Result, error) {
	job, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if timeout > 0 {
		defer suspend.AfterFunc(timeout, func() { cancel(ErrHung) }).Stop()
	}
	result, err := engine.Run(job, request, progress)
	switch {
	case errors.Is(context.Cause(job), ErrHung) && !errors.Is(err, ErrHung):
		err = fmt.Errorf("%w: no answer in %v", ErrHung, timeout.Round(time.Millisecond))
	case errors.Is(err, gkeabi.FailureCrash):
		err = tag(err, ErrCrashed)
	case errors.Is(err, gkeabi.FailureHang):
		err = tag(err, ErrHung)
	case errors.Is(err, gkeabi.FailureMove):
		err = tag(err, ErrIllegalMove)
	}
	return result, err
}

// Move asks for the move of the side to move, and judges it without playing it.
// The result's Move is then a legal play, a pass or a resignation; else the
// error is ErrIllegalMove or ErrNoMove. An engine that knows no superko, and
// breaks it, gets its next best move.
//
// If there is a clock, the engine is told of it, and it is charged. Whether a
// fallen flag loses the game is for the caller to say.
func (p *Player) Move(ctx context.Context, game *goban.Game, clock *Clock, progress func(Result)) (Result, error) {
	request := p.Request
	request.Kind, request.Position = gkeabi.KindMove, game.Position()
	allowed := timeAllowed(request.Limits)
	if clock != nil {
		request.Limits.Clock, allowed = new(clock.Reading()), max(clock.Allowance(), time.Nanosecond)
	}
	result, err := p.run(ctx, request, allowed, progress)
	if err != nil {
		return result, err
	}
	if clock != nil {
		clock.Charge(result.Elapsed)
	}
	result.Move, err = p.judge(result, game)
	return result, err
}

func (p *Player) judge(result Result, game *goban.Game) (goban.Move, error) {
	move, board, next := result.Move, game.Board(), game.Next()
	if move.Kind != goban.NoMove && move.Color == goban.Empty {
		move.Color = next
	}
	switch {
	case move.Kind == goban.NoMove && result.Stopped:
		return move, ErrNoMove
	case move.Kind == goban.NoMove:
		return move, tag(errors.New("the engine was asked for a move, and gave none"), ErrIllegalMove)
	case move.Color != next:
		return move, tag(fmt.Errorf("the engine played for %v, and %v is to move", move.Color, next), ErrIllegalMove)
	case move.Kind == goban.Resign || board.Legal(move):
		return move, nil
	}
	err := board.Clone().Play(move)
	if !errors.Is(err, goban.ErrKo) || move == board.Ko() || p.Info().Supports(gkeabi.FeatureSuperko) {
		return move, tag(err, ErrIllegalMove)
	}
	for _, c := range result.BestMoves {
		if c.Move.Color == next && board.Legal(c.Move) {
			return c.Move, nil
		}
	}
	return next.Pass(), nil
}

// tag returns an error with the text of err, which is of another kind too.
func tag(err, kind error) error { return &tagged{err, kind} }

type tagged struct {
	error
	kind error
}

func (t *tagged) Unwrap() []error { return []error{t.error, t.kind} }
