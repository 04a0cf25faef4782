package match

import (
	"fmt"

	"github.com/gkekit/gkekit/internal/arena/stats"
	"github.com/gkekit/gkekit/internal/journal"
)

// Report adds up one match, or its shards, and names what is missing. A folder
// of shards stands for them all, and a game in several folders counts once. It
// only reads, so the games may still be running.
func Report(dirs ...string) (Summary, error) {
	t, s, err := merge(dirs)
	if err == nil && !t.decided() {
		s.MissingGames = journal.Spans(t.manifest.Games, func(game int) bool { return !t.has(game) })
	}
	return s, err
}

func merge(dirs []string) (*tally, Summary, error) {
	parts, err := readShards(dirs, matchKind)
	if err != nil {
		return nil, Summary{}, err
	}
	t := newTally(parts.whole, Shard{1, 1})
	for _, part := range parts.folders {
		if err := part.read(t); err != nil {
			return nil, Summary{}, err
		}
	}
	s := t.summary()
	s.Warnings, s.MissingShards = append(s.Warnings, parts.Warnings...), parts.Missing()
	return t, s, nil
}

// shards are the folders of one match or tuning.
type shards struct {
	*journal.Shards
	folders []folder
	whole   manifest
}

func readShards(dirs []string, k kind) (s shards, err error) {
	if s.Shards, err = journal.FindShards(dirs, k.file(), string(k)); err != nil {
		return s, err
	}
	for i, dir := range s.Dirs {
		m, err := readManifest(dir, k)
		if err != nil {
			return s, err
		}
		if i == 0 {
			s.whole = m
		}
		if list := s.whole.text.Differences(m.text, "games", "shard.index"); list != "" {
			plural := map[kind]string{matchKind: "matches", tuningKind: "tunings"}[k]
			return s, fmt.Errorf("%s and %s are different %s: in the first, %s", s.Dirs[0], dir, plural, list)
		}
		s.Add(dir, m.Shard.Index, m.Shard.Count, "game")
		s.folders, s.whole.Games = append(s.folders, folder{dir, m}), max(s.whole.Games, m.Games)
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
