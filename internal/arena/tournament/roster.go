package tournament

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"

	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/match"
	"github.com/gkekit/gkekit/internal/journal"
)

// A roster is tournament.json. Engines and pairings are only ever added to it.
type roster struct {
	Version int           `json:"version"`
	Shard   arena.Shard   `json:"shard"`
	Referee *arena.Engine `json:"referee,omitempty"`
	match.Conditions
	Engines  map[string]member `json:"engines"`
	Pairings map[pairing]int   `json:"pairings"` // with the games of each

	text arena.Manifest
}

// A member is an engine in a roster. They are numbered from 1.
type member struct {
	Number int `json:"number"`
	arena.Engine
}

// A pairing is the numbers of two engines. The lower comes first, and is A.
type pairing [2]int

func (p pairing) String() string               { return fmt.Sprintf("%d-%d", p[0], p[1]) }
func (p pairing) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

func (p *pairing) UnmarshalText(text []byte) error {
	if _, err := fmt.Sscanf(string(text), "%d-%d", &p[0], &p[1]); err != nil || p.String() != string(text) {
		return fmt.Errorf("%.20q is not a pairing, such as 1-2", text)
	}
	return nil
}

func (p pairing) folder(dir string) string { return filepath.Join(dir, p.String()) }

// seed is the pairing's own. With one for all, engines that are much alike would
// have the same luck in every pairing, and the ratings would take it for strength.
func (p pairing) seed(tournament uint32) uint32 {
	return uint32(match.Settings{Seed: tournament}.Draw("pairing", p[0], p[1]))
}

// shard returns the part of a pairing that a part of the tournament plays. The
// pairings start at different shards, or with few games the last would get none.
func (p pairing) shard(s arena.Shard) arena.Shard {
	before := (p[1]-1)*(p[1]-2)/2 + p[0] - 1
	return arena.Shard{Index: (s.Index-1+before)%s.Count + 1, Count: s.Count}
}

func (r *roster) name(number int) string {
	for name, m := range r.Engines {
		if m.Number == number {
			return name
		}
	}
	return ""
}

func (r *roster) Validate() error {
	if len(r.Engines) > maxEngines {
		return fmt.Errorf("a tournament has at most %d engines", maxEngines)
	}
	for number := 1; number <= len(r.Engines); number++ {
		if r.name(number) == "" {
			return fmt.Errorf("it has no engine %d", number)
		}
	}
	for p, games := range r.Pairings {
		if p[0] < 1 || p[0] >= p[1] || p[1] > len(r.Engines) || games < 1 || games > match.MaxGames {
			return fmt.Errorf("its pairing %v of %d games is impossible", p, games)
		}
	}
	return r.Shard.Validate()
}

func readRoster(dir string) (r roster, err error) {
	r.text, err = arena.ReadManifest(filepath.Join(dir, match.TournamentKind.File()), &r)
	return r, err
}

// differences compares the settings of two rosters, and the engines that both have.
func (r *roster) differences(other roster, apartFrom ...string) string {
	for _, sides := range [][2]*roster{{r, &other}, {&other, r}} {
		for name := range sides[0].Engines {
			if _, shared := sides[1].Engines[name]; !shared {
				apartFrom = append(apartFrom, "engines."+name)
			}
		}
	}
	return r.text.Differences(other.text, append(apartFrom, "pairings")...)
}

// enrol adds the engines and their pairings to the folder's roster, or begins
// one. It returns that, and the pairings of this run.
func (t Tournament) enrol(dir string, contenders map[string]*match.Contender, referee *match.Contender) (r roster, pairings []pairing, err error) {
	old, err := readRoster(dir)
	if errors.Is(err, fs.ErrNotExist) && match.InUse(dir) {
		return r, nil, fmt.Errorf("%s has results but no %s, so it is not this tournament's: choose another folder", dir, match.TournamentKind.File())
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, nil, err
	}
	r = roster{
		Version: journal.Version, Shard: t.Shard, Conditions: match.ConditionsOf(t.Settings),
		Engines: map[string]member{}, Pairings: map[pairing]int{},
	}
	if referee != nil {
		r.Referee = &referee.Record
	}
	maps.Copy(r.Engines, old.Engines)
	maps.Copy(r.Pairings, old.Pairings)
	for i, c := range t.Engines {
		number := cmp.Or(r.Engines[c.Name].Number, len(r.Engines)+1)
		r.Engines[c.Name] = member{number, contenders[c.Name].Record}
		opponents := t.Engines[:i]
		if t.Gauntlet {
			opponents = opponents[:min(i, 1)]
		}
		for _, opponent := range opponents {
			other := r.Engines[opponent.Name].Number
			p := pairing{min(number, other), max(number, other)}
			pairings, r.Pairings[p] = append(pairings, p), max(r.Pairings[p], t.Games)
		}
	}
	if err = r.Validate(); err == nil {
		r.text, err = arena.NewManifest(r)
	}
	if err != nil {
		return r, nil, err
	}
	if list := old.differences(r); old.text != nil && list != "" {
		return r, nil, arena.Changed(dir, string(match.TournamentKind), list)
	}
	return r, pairings, r.text.Save(filepath.Join(dir, match.TournamentKind.File()), old.text)
}
