package match

import (
	"fmt"
	"hash/maphash"
	"iter"
	"maps"
	"math"

	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/stats"
	"github.com/gkekit/gkekit/internal/journal"
)

// A Summary is what the finished games say.
type Summary struct {
	Version int `json:"version"`
	Games   int `json:"games"`   // finished
	Planned int `json:"planned"` // in the shard that is played, or the whole match that is reported

	A        Standing `json:"a"`
	B        Standing `json:"b"`
	NoWinner int      `json:"no_winner"`

	// Pairs counts the complete pairs in which A took 0, ½, 1, 1½ and 2 points.
	// Elo and Test rest on these alone.
	Pairs [5]int `json:"pairs"`
	Elo   Elo    `json:"elo"`
	Test  *Test  `json:"sprt,omitempty"`
	// Stronger is Nobody unless the interval leaves out 0, and an exact sign
	// test at 5% agrees. Where there is a Test, go by that instead.
	Stronger Side `json:"stronger"`

	Ends map[End]int `json:"ends"`
	// Duplicates counts games with the moves of another one.
	Duplicates int      `json:"duplicates"`
	Warnings   []string `json:"warnings,omitempty"`

	// Report names what is still to be played, as in "3, 7-9".
	MissingShards string `json:"missing_shards,omitempty"`
	MissingGames  string `json:"missing_games,omitempty"`
}

// A Standing is one engine's part of a Summary.
type Standing struct {
	Name        string      `json:"name"`
	Wins        int         `json:"wins"`
	WinsAsBlack int         `json:"wins_as_black"`
	WinsAsWhite int         `json:"wins_as_white"`
	Losses      map[End]int `json:"losses"`
	Effort
}

// Elo is how much stronger A is than B, with the ends of the 95% interval.
// What is unbounded is nil: all three before the first pair, and the estimate
// and one end after a clean sweep.
type Elo struct {
	Estimate *float64 `json:"estimate"`
	Low      *float64 `json:"low"`
	High     *float64 `json:"high"`
}

// A Test is the state of an SPRT. It takes pairs in the order of their numbers,
// and none after its verdict, so neither jobs nor shards can change it.
type Test struct {
	SPRT
	Pairs int     `json:"pairs"`
	LLR   float64 `json:"llr"`
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	// Verdict is "h1" once LLR has reached Upper, "h0" at Lower, or "undecided".
	Verdict string `json:"verdict"`
}

const undecided = "undecided"

// A Tally adds up results. Of each game it keeps only the points and a hash.
type Tally struct {
	manifest  Manifest
	sum       Summary
	points    []int8 // by game number: A's half points plus one, or 0 if unplayed
	seen      map[uint64]struct{}
	tested    stats.Pairs
	fallbacks int
	trials    Trials // nil unless the games tune an engine
}

var hashSeed = maphash.MakeSeed()

// NewTally plans the games of a part of the match. Only a tuning has trials.
func NewTally(m Manifest, part arena.Shard, trials Trials) *Tally {
	t := &Tally{manifest: m, trials: trials, points: make([]int8, m.Games+1), seen: map[uint64]struct{}{}}
	t.sum = Summary{
		Version: journal.Version, Planned: Planned(m.Games, part), Stronger: Nobody, Ends: map[End]int{},
		A: Standing{Name: m.A.Title(), Losses: map[End]int{}},
		B: Standing{Name: m.B.Title(), Losses: map[End]int{}},
	}
	if m.SPRT != nil && part.Count == 1 { // a shard lacks the pairs between its own
		t.sum.Test = &Test{SPRT: *m.SPRT, Verdict: undecided}
		t.sum.Test.Lower, t.sum.Test.Upper = stats.Bounds(m.SPRT.Alpha, m.SPRT.Beta)
	}
	return t
}

func (t *Tally) has(game int) bool { return game < len(t.points) && t.points[game] != 0 }

func (t *Tally) decided() bool { return t.sum.Test != nil && t.sum.Test.Verdict != undecided }

// Distinct yields a hash of each game that differs from the others.
func (t *Tally) Distinct() iter.Seq[uint64] { return maps.Keys(t.seen) }

// pair returns A's half points from a pair, and whether both games are in.
func (t *Tally) pair(index int) (int, bool) {
	first, second := 2*index+1, 2*index+2
	if !t.has(first) || !t.has(second) {
		return 0, false
	}
	return int(t.points[first] + t.points[second] - 2), true
}

// Singles counts the games whose partner is missing, by A's half points.
func (t *Tally) Singles() (counts [3]int) {
	for game, points := range t.points {
		if _, complete := t.pair(PairOf(game)); points != 0 && !complete {
			counts[points-1]++
		}
	}
	return counts
}

// add counts a game of the match that the tally does not have yet.
func (t *Tally) add(r Result) {
	s := &t.sum
	t.points[r.Game] = int8(r.halfPoints() + 1)
	s.Games++
	s.Ends[r.End]++
	s.A.add(r.A)
	s.B.add(r.B)
	switch r.Winner {
	case A:
		s.A.beat(&s.B, r)
	case B:
		s.B.beat(&s.A, r)
	default:
		s.NoWinner++
	}
	if r.ScoredBy == byFallback {
		t.fallbacks++
	}
	t.seen[maphash.String(hashSeed, r.Fingerprint)] = struct{}{}
	s.Duplicates = s.Games - len(t.seen)
	points, complete := t.pair(PairOf(r.Game))
	if complete {
		s.Pairs[points]++
		t.advanceTest()
	}
	if t.trials != nil {
		t.trials.Add(r, points-2, complete)
	}
}

func (s *Standing) beat(loser *Standing, r Result) {
	s.Wins++
	if r.Winner == r.Black {
		s.WinsAsBlack++
	} else {
		s.WinsAsWhite++
	}
	loser.Losses[r.End]++
}

func (t *Tally) advanceTest() {
	for test := t.sum.Test; test != nil && test.Verdict == undecided; {
		points, complete := t.pair(test.Pairs)
		if !complete {
			return
		}
		t.tested[points]++
		test.Pairs++
		test.LLR = t.tested.LLR(test.Elo0, test.Elo1)
		if test.LLR >= test.Upper {
			test.Verdict = "h1"
		} else if test.LLR <= test.Lower {
			test.Verdict = "h0"
		}
	}
}

// Summary returns a copy that later games leave alone.
func (t *Tally) Summary() Summary {
	s := t.sum
	s.Ends, s.A.Losses, s.B.Losses = maps.Clone(s.Ends), maps.Clone(s.A.Losses), maps.Clone(s.B.Losses)
	if s.Test != nil {
		s.Test = new(*s.Test)
	}
	if pairs := stats.Pairs(s.Pairs); pairs.Count() > 0 {
		s.Elo = eloOf(pairs)
		if low := s.Elo.Low; low != nil && *low > 0 && pairs.SignTest() < 0.05 {
			s.Stronger = A
		} else if high := s.Elo.High; high != nil && *high < 0 && pairs.SignTest() < 0.05 {
			s.Stronger = B
		}
	}
	s.Warnings = t.warnings()
	return s
}

func eloOf(pairs stats.Pairs) Elo {
	elo, low, high := pairs.Elo()
	return Elo{finite(elo), finite(low), finite(high)}
}

func finite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}

func (t *Tally) warnings() (list []string) {
	warn := func(format string, args ...any) { list = append(list, fmt.Sprintf(format, args...)) }
	s, m := t.sum, t.manifest
	if s.Duplicates > 0 {
		warn("%d of %d games are duplicates of another game, so the result is less certain than it looks: "+
			"use more or longer openings", s.Duplicates, s.Games)
	}
	if t.fallbacks > 0 {
		warn("%d of %d games were counted without agreement on the dead stones: name a referee", t.fallbacks, s.Games)
	}
	checkTime := func(name string, limit, longest float64) {
		if limit > 0 && longest > limit+m.MarginSeconds {
			warn("%s took up to %.3g s for a move, with a limit of %.3g s: only a clock is enforced", name, longest, limit)
		}
	}
	checkTime("A", m.A.TimeSeconds, s.A.LongestSeconds)
	checkTime("B", m.B.TimeSeconds, s.B.LongestSeconds)
	checkNodes := func(name string, limit int64, spent Effort) {
		if limit > 0 && spent.Moves > 0 && spent.Nodes == 0 {
			warn("%s reports no nodes, so it may be ignoring its node limit", name)
		}
	}
	checkNodes("A", m.A.Nodes, s.A.Effort)
	checkNodes("B", m.B.Nodes, s.B.Effort)
	return list
}
