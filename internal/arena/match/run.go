package match

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/suspend"
)

// MaxJobs is the most games that can run at once.
const MaxJobs = 1024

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

// A session plays the games that one folder lacks.
type session struct {
	Runner
	settings Settings
	stop     context.CancelFunc // may be nil without an SPRT

	mu      sync.Mutex
	store   *store
	dealt   int      // the last game that was handed out
	caveats []string // warnings of this run alone
}

// Run plays the games that the folder lacks, until all are there or the SPRT
// has a verdict. If ctx ends first it drops the games in play, and returns the
// context's error. With any error, the Summary holds the games that are safe.
func (r Runner) Run(ctx context.Context, settings Settings) (Summary, error) {
	if err := cmp.Or(settings.Validate(), validateJobs(r.Jobs)); err != nil {
		return Summary{}, err
	}
	s := &session{Runner: r, settings: settings.withDefaults()}
	warnings := s.keepFolderRules()
	// Engines come first, so that a mistake in naming one leaves no folder.
	first, err := s.firstTable(ctx)
	defer first.clear()
	if err != nil {
		return Summary{}, err
	}
	if err := s.open(first, nil); err != nil {
		return Summary{}, err
	}
	defer s.store.close()
	s.caveats = slices.Concat(warnings, first.a.caveats(), first.b.caveats())
	err = s.run(ctx, first)
	return s.summary(), err
}

func validateJobs(jobs int) error {
	if jobs < 0 || jobs > MaxJobs {
		return fmt.Errorf("a match runs 1 to %d games at once, not %d", MaxJobs, jobs)
	}
	return nil
}

// open takes up the folder for the games at a table. Its store is to be closed.
func (s *session) open(t table, tuning *tuningPlan) error {
	m, err := newManifest(s.settings, t, tuning)
	if err == nil {
		s.store, err = openStore(s.Dir, m, max(s.Jobs, 1))
	}
	return err
}

// run plays at the first table, and at a twin of it for each further job.
func (s *session) run(ctx context.Context, first table) error {
	s.report(nil)
	playing, stop := context.WithCancel(ctx)
	defer stop()
	s.stop = stop
	group, playing := errgroup.WithContext(playing)
	tables := []table{first}
	for len(tables) < s.Jobs {
		tables = append(tables, first.twin())
	}
	for _, t := range tables {
		group.Go(func() error { return s.serve(playing, t) })
	}
	err := group.Wait()
	if t := s.store.tally; err == nil && t.sum.Games < t.sum.Planned && !t.decided() {
		err = ctx.Err()
	}
	return err
}

// keepFolderRules lets a match go on under the rules of its first games, if its
// folder was begun when each set of area rules was counted as Chinese rules are.
func (s *session) keepFolderRules() (warnings []string) {
	older := s.settings
	older.Rules.HandicapBonus, older.Rules.CaptureDead = goban.BonusN, false
	if m, err := readManifest(s.Dir, matchKind); err != nil || m.Rules != rulesOf(older) || m.Rules == rulesOf(s.settings) {
		return nil
	}
	s.settings = older
	return []string{s.Dir + " was begun with a handicap bonus of N and dead stones by agreement, " +
		"so its new games are counted that way too: choose another folder for the rules as given"}
}

// firstTable starts each engine, to learn what the match is between.
func (s *session) firstTable(ctx context.Context) (t table, err error) {
	t.a, t.b = newSeat(s.settings.A, "engine A", &s.settings), newSeat(s.settings.B, "engine B", &s.settings)
	for _, player := range []*seat{t.a, t.b} {
		if err := player.identify(ctx); err != nil {
			return t, err
		}
	}
	t.referee, err = newReferee(ctx, &s.settings)
	return t, err
}

// twin returns a table with the same players, whose engines are yet to start.
func (t table) twin() table { return table{t.a.vacant(), t.b.vacant(), t.referee.vacant()} }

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
			case <-time.After(journal.SignalDelay):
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
	trial := s.trial(number)
	if trial != nil {
		t.a.retune(trial.A)
		t.b.retune(trial.B)
	}
	for {
		g, err := newGame(&s.settings, t, number)
		if err == nil {
			g.result.Trial = trial
			err = g.play(ctx)
		}
		if err != nil || g.result.End != EndTime && g.result.End != EndHang {
			return g, err
		}
		select {
		case <-woken:
			t.clear()
		case <-time.After(journal.SignalDelay):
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

// trial returns the options that a game is to try, or nil outside a tuning.
func (s *session) trial(game int) *Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	if spsa := s.store.tally.spsa; spsa != nil {
		return spsa.trial(pairOf(game))
	}
	return nil
}

func (s *session) save(g *game) error {
	record := g.finishRecord(s.store.manifest)
	moves, err := g.moveLines()
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, caveat := range g.caveats {
		if !slices.Contains(s.caveats, caveat) {
			s.caveats = append(s.caveats, caveat)
		}
	}
	if err := s.store.add(g.result, record, moves); err != nil {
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
		s.Progress(r, s.summary())
	}
}

func (s *session) summary() Summary {
	summary := s.store.tally.summary()
	summary.Warnings = append(summary.Warnings, s.caveats...)
	return summary
}
