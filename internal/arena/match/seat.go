package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/journal"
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
	engine   *host.Player

	// What identify found.
	entrant entrant
	build   journal.Build
}

func newSeat(p Player, role string, settings *Settings) *seat {
	s := &seat{Player: p, role: role, settings: settings}
	s.engine = &host.Player{Options: p.Options, Open: func(context.Context) (*host.Engine, error) {
		if err := s.build.Check("match"); err != nil {
			return nil, err
		}
		return p.Open(host.WithGrace(settings.Margin + cmp.Or(settings.HangAfter, hangAfterTimed)))
	}}
	return s
}

// vacant returns a seat for the same player, whose engine is yet to start.
func (s *seat) vacant() *seat {
	if s == nil {
		return nil
	}
	twin := newSeat(s.Player, s.role, s.settings)
	twin.entrant, twin.build = s.entrant, s.build
	return twin
}

// identify starts the engine, checks that it can play, and notes what it is.
func (s *seat) identify(ctx context.Context) (err error) {
	if err := s.start(ctx); err != nil {
		return err
	}
	info := s.engine.Info()
	if err := info.CheckSize(s.settings.Size); err != nil {
		return fmt.Errorf("%s: %w", s.role, err)
	}
	// An engine that lists only its best few candidates may have this way to list them all.
	if o, _ := info.Option("best_moves"); s.settings.Record && o.Type == gkeabi.TypeInt && s.Options[o.Name] == "" {
		if err := s.engine.SetOption(o.Name, strconv.Itoa(int(o.Max))); err != nil {
			return fmt.Errorf("%s: %w", s.role, err)
		}
		s.Options = s.engine.Options
	}
	if s.build, err = journal.ReadBuild(s.File); err != nil {
		return err
	}
	s.entrant = entrant{
		Name: info.Name, Version: info.Version, Command: s.Command, SHA256: s.build.SHA256, Options: s.Options,
		Threads: max(s.Threads, 1), TimeSeconds: s.Limits.Time.Seconds(), Nodes: s.Limits.Nodes,
	}
	if c := s.Limits.Clock; c != nil {
		s.entrant.Clock = &timeControl{c.Main.Seconds(), c.Increment.Seconds(), c.Period.Seconds(), c.Periods, c.Stones}
	}
	return nil
}

// newReferee returns the seat of the settings' referee, identified, or nil.
// With an error it is still to be left.
func newReferee(ctx context.Context, settings *Settings) (*seat, error) {
	if settings.Referee == nil {
		return nil, nil
	}
	s := newSeat(*settings.Referee, "the referee", settings)
	err := s.identify(ctx)
	if err == nil && !s.engine.Info().Supports(gkeabi.FeatureDeadStones) {
		err = fmt.Errorf("%s cannot referee: it does not name dead stones", s.entrant.title())
	}
	return s, err
}

// caveats says what of the settings an identified player cannot honor.
func (s *seat) caveats() (list []string) {
	for _, caveat := range s.engine.Info().Caveats(gkeabi.Request{Position: goban.Position{Rules: s.settings.Rules}}) {
		list = append(list, s.role+": "+caveat)
	}
	return list
}

// retune has the next engine start with these options on top of the player's.
func (s *seat) retune(options map[string]string) {
	s.leave()
	s.engine.Options = overlay(s.Options, options)
}

func overlay(options, more map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, options)
	maps.Copy(all, more)
	return all
}

// start makes sure that the engine is running.
func (s *seat) start(ctx context.Context) error {
	s.engine.Timeout = cmp.Or(s.settings.HangAfter, hangAfterUntimed)
	if err := s.engine.Prepare(ctx); err != nil {
		return fmt.Errorf("cannot start %s: %w", s.role, err)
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
		err = cmp.Or(ctx.Err(), s.build.Check("match"), err)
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
