package match

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/suspend"
)

const (
	// MaxJobs is the most games that can run at once.
	MaxJobs = 1024
	// signalDelay is how long a crash, hang or loss on time waits before it
	// counts: the signal that caused it may reach us later than its effect.
	signalDelay = 200 * time.Millisecond
)

// A Runner plays a match into a folder.
type Runner struct {
	Dir string
	// Jobs is how many games run at once, each with engines of its own. Zero
	// means one.
	Jobs int
	// Progress, if set, is called with no result when the folder has been read,
	// and then after each game, by one goroutine at a time.
	Progress func(*Result, Summary)
}

// A table is a board with its seats.
type table struct{ a, b, referee *seat }

// A session is one call of Run.
type session struct {
	Runner
	settings Settings
	stop     context.CancelFunc

	mu    sync.Mutex
	store *store
	dealt int // the last game that was handed out
}

// Run plays the games that the folder lacks, until all are there or the SPRT
// has a verdict. If ctx ends first it drops the games in play, and returns the
// context's error. With any error, the Summary holds the games that are safe.
func (r Runner) Run(ctx context.Context, settings Settings) (Summary, error) {
	if err := settings.Validate(); err != nil {
		return Summary{}, err
	}
	if r.Jobs < 0 || r.Jobs > MaxJobs {
		return Summary{}, fmt.Errorf("a match runs 1 to %d games at once, not %d", MaxJobs, r.Jobs)
	}
	s := &session{Runner: r, settings: settings.withDefaults()}
	warnings := s.keepFolderRules()
	// Engines come first, so that a mistake in naming one leaves no folder.
	first, m, err := s.firstTable(ctx)
	defer first.clear()
	if err != nil {
		return Summary{}, err
	}
	jobs := max(r.Jobs, 1)
	if s.store, err = openStore(r.Dir, m, jobs); err != nil {
		return Summary{}, err
	}
	defer s.store.close()
	for _, player := range []*seat{first.a, first.b} {
		for _, caveat := range player.engine.Info().Caveats(gkeabi.Request{Position: goban.Position{Rules: s.settings.Rules}}) {
			warnings = append(warnings, player.role+": "+caveat)
		}
	}
	s.store.tally.caveats = warnings
	s.report(nil)

	playing, stop := context.WithCancel(ctx)
	defer stop()
	s.stop = stop
	group, playing := errgroup.WithContext(playing)
	tables := []table{first}
	for len(tables) < jobs {
		tables = append(tables, first.twin())
	}
	for _, t := range tables {
		group.Go(func() error { return s.serve(playing, t) })
	}
	err = group.Wait()
	summary := s.store.tally.summary()
	if err == nil && summary.Games < summary.Planned && !s.store.tally.decided() {
		err = ctx.Err()
	}
	return summary, err
}

// keepFolderRules lets a match go on under the rules of its first games, if its
// folder was begun when each set of area rules was counted as Chinese rules are.
func (s *session) keepFolderRules() (warnings []string) {
	older := s.settings
	older.Rules.HandicapBonus, older.Rules.CaptureDead = goban.BonusN, false
	if m, err := readManifest(s.Dir); err != nil || m.Rules != rulesOf(older) || m.Rules == rulesOf(s.settings) {
		return nil
	}
	s.settings = older
	return []string{s.Dir + " was begun with a handicap bonus of N and dead stones by agreement, " +
		"so its new games are counted that way too: choose another folder for the rules as given"}
}

// firstTable starts each engine, to learn what the match is between.
func (s *session) firstTable(ctx context.Context) (t table, m manifest, err error) {
	t.a, t.b = newSeat(s.settings.A, "engine A", &s.settings), newSeat(s.settings.B, "engine B", &s.settings)
	a, err := t.a.identify(ctx)
	if err != nil {
		return t, m, err
	}
	b, err := t.b.identify(ctx)
	if err != nil {
		return t, m, err
	}
	var referee *entrant
	if s.settings.Referee != nil {
		t.referee, referee = newSeat(*s.settings.Referee, "the referee", &s.settings), new(entrant)
		if *referee, err = t.referee.identify(ctx); err != nil {
			return t, m, err
		}
		if !t.referee.engine.Info().Supports(gkeabi.FeatureDeadStones) {
			return t, m, fmt.Errorf("%s cannot referee: it does not name dead stones", referee.title())
		}
	}
	m, err = newManifest(s.settings, a, b, referee)
	return t, m, err
}

// twin returns a table with the same players, whose engines are yet to start.
func (t table) twin() table {
	vacant := func(s *seat) *seat {
		if s == nil {
			return nil
		}
		twin := newSeat(s.Player, s.role, s.settings)
		twin.build = s.build
		return twin
	}
	return table{vacant(t.a), vacant(t.b), vacant(t.referee)}
}

// clear ends the engines, all at once, as each takes a moment to go.
func (t table) clear() {
	var leaving sync.WaitGroup
	leaving.Go(t.a.leave)
	leaving.Go(t.b.leave)
	leaving.Go(t.referee.leave)
	leaving.Wait()
}

// serve plays games at one table while there are any.
func (s *session) serve(ctx context.Context, t table) error {
	defer t.clear()
	for number := s.deal(); number != 0 && ctx.Err() == nil; number = s.deal() {
		g, err := s.play(ctx, t, number)
		if err != nil || g.result.End == EndCrash {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(signalDelay):
			}
		}
		if err == nil {
			err = s.save(g)
		}
		if err != nil {
			return err
		}
		// Node limits promise the same games however they are shared out, so
		// nothing that an engine remembers may reach the next one.
		if s.settings.A.Limits.Nodes > 0 || s.settings.B.Limits.Nodes > 0 {
			t.clear()
		}
	}
	return nil
}

// play plays a game, and again if it may have been lost only because the match
// was suspended, by Ctrl-Z or a scheduler, while the clock ran.
func (s *session) play(ctx context.Context, t table, number int) (*game, error) {
	woken := make(chan os.Signal, 1)
	suspend.Notify(woken)
	defer signal.Stop(woken)
	for {
		g, err := newGame(&s.settings, t, number)
		if err == nil {
			err = g.play(ctx)
		}
		if err != nil || g.result.End != EndTime && g.result.End != EndHang {
			return g, err
		}
		select {
		case <-woken:
			t.clear()
		case <-time.After(signalDelay):
			return g, nil
		}
	}
}

// deal returns the next game to play, or 0.
func (s *session) deal() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.dealt < s.settings.Games && !s.store.tally.decided() {
		if s.dealt++; s.store.holds(s.dealt) && !s.store.tally.has(s.dealt) {
			return s.dealt
		}
	}
	return 0
}

func (s *session) save(g *game) error {
	record := g.finishRecord(s.store.manifest)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.store.add(g.result, record); err != nil {
		return err
	}
	s.report(&g.result)
	if s.store.tally.decided() {
		s.stop()
	}
	return nil
}

func (s *session) report(r *Result) {
	if s.Progress != nil {
		s.Progress(r, s.store.tally.summary())
	}
}
