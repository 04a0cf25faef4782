package match

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// The defaults of Settings.HangAfter.
const (
	hangAfterTimed   = 10 * time.Second
	hangAfterUntimed = 2 * time.Minute
)

// leastScoringNodes keeps a tiny node limit for moves from spoiling the count.
const leastScoringNodes = 2000

// A seat is the place of one Player at one board.
type seat struct {
	Player
	role     string
	settings *Settings
	build    os.FileInfo // File, as it was when the match began
	engine   *host.Player
}

func newSeat(p Player, role string, settings *Settings) *seat {
	s := &seat{Player: p, role: role, settings: settings}
	s.engine = &host.Player{Options: p.Options, Open: func(context.Context) (*host.Engine, error) {
		if err := s.checkBuild(); err != nil {
			return nil, err
		}
		return p.Open(host.WithGrace(settings.Margin + cmp.Or(settings.HangAfter, hangAfterTimed)))
	}}
	return s
}

// identify starts the engine, checks that it can play, and says what it is.
func (s *seat) identify(ctx context.Context) (entrant, error) {
	e := entrant{
		Command: s.Command, Options: s.Options, Threads: max(s.Threads, 1),
		TimeSeconds: s.Limits.Time.Seconds(), Nodes: s.Limits.Nodes,
	}
	if c := s.Limits.Clock; c != nil {
		e.Clock = &timeControl{c.Main.Seconds(), c.Increment.Seconds(), c.Period.Seconds(), c.Periods, c.Stones}
	}
	if err := s.start(ctx); err != nil {
		return e, err
	}
	info := s.engine.Info()
	e.Name, e.Version = info.Name, info.Version
	if err := info.CheckSize(s.settings.Size); err != nil {
		return e, fmt.Errorf("%s: %w", s.role, err)
	}
	if s.File == "" {
		return e, nil
	}
	file, err := os.Open(s.File)
	if err != nil {
		return e, err
	}
	defer file.Close()
	if s.build, err = file.Stat(); err != nil {
		return e, err
	}
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	e.SHA256 = hex.EncodeToString(digest.Sum(nil))
	return e, err
}

// start makes sure that the engine is running.
func (s *seat) start(ctx context.Context) error {
	s.engine.Timeout = cmp.Or(s.settings.HangAfter, hangAfterUntimed)
	if err := s.engine.Prepare(ctx); err != nil {
		return fmt.Errorf("cannot start %s: %w", s.role, err)
	}
	return nil
}

// checkBuild fails if the engine's file is not what the match began with.
func (s *seat) checkBuild() error {
	if s.build == nil {
		return nil
	}
	if now, err := os.Stat(s.File); err != nil || now.Size() != s.build.Size() || !now.ModTime().Equal(s.build.ModTime()) {
		return fmt.Errorf("%s has changed during the match, which resumes only with the old build", s.File)
	}
	return nil
}

// leave ends the engine, if there is one.
func (s *seat) leave() {
	if s != nil {
		s.engine.Close()
	}
}

func (s *seat) move(ctx context.Context, game *goban.Game, clock *host.Clock, seed uint32) (answer host.Result, err error) {
	err = s.ask(ctx, s.Limits, seed, func() error {
		answer, err = s.engine.Move(ctx, game, clock, nil)
		return err
	})
	return answer, err
}

// count asks for an engine's opinion, off the clock. It may have none.
func (s *seat) count(ctx context.Context, game *goban.Game, seed uint32) (count host.Count, err error) {
	if err := s.start(ctx); err != nil || !s.engine.Info().Supports(gkeabi.FeatureDeadStones) {
		return count, err
	}
	var limits gkeabi.Limits
	if s.Limits.Nodes > 0 { // an engine's default might be a time, which is not repeatable
		limits.Nodes = max(s.Limits.Nodes, leastScoringNodes)
	}
	err = s.ask(ctx, limits, seed, func() error {
		count, err = s.engine.Count(ctx, game)
		return err
	})
	count.Known = count.Known && err == nil
	return count, err
}

// ask does a job under some limits. After any error the engine is gone.
func (s *seat) ask(ctx context.Context, limits gkeabi.Limits, seed uint32, job func() error) error {
	s.engine.Request = gkeabi.Request{Limits: limits, Seed: seed, Threads: max(s.Threads, 1)}
	s.engine.Timeout = cmp.Or(s.settings.HangAfter, hangAfterUntimed)
	if limits.Time > 0 || limits.Clock != nil {
		s.engine.Timeout = cmp.Or(s.settings.HangAfter, hangAfterTimed)
	}
	defer context.AfterFunc(ctx, s.leave)() // the match has no use for a last answer
	err := job()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		s.leave()
		// Copying over a loaded library crashes it, through no fault of its own.
		err = cmp.Or(ctx.Err(), s.checkBuild(), err)
	}
	return err
}

// fault says which end of a game an engine's error is. It is false for one
// that would spoil every game, or is not the engine's doing.
func fault(err error) (End, bool) {
	switch {
	case errors.Is(err, host.ErrHung):
		return EndHang, true
	case errors.Is(err, host.ErrIllegalMove):
		return EndIllegalMove, true
	case errors.Is(err, host.ErrCrashed), errors.Is(err, host.ErrFailed):
		return EndCrash, true
	}
	return "", false
}

// merelyFailed reports whether an engine turned a job down and lived.
func merelyFailed(err error) bool { return errors.Is(err, host.ErrFailed) && !host.Lost(err) }
