package match

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/suspend"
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

// A Table is the contenders at one board. The referee may be nil.
type Table struct{ A, B, Referee *Contender }

// A Session plays the games that one folder lacks.
type Session struct {
	Runner
	Settings Settings // with their defaults
	// Caveats are warnings of this run alone.
	Caveats []string

	stop context.CancelFunc // may be nil without an SPRT

	mu    sync.Mutex
	store *store
	dealt int // the last game that was handed out
}

// Run plays the games that the folder lacks, until all are there or the SPRT
// has a verdict. If ctx ends first it drops the games in play, and returns the
// context's error. With any error, the Summary holds the games that are safe.
func (r Runner) Run(ctx context.Context, settings Settings) (Summary, error) {
	if err := cmp.Or(settings.Validate(), ValidateJobs(r.Jobs)); err != nil {
		return Summary{}, err
	}
	s := &Session{Runner: r, Settings: settings.WithDefaults()}
	// Engines come first, so that a mistake in naming one leaves no folder.
	first, err := s.FirstTable(ctx)
	defer first.Stop()
	if err != nil {
		return Summary{}, err
	}
	if err := s.Open(first, nil, nil); err != nil {
		return Summary{}, err
	}
	defer s.Close()
	s.Caveats = slices.Concat(first.A.Caveats(), first.B.Caveats())
	err = s.Play(ctx, first)
	return s.Summary(), err
}

// ValidateJobs checks a number of games to play at once.
func ValidateJobs(jobs int) error {
	if jobs < 0 || jobs > arena.MaxJobs {
		return fmt.Errorf("a match runs 1 to %d games at once, not %d", arena.MaxJobs, jobs)
	}
	return nil
}

// Open takes up the folder for the games at a table, and Close is due after it.
// Only a tuning has a plan and trials.
func (s *Session) Open(t Table, plan json.RawMessage, trials Trials) error {
	m, err := newManifest(s.Settings, t, plan)
	if err == nil {
		s.store, err = openStore(s.Dir, NewTally(m, m.Shard, trials), max(s.Jobs, 1))
	}
	return err
}

// Close lets the folder go.
func (s *Session) Close() { s.store.close() }

// Tally returns the games so far. During Play, only Progress may look at it.
func (s *Session) Tally() *Tally { return s.store.tally }

// Play plays at the first Table, and at a twin of it for each further job.
func (s *Session) Play(ctx context.Context, first Table) error {
	s.report(nil)
	playing, stop := context.WithCancel(ctx)
	defer stop()
	s.stop = stop
	group, playing := errgroup.WithContext(playing)
	tables := []Table{first}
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

// FirstTable starts each engine, to learn what the match is between.
func (s *Session) FirstTable(ctx context.Context) (t Table, err error) {
	t.A, t.B = NewContender(s.Settings.A, "engine A", &s.Settings), NewContender(s.Settings.B, "engine B", &s.Settings)
	for _, player := range []*Contender{t.A, t.B} {
		if err := player.Identify(ctx); err != nil {
			return t, err
		}
	}
	t.Referee, err = NewReferee(ctx, &s.Settings)
	return t, err
}

// twin returns a table with the same entrants, whose engines are yet to start.
func (t Table) twin() Table { return Table{t.A.twin(), t.B.twin(), t.Referee.twin()} }

// Stop ends the engines, all at once, as each takes a moment to go.
func (t Table) Stop() {
	var leaving sync.WaitGroup
	leaving.Go(t.A.Stop)
	leaving.Go(t.B.Stop)
	leaving.Go(t.Referee.Stop)
	leaving.Wait()
}

// serve plays games at one table while there are any.
func (s *Session) serve(ctx context.Context, t Table) error {
	defer t.Stop()
	for number := s.deal(); number != 0 && ctx.Err() == nil; number = s.deal() {
		g, err := s.play(ctx, t, number)
		if err != nil || g.result.End == EndCrash {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(arena.SignalDelay):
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
		if s.Settings.A.Limits.Nodes > 0 || s.Settings.B.Limits.Nodes > 0 {
			t.Stop()
		}
	}
	return nil
}

// play plays a game, and again if it may have been lost only because the match
// was suspended, by Ctrl-Z or a scheduler, while the clock ran.
func (s *Session) play(ctx context.Context, t Table, number int) (*game, error) {
	woken := make(chan os.Signal, 1)
	suspend.Notify(woken)
	defer signal.Stop(woken)
	trial := s.trial(number)
	if trial != nil {
		t.A.retune(trial.A)
		t.B.retune(trial.B)
	}
	for {
		g, err := newGame(&s.Settings, t, number)
		if err == nil {
			g.result.Trial = trial
			err = g.play(ctx)
		}
		if err != nil || g.result.End != EndTime && g.result.End != EndHang {
			return g, err
		}
		select {
		case <-woken:
			t.Stop()
		case <-time.After(arena.SignalDelay):
			return g, nil
		}
	}
}

// deal returns the next game to play, or 0.
func (s *Session) deal() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.dealt < s.Settings.Games && !s.store.tally.decided() {
		if s.dealt++; s.store.holds(s.dealt) && !s.store.tally.has(s.dealt) {
			return s.dealt
		}
	}
	return 0
}

// trial returns the options that a game is to try, or nil outside a tuning.
func (s *Session) trial(game int) *Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	if trials := s.store.tally.trials; trials != nil {
		return trials.Trial(PairOf(game))
	}
	return nil
}

func (s *Session) save(g *game) error {
	record := g.finishRecord(s.store.Manifest)
	moves, err := g.moveLines()
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, caveat := range g.caveats {
		if !slices.Contains(s.Caveats, caveat) {
			s.Caveats = append(s.Caveats, caveat)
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

func (s *Session) report(r *Result) {
	if s.Progress != nil {
		s.Progress(r, s.Summary())
	}
}

// Summary is that of the folder, with the caveats.
func (s *Session) Summary() Summary {
	summary := s.store.tally.Summary()
	summary.Warnings = append(summary.Warnings, s.Caveats...)
	return summary
}
