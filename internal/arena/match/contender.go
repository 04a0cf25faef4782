package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/arena"
)

// The defaults of Settings.HangAfter.
const (
	hangAfterTimed   = 10 * time.Second
	hangAfterUntimed = 2 * time.Minute
)

// leastScoringNodes keeps a tiny node limit for moves from spoiling the count.
const leastScoringNodes = 2000

// A Contender is an Entrant at one board, with its own copy of the engine.
type Contender struct {
	Entrant
	Role   string       // for messages
	Record arena.Engine // what Identify found

	settings *Settings
	engine   *host.Player
	identity host.Identity
}

// NewContender returns one whose engine is yet to start.
func NewContender(e Entrant, role string, settings *Settings) *Contender {
	s := &Contender{Entrant: e, Role: role, settings: settings}
	s.engine = &host.Player{Open: func(ctx context.Context) (*host.Engine, error) {
		if err := s.Unchanged(); err != nil {
			return nil, err
		}
		return s.Source.With(host.WithGrace(settings.Margin + cmp.Or(settings.HangAfter, hangAfterTimed))).Open(ctx)
	}}
	return s
}

// twin returns the same contender for another board.
func (s *Contender) twin() *Contender {
	if s == nil {
		return nil
	}
	twin := NewContender(s.Entrant, s.Role, s.settings)
	twin.Record, twin.identity = s.Record, s.identity
	return twin
}

// Player returns what runs the engine.
func (s *Contender) Player() *host.Player { return s.engine }

// Unchanged fails if the engine's files have changed since Identify.
func (s *Contender) Unchanged() error { return arena.Unchanged(s.identity) }

// Identify starts the engine, checks that it can play, and notes what it is.
func (s *Contender) Identify(ctx context.Context) (err error) {
	if err := s.start(ctx); err != nil {
		return err
	}
	info := s.engine.Info()
	if err := info.CheckSize(s.settings.Size); err != nil {
		return fmt.Errorf("%s: %w", s.Role, err)
	}
	if s.settings.Record {
		if err := arena.ListAllMoves(s.engine, s.Source); err != nil {
			return fmt.Errorf("%s: %w", s.Role, err)
		}
		s.Source = s.Source.With(host.WithOptions(s.engine.Options))
	}
	if s.identity, err = s.engine.Identity(ctx); err != nil {
		return fmt.Errorf("%s: %w", s.Role, err)
	}
	s.Record = arena.NewEngine(info.Name, info.Version, s.Source, s.identity, s.Threads, s.Limits)
	return nil
}

// NewReferee returns the settings' referee, identified, or nil. With an error it
// is still to be stopped.
func NewReferee(ctx context.Context, settings *Settings) (*Contender, error) {
	if settings.Referee == nil {
		return nil, nil
	}
	s := NewContender(*settings.Referee, "the referee", settings)
	err := s.Identify(ctx)
	if err == nil && !s.engine.Info().Supports(gkeabi.FeatureDeadStones) {
		err = fmt.Errorf("%s cannot referee: it does not name dead stones", s.Record.Title())
	}
	return s, err
}

// Caveats says what of the settings an identified engine cannot honor.
func (s *Contender) Caveats() (list []string) {
	for _, caveat := range s.engine.Info().Caveats(gkeabi.Request{Position: goban.Position{Rules: s.settings.Rules}}) {
		list = append(list, s.Role+": "+caveat)
	}
	return list
}

// retune has the next engine start with these options on top of the entrant's.
func (s *Contender) retune(options map[string]string) {
	s.Stop()
	s.engine.Options = options
}

// start makes sure that the engine is running.
func (s *Contender) start(ctx context.Context) error {
	s.engine.Timeout = cmp.Or(s.settings.HangAfter, hangAfterUntimed)
	if err := s.engine.Prepare(ctx); err != nil {
		return fmt.Errorf("cannot start %s: %w", s.Role, err)
	}
	return nil
}

// Stop ends the engine, if there is one.
func (s *Contender) Stop() {
	if s != nil {
		s.engine.Close()
	}
}

func (s *Contender) move(ctx context.Context, game *goban.Game, clock *host.Clock, seed uint32) (answer host.Result, err error) {
	silence := hangAfterUntimed
	if s.Limits.Time > 0 || s.Limits.Clock != nil {
		silence = hangAfterTimed
	}
	err = s.ask(ctx, s.Limits, silence, seed, func() error {
		answer, err = s.engine.Move(ctx, game, clock, nil)
		return err
	})
	return answer, err
}

// count asks for an engine's opinion, off the clock. It may have none.
func (s *Contender) count(ctx context.Context, game *goban.Game, seed uint32) (count host.Count, err error) {
	if err := s.start(ctx); err != nil || !s.engine.Info().Supports(gkeabi.FeatureDeadStones) {
		return count, err
	}
	var limits gkeabi.Limits
	if s.Limits.Nodes > 0 { // an engine's default might be a time, which is not repeatable
		// One with a large network may not get that far, and then says what it has.
		limits.Nodes, limits.Time = max(s.Limits.Nodes, leastScoringNodes), cmp.Or(s.settings.HangAfter, hangAfterUntimed)/2
	}
	err = s.ask(ctx, limits, hangAfterUntimed, seed, func() error {
		count, err = s.engine.Count(ctx, game)
		return err
	})
	count.Known = count.Known && err == nil
	return count, err
}

// ask does a job under some limits, and by default waits for so long a silence
// past them. After any error the engine is gone.
func (s *Contender) ask(ctx context.Context, limits gkeabi.Limits, silence time.Duration, seed uint32, job func() error) error {
	s.engine.Request = gkeabi.Request{Limits: limits, Seed: seed, Threads: max(s.Threads, 1)}
	s.engine.Timeout = cmp.Or(s.settings.HangAfter, silence)
	defer context.AfterFunc(ctx, s.Stop)() // the match has no use for a last answer
	err := job()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		s.Stop()
		// Copying over a loaded library crashes it, through no fault of its own.
		err = cmp.Or(ctx.Err(), s.Unchanged(), err)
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
