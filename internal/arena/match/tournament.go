package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/gkekit/gkekit/internal/journal"
)

// maxEngines keeps a wildcard from starting half a million matches.
const maxEngines = 100

// A Tournament is a match between each two of some engines.
type Tournament struct {
	// Settings hold for each pairing, which draws a seed of its own from Seed, and
	// keeps any more Games that the folder plans for it. They have no A, B or SPRT.
	Settings
	Engines []Contestant
	// Gauntlet plays only the pairings of the first engine.
	Gauntlet bool
}

// A Contestant is a Player under the name that a tournament's folder knows it by.
type Contestant struct {
	Name string
	Player
}

// Validate reports whether a tournament can be played with these settings.
func (t Tournament) Validate() error {
	if len(t.Engines) < 2 || len(t.Engines) > maxEngines {
		return fmt.Errorf("a tournament has 2 to %d engines, not %d", maxEngines, len(t.Engines))
	}
	if t.SPRT != nil {
		return errors.New("a tournament cannot stop by an SPRT")
	}
	for i, c := range t.Engines {
		if c.Name == "" || strings.ContainsFunc(c.Name, unicode.IsControl) {
			return fmt.Errorf("%q cannot be the name of an engine", c.Name)
		}
		if slices.ContainsFunc(t.Engines[:i], func(other Contestant) bool { return other.Name == c.Name }) {
			return fmt.Errorf("%s is in the tournament twice", c.Name)
		}
		t.A = c.Player
		if err := t.Settings.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// A Director plays a tournament into a folder, which gets a match's folder for
// each pairing. Its fields are those of a Runner.
type Director struct {
	Dir  string
	Jobs int
	// Progress, if set, is called with no result when the folder has been read,
	// and then after each game, by one goroutine at a time. The games and the
	// number planned are those of this run's pairings.
	Progress func(r *Result, p Pairing, games, planned int)
}

// Run plays the games that the folder lacks between these engines. Those that
// only the folder has are not played, and stay in the summary. It ends early as
// Runner.Run does.
func (d Director) Run(ctx context.Context, t Tournament) (TournamentSummary, error) {
	if err := cmp.Or(t.Validate(), validateJobs(d.Jobs)); err != nil {
		return TournamentSummary{}, err
	}
	t.Settings = t.withDefaults()
	referee, err := newReferee(ctx, &t.Settings)
	if referee.leave(); err != nil {
		return TournamentSummary{}, err
	}
	seats := map[string]*seat{}
	var caveats []string
	for _, c := range t.Engines { // one at a time, as each may need much memory
		s := newSeat(c.Player, c.Name, &t.Settings)
		err := s.identify(ctx)
		if s.leave(); err != nil {
			return TournamentSummary{}, err
		}
		seats[c.Name], caveats = s, append(caveats, s.caveats()...)
	}

	unlock, err := journal.Lock(d.Dir, string(tournamentKind))
	if err != nil {
		return TournamentSummary{}, err
	}
	defer unlock()
	roster, pairings, err := t.enrol(d.Dir, seats, referee)
	if err != nil {
		return TournamentSummary{}, err
	}
	var matches []*session
	var tables []table
	for _, p := range pairings {
		s := &session{Runner: Runner{Dir: p.folder(d.Dir), Jobs: d.Jobs}, settings: t.Settings}
		a, b := seats[roster.name(p[0])], seats[roster.name(p[1])]
		s.settings.A, s.settings.B, s.settings.Shard = a.Player, b.Player, p.shard(t.Shard)
		s.settings.Games, s.settings.Seed = roster.Pairings[p], p.seed(t.Seed)
		matches, tables = append(matches, s), append(tables, table{a, b, referee})
	}
	if err := d.follow(matches, tables); err != nil {
		return TournamentSummary{}, err
	}
	err = playAll(ctx, max(d.Jobs, 1), matches, tables)
	summary, errReport := summarizeTournament([]rosterFolder{{d.Dir, roster}}, t.Shard)
	if err == nil && summary.Games < summary.Planned {
		err = ctx.Err()
	}
	for _, s := range matches {
		caveats = append(caveats, s.caveats...)
	}
	slices.Sort(caveats)
	summary.Warnings = append(summary.Warnings, slices.Compact(caveats)...)
	return summary, cmp.Or(err, errReport)
}

// follow counts the games that are there, and has each match report further ones.
func (d Director) follow(matches []*session, tables []table) error {
	var mu sync.Mutex
	var games, planned int
	for i, s := range matches {
		m, err := newManifest(s.settings, tables[i], nil)
		if err != nil {
			return err
		}
		t := newTally(m, m.Shard)
		if err := (folder{s.Dir, m}).read(t); err != nil {
			return err
		}
		games, planned = games+t.sum.Games, planned+t.sum.Planned
		if d.Progress != nil {
			s.Progress = func(r *Result, summary Summary) {
				mu.Lock()
				defer mu.Unlock()
				games++
				d.Progress(r, Pairing{tables[i].a.role, tables[i].b.role, filepath.Base(s.Dir), summary}, games, planned)
			}
		}
	}
	if d.Progress != nil {
		d.Progress(nil, Pairing{}, games, planned)
	}
	return nil
}

// playAll plays matches in turn. A job that one has no more use for goes on to
// the next, so only a few are open at a time.
func playAll(ctx context.Context, jobs int, matches []*session, tables []table) error {
	playing, stop := context.WithCancel(ctx)
	defer stop()
	group, playing := errgroup.WithContext(playing)
	group.SetLimit(jobs)
	var closing sync.WaitGroup
	defer closing.Wait()
	for i, s := range matches {
		if playing.Err() != nil {
			break
		}
		if err := s.open(tables[i], nil); err != nil {
			stop()
			return errors.Join(err, group.Wait())
		}
		var serving sync.WaitGroup
		for range min(jobs, s.store.tally.sum.Planned-s.store.tally.sum.Games) {
			serving.Add(1)
			group.Go(func() error {
				defer serving.Done()
				return s.serve(playing, tables[i].twin())
			})
		}
		closing.Go(func() {
			serving.Wait()
			s.store.close()
			s.store = nil // with its tally
		})
	}
	return group.Wait()
}
