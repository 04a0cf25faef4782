package match

import (
	"fmt"

	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/stats"
)

// Report adds up one match, or its shards, and names what is missing. A folder
// of shards stands for them all, and a game in several folders counts once. It
// only reads, so the games may still be running.
func Report(dirs ...string) (Summary, error) {
	t, s, err := merge(dirs)
	if err == nil && !t.decided() {
		s.MissingGames = arena.Spans(t.manifest.Games, func(game int) bool { return !t.has(game) })
	}
	return s, err
}

func merge(dirs []string) (*Tally, Summary, error) {
	parts, err := ReadShards(dirs, MatchKind)
	if err != nil {
		return nil, Summary{}, err
	}
	t := NewTally(parts.Whole, arena.Shard{Index: 1, Count: 1}, nil)
	for _, part := range parts.Folders {
		if err := part.Read(t); err != nil {
			return nil, Summary{}, err
		}
	}
	s := t.Summary()
	s.Warnings, s.MissingShards = append(s.Warnings, parts.Warnings...), parts.Missing()
	return t, s, nil
}

// Shards are the folders of one match or tuning.
type Shards struct {
	*arena.Shards
	Folders []Folder
	Whole   Manifest // with the most games of any
}

// ReadShards finds them, and refuses folders of different runs.
func ReadShards(dirs []string, k Kind) (s Shards, err error) {
	if s.Shards, err = arena.FindShards(dirs, k.File(), string(k)); err != nil {
		return s, err
	}
	for i, dir := range s.Dirs {
		m, err := ReadManifest(dir, k)
		if err != nil {
			return s, err
		}
		if i == 0 {
			s.Whole = m
		}
		if list := s.Whole.text.Differences(m.text, "games", "shard.index"); list != "" {
			plural := map[Kind]string{MatchKind: "matches", TuningKind: "tunings"}[k]
			return s, fmt.Errorf("%s and %s are different %s: in the first, %s", s.Dirs[0], dir, plural, list)
		}
		s.Add(dir, m.Shard.Index, m.Shard.Count, "game")
		s.Folders, s.Whole.Games = append(s.Folders, Folder{dir, m}), max(s.Whole.Games, m.Games)
	}
	return s, nil
}

// checkpoints is about how many points a plot has.
const checkpoints = 200

// A Checkpoint is the state of a match after some of its games.
type Checkpoint struct {
	Games int
	Elo   Elo
	LLR   float64 // if the match has an SPRT
}

// History is Report for a plot: it also says how the match stood at about 200
// moments. It takes complete pairs in the order of their numbers.
func History(dirs ...string) ([]Checkpoint, Summary, error) {
	t, s, err := merge(dirs)
	if err != nil {
		return nil, s, err
	}
	var history []Checkpoint
	var pairs stats.Pairs
	total := stats.Pairs(s.Pairs).Count()
	for index := 0; pairs.Count() < total; index++ {
		points, complete := t.pair(index)
		if !complete {
			continue
		}
		if pairs[points]++; (total-pairs.Count())%(total/checkpoints+1) == 0 {
			c := Checkpoint{Games: 2 * pairs.Count(), Elo: eloOf(pairs)}
			if test := t.manifest.SPRT; test != nil {
				c.LLR = pairs.LLR(test.Elo0, test.Elo1)
			}
			history = append(history, c)
		}
	}
	return history, s, nil
}
