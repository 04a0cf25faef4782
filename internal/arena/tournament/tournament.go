// Package tournament plays a match between each two of some engines, and rates them.
package tournament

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

	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/match"
)

// maxEngines keeps a wildcard from starting half a million matches.
const maxEngines = 100

// A Tournament is the engines, and how they play.
type Tournament struct {
	// Settings hold for each pairing, which draws a seed of its own from Seed, and
	// keeps any more Games that the folder plans for it. They have no A, B or SPRT.
	match.Settings
	Engines []Contestant
	// Gauntlet plays only the pairings of the first engine.
	Gauntlet bool
}

// A Contestant is an Entrant under the name that a tournament's folder knows it by.
type Contestant struct {
	Name string
	match.Entrant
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
		t.A = c.Entrant
		if err := t.Settings.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// A Runner plays a tournament into a folder, which gets a match's folder for
// each pairing. Its fields are those of a match.Runner.
type Runner struct {
	Dir  string
	Jobs int
	// Progress, if set, is called with no result when the folder has been read,
	// and then after each game, by one goroutine at a time. The games and the
	// number planned are those of this run's pairings.
	Progress func(r *match.Result, p Pairing, games, planned int)
}

// Run plays the games that the folder lacks between these engines. Those that
// only the folder has are not played, and stay in the summary. It ends early as
// a match does.
func (d Runner) Run(ctx context.Context, t Tournament) (Standings, error) {
	if err := cmp.Or(t.Validate(), match.ValidateJobs(d.Jobs)); err != nil {
		return Standings{}, err
	}
	t.Settings = t.WithDefaults()
	referee, err := match.NewReferee(ctx, &t.Settings)
	if referee.Stop(); err != nil {
		return Standings{}, err
	}
	contenders := map[string]*match.Contender{}
	var caveats []string
	for _, c := range t.Engines { // one at a time, as each may need much memory
		s := match.NewContender(c.Entrant, c.Name, &t.Settings)
		err := s.Identify(ctx)
		if s.Stop(); err != nil {
			return Standings{}, err
		}
		contenders[c.Name], caveats = s, append(caveats, s.Caveats()...)
	}

	unlock, err := arena.Lock(d.Dir, string(match.TournamentKind))
	if err != nil {
		return Standings{}, err
	}
	defer unlock()
	roster, pairings, err := t.enrol(d.Dir, contenders, referee)
	if err != nil {
		return Standings{}, err
	}
	var matches []*match.Session
	var tables []match.Table
	for _, p := range pairings {
		s := &match.Session{Runner: match.Runner{Dir: p.folder(d.Dir), Jobs: d.Jobs}, Settings: t.Settings}
		a, b := contenders[roster.name(p[0])], contenders[roster.name(p[1])]
		s.Settings.A, s.Settings.B, s.Settings.Shard = a.Entrant, b.Entrant, p.shard(t.Shard)
		s.Settings.Games, s.Settings.Seed = roster.Pairings[p], p.seed(t.Seed)
		matches, tables = append(matches, s), append(tables, match.Table{A: a, B: b, Referee: referee})
	}
	if err := d.follow(matches, tables); err != nil {
		return Standings{}, err
	}
	err = match.PlayAll(ctx, max(d.Jobs, 1), matches, tables)
	summary, errReport := summarize([]rosterFolder{{d.Dir, roster}}, t.Shard)
	if err == nil && summary.Games < summary.Planned {
		err = ctx.Err()
	}
	for _, s := range matches {
		caveats = append(caveats, s.Caveats...)
	}
	slices.Sort(caveats)
	summary.Warnings = append(summary.Warnings, slices.Compact(caveats)...)
	return summary, cmp.Or(err, errReport)
}

// follow counts the games that are there, and has each match report further ones.
func (d Runner) follow(matches []*match.Session, tables []match.Table) error {
	var mu sync.Mutex
	var games, planned int
	for i, s := range matches {
		sum, err := s.Peek(tables[i])
		if err != nil {
			return err
		}
		games, planned = games+sum.Games, planned+sum.Planned
		if d.Progress != nil {
			s.Progress = func(r *match.Result, summary match.Summary) {
				mu.Lock()
				defer mu.Unlock()
				games++
				d.Progress(r, Pairing{tables[i].A.Role, tables[i].B.Role, filepath.Base(s.Dir), summary}, games, planned)
			}
		}
	}
	if d.Progress != nil {
		d.Progress(nil, Pairing{}, games, planned)
	}
	return nil
}
