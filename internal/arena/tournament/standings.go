package tournament

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/match"
	"github.com/gkekit/gkekit/internal/arena/stats"
	"github.com/gkekit/gkekit/internal/journal"
)

// Standings are what the finished games of a tournament say.
type Standings struct {
	Version int `json:"version"`
	Games   int `json:"games"`
	Planned int `json:"planned"`
	// Ratings run from the strongest engine to the weakest.
	Ratings       []Rating          `json:"ratings"`
	Pairings      []Pairing         `json:"pairings"`
	Ends          map[match.End]int `json:"ends"`
	Warnings      []string          `json:"warnings,omitempty"`
	MissingShards string            `json:"missing_shards,omitempty"`
}

// A Rating is one engine's part of the Standings.
type Rating struct {
	Name   string `json:"name"`
	Engine string `json:"engine"` // the name and version that it gives itself
	// Elo is above the mean of the engines. An engine that no games link to the
	// others has none, and one that won or lost every game has an open interval.
	Elo    match.Elo         `json:"elo"`
	Games  int               `json:"games"`
	Points float64           `json:"points"`
	Losses map[match.End]int `json:"losses"`
}

// A Pairing is one match of a tournament.
type Pairing struct {
	A       string        `json:"a"`
	B       string        `json:"b"`
	Folder  string        `json:"folder"` // within the tournament's
	Summary match.Summary `json:"summary"`
}

// Points returns what each side took: one for a win, and a half for a game
// without a winner.
func (p Pairing) Points() (a, b float64) {
	halves := float64(p.Summary.NoWinner) / 2
	return float64(p.Summary.A.Wins) + halves, float64(p.Summary.B.Wins) + halves
}

type rosterFolder struct {
	dir string
	roster
}

// Report adds up a tournament, or its shards. It only reads.
func Report(dirs ...string) (Standings, error) {
	shards, err := arena.FindShards(dirs, match.TournamentKind.File(), string(match.TournamentKind))
	if err != nil {
		return Standings{}, err
	}
	var parts []rosterFolder
	for _, dir := range shards.Dirs {
		r, err := readRoster(dir)
		if err != nil {
			return Standings{}, err
		}
		parts = append(parts, rosterFolder{dir, r})
		shards.Add(dir, r.Shard.Index, r.Shard.Count, "game")
	}
	// A shard may lag behind the others in adding an engine.
	slices.SortStableFunc(parts, func(a, b rosterFolder) int { return len(b.Engines) - len(a.Engines) })
	for _, part := range parts[1:] {
		list := parts[0].differences(part.roster, "shard.index")
		for name := range part.Engines {
			if _, shared := parts[0].Engines[name]; !shared {
				list = cmp.Or(list, name+" does not play")
			}
		}
		if list != "" {
			return Standings{}, fmt.Errorf("%s and %s are different tournaments: in the first, %s", parts[0].dir, part.dir, list)
		}
	}
	s, err := summarize(parts, arena.Shard{Index: 1, Count: 1})
	s.Warnings, s.MissingShards = append(s.Warnings, shards.Warnings...), shards.Missing()
	return s, err
}

// summarize adds up folders, the first of which has all engines. It
// plans the games of a shard.
func summarize(parts []rosterFolder, shard arena.Shard) (Standings, error) {
	whole := parts[0].roster
	s := Standings{Version: journal.Version, Ends: map[match.End]int{}}
	for number := 1; number <= len(whole.Engines); number++ {
		name := whole.name(number)
		s.Ratings = append(s.Ratings, Rating{Name: name, Engine: whole.Engines[name].Title(), Losses: map[match.End]int{}})
	}
	planned := map[pairing]int{}
	for _, part := range parts {
		for p, games := range part.Pairings {
			planned[p] = max(planned[p], games)
		}
	}

	var encounters []stats.Encounter
	seen, distinct := map[uint64]struct{}{}, 0
	for _, p := range slices.SortedFunc(maps.Keys(planned), func(a, b pairing) int { return slices.Compare(a[:], b[:]) }) {
		a, b := &s.Ratings[p[0]-1], &s.Ratings[p[1]-1]
		m := match.Manifest{Games: planned[p], A: whole.Engines[a.Name].Engine, B: whole.Engines[b.Name].Engine, Conditions: whole.Conditions}
		t := match.NewTally(m, p.shard(shard), nil)
		for _, part := range parts {
			m.Shard = p.shard(part.Shard)
			if err := (match.Folder{Dir: p.folder(part.dir), Manifest: m}).Read(t); err != nil {
				return Standings{}, err
			}
		}
		for game := range t.Distinct() {
			seen[game] = struct{}{}
			distinct++
		}
		played := Pairing{a.Name, b.Name, p.folder(""), t.Summary()}
		sum := played.Summary
		pointsA, pointsB := played.Points()
		a.add(sum.Games, pointsA, sum.A.Losses)
		b.add(sum.Games, pointsB, sum.B.Losses)
		s.Games, s.Planned, s.Pairings = s.Games+sum.Games, s.Planned+sum.Planned, append(s.Pairings, played)
		match.AddEnds(s.Ends, sum.Ends)
		for _, warning := range sum.Warnings {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s (A) against %s (B): %s", a.Name, b.Name, warning))
		}
		if sum.Games > 0 {
			encounters = append(encounters, stats.Encounter{First: p[0] - 1, Second: p[1] - 1, Pairs: sum.Pairs, Singles: t.Singles()})
		}
	}
	if repeats := distinct - len(seen); repeats > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%d of %d games are duplicates of a game in another pairing, "+
			"so the ratings are less certain than they look", repeats, s.Games))
	}
	s.rate(encounters)
	return s, nil
}

func (r *Rating) add(games int, points float64, losses map[match.End]int) {
	r.Games, r.Points = r.Games+games, r.Points+points
	match.AddEnds(r.Losses, losses)
}

// rate fits the largest group of engines that games link, and sorts them.
func (s *Standings) rate(encounters []stats.Encounter) {
	var group []int
	for i := range s.Ratings {
		if linked := stats.Linked(i, encounters); len(linked) > max(len(group), 1) {
			group = linked
		}
	}
	var fitted []stats.Encounter
	for _, e := range encounters {
		if e.First, e.Second = slices.Index(group, e.First), slices.Index(group, e.Second); e.First >= 0 {
			fitted = append(fitted, e)
		}
	}
	var unbeaten []int
	for i, fit := range stats.Ratings(len(group), fitted) {
		r := &s.Ratings[group[i]]
		r.Elo.Estimate = &fit.Elo
		if r.Points > 0 {
			r.Elo.Low = new(fit.Elo - fit.Margin)
		}
		if r.Points < float64(r.Games) {
			r.Elo.High = new(fit.Elo + fit.Margin)
		}
		if above := stats.Above(group[i], encounters); len(above) < len(group) && len(above) > len(unbeaten) {
			unbeaten = above
		}
	}
	if unbeaten != nil {
		var names []string
		for _, i := range unbeaten {
			names = append(names, s.Ratings[i].Name)
		}
		s.Warnings = append(s.Warnings, "the other engines took no point from "+strings.Join(names, " or ")+
			", so the true gap may be far wider than the ratings say")
	}
	key := func(r Rating) float64 { return *cmp.Or(r.Elo.Estimate, new(math.Inf(-1))) }
	slices.SortStableFunc(s.Ratings, func(a, b Rating) int { return cmp.Compare(key(b), key(a)) })
}
