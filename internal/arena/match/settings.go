// Package match plays two engines against each other, keeps the games in a
// folder that survives crashes, and says which engine is stronger. The formats
// are described in docs/formats.md.
package match

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/arena"
)

// Limits that keep a slip of the finger from costing all memory.
const (
	MaxGames     = 1_000_000
	maxGameMoves = 10_000
)

// Settings are all that decides the games of a match. A folder holds the games
// of one Settings, in which only Games may grow.
type Settings struct {
	A, B Entrant
	// Referee, if set, names the dead stones when A and B do not agree.
	Referee *Entrant

	// Games are numbered from 1. A is Black in the odd ones, and the game
	// after each has the same opening.
	Games int
	Shard arena.Shard
	SPRT  *SPRT

	Size     goban.Size
	Rules    goban.Rules
	Komi     float64
	Handicap int

	// Openings are used in turn, one for each pair, under the match's rules and
	// komi. Without any, each pair starts with RandomMoves moves drawn from Seed.
	Openings    []goban.Position
	RandomMoves int
	// Seed also gives each game the seed that its engines are sent.
	Seed uint32

	// MaxMoves ends a game without a winner. Zero means four moves a point.
	MaxMoves int
	// Margin is how far a player may exceed its clock.
	Margin time.Duration
	// HangAfter is how long an engine may stay silent once its time is up, or
	// in all if it has no time limit. Zero means 10 s and 2 minutes.
	HangAfter time.Duration

	// Record keeps what the engines reported of each move, in the SGF and as
	// JSON lines beside it.
	Record bool
	// SampleMoves is how many moves after the opening are drawn from the
	// engine's candidates, in proportion to their visits to the power of
	// 1/Temperature. A Temperature of zero means one.
	SampleMoves int
	Temperature float64
}

// An Entrant is an engine with its limits.
type Entrant struct {
	Source  host.Source
	Threads int // zero means one
	// Limits hold for each move. A Clock is the time at the start of a game, and
	// the only limit whose breach loses it.
	Limits gkeabi.Limits
}

// holds deals out whole pairs, so that each shard's Elo means something.
func holds(s arena.Shard, game int) bool { return PairOf(game)%s.Count == s.Index-1 }

// Planned returns how many of a match's games fall to a shard.
func Planned(games int, s arena.Shard) (n int) {
	for game := 1; game <= games; game++ {
		if holds(s, game) {
			n++
		}
	}
	return n
}

// PairOf returns the pair of a game, counted from 0.
func PairOf(game int) int { return (game - 1) / 2 }

// An SPRT is a sequential test of "A is Elo1 stronger than B" against "A is
// Elo0 stronger". Alpha and Beta are the chances of wrongly accepting the first
// and the second.
type SPRT struct {
	Elo0  float64 `json:"elo0"`
	Elo1  float64 `json:"elo1"`
	Alpha float64 `json:"alpha"`
	Beta  float64 `json:"beta"`
}

// ParseSPRT reads "ELO0,ELO1" or "ELO0,ELO1,ALPHA,BETA". Alpha and beta are
// 0.05 unless given.
func ParseSPRT(text string) (SPRT, error) {
	test := SPRT{Alpha: 0.05, Beta: 0.05}
	malformed := fmt.Errorf("%.40q is not a test: want ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,20", text)
	fields := strings.Split(text, ",")
	if len(fields) != 2 && len(fields) != 4 {
		return SPRT{}, malformed
	}
	for i, number := range []*float64{&test.Elo0, &test.Elo1, &test.Alpha, &test.Beta}[:len(fields)] {
		var err error
		if *number, err = strconv.ParseFloat(strings.TrimSpace(fields[i]), 64); err != nil {
			return SPRT{}, malformed
		}
	}
	return test, test.validate()
}

func (t SPRT) validate() error {
	if ordered := -1000 <= t.Elo0 && t.Elo0 < t.Elo1 && t.Elo1 <= 1000; !ordered {
		return fmt.Errorf("a test needs -1000 <= ELO0 < ELO1 <= 1000, not %v and %v", t.Elo0, t.Elo1)
	}
	if chances := 0 < min(t.Alpha, t.Beta) && max(t.Alpha, t.Beta) < 0.5; !chances {
		return fmt.Errorf("a test needs ALPHA and BETA between 0 and 0.5, not %v and %v", t.Alpha, t.Beta)
	}
	return nil
}

// Validate reports whether a match can be played with these settings.
func (s Settings) Validate() error {
	s = s.WithDefaults()
	if err := errors.Join(s.Size.Validate(), goban.ValidateKomi(s.Komi), s.Shard.Validate()); err != nil {
		return err
	}
	switch {
	case s.Games < 1 || s.Games > MaxGames:
		return fmt.Errorf("a match has 1 to %d games, not %d", MaxGames, s.Games)
	case s.MaxMoves < 1 || s.MaxMoves > maxGameMoves:
		return fmt.Errorf("the move limit must be from 1 to %d, not %d", maxGameMoves, s.MaxMoves)
	case s.RandomMoves < 0 || s.RandomMoves > s.Size.Area():
		return fmt.Errorf("an opening on %v has 0 to %d random moves, not %d", s.Size, s.Size.Area(), s.RandomMoves)
	case s.Margin < 0 || s.HangAfter < 0:
		return errors.New("the margin and the wait for a hung engine cannot be negative")
	case s.SampleMoves < 0:
		return errors.New("the number of moves to draw by visits cannot be negative")
	case s.SampleMoves > 0 && !(0.01 <= s.Temperature && s.Temperature <= 100):
		return fmt.Errorf("the temperature must be from 0.01 to 100, not %v", s.Temperature)
	}
	if s.SPRT != nil {
		if err := s.SPRT.validate(); err != nil {
			return err
		}
	}
	for _, p := range []*Entrant{&s.A, &s.B, s.Referee} {
		if p != nil && (p.Threads < 0 || p.Limits.Time < 0 || p.Limits.Nodes < 0 || p.Limits.UntilStopped) {
			return errors.New("an engine's threads, time and nodes must be finite, and cannot be negative")
		}
	}
	return s.validateOpenings()
}

// WithDefaults fills in what zero values stand for.
func (s Settings) WithDefaults() Settings {
	if s.Shard == (arena.Shard{}) {
		s.Shard = arena.Shard{Index: 1, Count: 1}
	}
	if s.MaxMoves == 0 {
		s.MaxMoves = 4 * s.Size.Area()
	}
	if s.Handicap == 1 { // one stone is the first move
		s.Handicap = 0
	}
	if len(s.Openings) > 0 {
		s.RandomMoves = 0
	}
	if s.Temperature = cmp.Or(s.Temperature, 1); s.SampleMoves == 0 {
		s.Temperature = 0
	}
	return s
}
