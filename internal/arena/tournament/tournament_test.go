package tournament

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/arenatest"
	"github.com/gkekit/gkekit/internal/arena/match"
)

var read, with = arenatest.Read, arenatest.With

func small(a match.Entrant, games int) match.Settings {
	return match.Settings{A: a, B: a, Games: games, Size: goban.Square(5), Komi: 0.5, RandomMoves: 3, Margin: time.Second}
}

func simulated() match.Entrant { return match.Entrant{Source: arenatest.Simulated()} }

var resigns, fills = match.Entrant{Source: arenatest.Resigns.Source()}, match.Entrant{Source: arenatest.Fills.Source()}

// untimed leaves out what differs between two runs of the same games.
func untimed(s match.Summary) match.Summary {
	s.A.Seconds, s.A.LongestSeconds, s.B.Seconds, s.B.LongestSeconds = 0, 0, 0, 0
	return s
}

// field returns a tournament between simulated engines, named by their value of x.
func field(games int, names ...string) Tournament {
	t := Tournament{Settings: small(match.Entrant{}, games)}
	for _, name := range names {
		c := Contestant{name, simulated()}
		c.Source = c.Source.With(host.WithOptions(map[string]string{"x": name, "scale": "100", "depth": "3"}))
		t.Engines = append(t.Engines, c)
	}
	return t
}

// direct plays a tournament, and returns how many games that took.
func direct(t *testing.T, d Runner, tournament Tournament) (s Standings, played int) {
	t.Helper()
	d.Progress = func(r *match.Result, _ Pairing, _, _ int) {
		if r != nil {
			played++
		}
	}
	s, err := d.Run(t.Context(), tournament)
	require.NoError(t, err)
	return untimedTournament(s), played
}

func untimedTournament(s Standings) Standings {
	for i := range s.Pairings {
		s.Pairings[i].Summary = untimed(s.Pairings[i].Summary)
	}
	return s
}

func TestATournamentIsAMatchForEachPairing(t *testing.T) {
	t.Parallel()
	dir, tournament := t.TempDir(), field(30, "0", "7", "2")
	s, played := direct(t, Runner{Dir: dir, Jobs: 4}, tournament)
	assert.Equal(t, []int{90, 90, 90}, []int{played, s.Games, s.Planned})
	for i, name := range []string{"7", "2", "0"} {
		r := s.Ratings[i]
		assert.Equal(t, []any{name, 60}, []any{r.Name, r.Games})
		assert.Less(t, *r.Elo.Low, *r.Elo.Estimate)
	}
	assert.Positive(t, *s.Ratings[0].Elo.Low)

	p := s.Pairings[2]
	assert.Equal(t, []string{"7", "2", "2-3"}, []string{p.A, p.B, p.Folder})
	alone := small(tournament.Engines[1].Entrant, 30)
	alone.B = tournament.Engines[2].Entrant
	alone.Seed = pairing{2, 3}.seed(alone.Seed)
	want, err := match.Runner{Dir: t.TempDir()}.Run(t.Context(), alone)
	require.NoError(t, err)
	assert.Equal(t, untimed(want), p.Summary)
	_, err = match.Runner{Dir: filepath.Join(dir, p.Folder), Progress: func(r *match.Result, _ match.Summary) {
		assert.Nil(t, r, "its folder is that of the match")
	}}.Run(t.Context(), alone)
	require.NoError(t, err)
}

func TestEnginesJoinAFinishedTournament(t *testing.T) {
	t.Parallel()
	d := Runner{Dir: t.TempDir(), Jobs: 2}
	direct(t, d, field(2, "1", "2", "3"))
	_, played := direct(t, d, field(2, "4", "3", "2", "1"))
	assert.Equal(t, 6, played)

	gauntlet := field(2, "5", "1", "2")
	gauntlet.Gauntlet = true
	s, played := direct(t, d, gauntlet)
	assert.Equal(t, []int{4, 16, 16, 5}, []int{played, s.Games, s.Planned, len(s.Ratings)})
	s, played = direct(t, d, field(4, "1", "2"))
	assert.Equal(t, []int{2, 18, 18}, []int{played, s.Games, s.Planned}, "only that pairing grows")
	s, played = direct(t, d, field(2, "1", "2", "3", "5"))
	assert.Equal(t, []int{2, 20, 20}, []int{played, s.Games, s.Planned}, "and it keeps its games")

	before := read(t, d.Dir, match.TournamentKind.File())
	rebuilt, otherKomi := field(4, "6", "1"), field(4, "6", "7")
	rebuilt.Engines[1].Source, otherKomi.Komi = with(rebuilt.Engines[1].Source, "depth", "4"), 3
	for want, tournament := range map[string]Tournament{
		`engines.1.options.depth is "3", not "4"`: rebuilt, "komi is 0.5, not 3": otherKomi,
		"cannot start 11": field(4, "1", "2", "11"), "1 is in the tournament twice": field(4, "1", "1"), "2 to 100 engines": field(4, "1"),
	} {
		_, err := d.Run(t.Context(), tournament)
		assert.ErrorContains(t, err, want)
	}
	assert.Equal(t, before, read(t, d.Dir, match.TournamentKind.File()))
	_, err := match.Runner{Dir: d.Dir}.Run(t.Context(), small(fills, 2))
	assert.ErrorContains(t, err, "choose another folder")
	_, err = match.Report(d.Dir)
	assert.ErrorContains(t, err, "its report is gke tournament report")
}

func TestPairingsDoNotShareTheirLuck(t *testing.T) {
	t.Parallel()
	twins := func(p match.Entrant) Tournament {
		return Tournament{Settings: small(p, 20), Engines: []Contestant{{"a", p}, {"b", p}, {"c", p}}}
	}
	s, _ := direct(t, Runner{Dir: t.TempDir()}, twins(simulated()))
	assert.NotEqual(t, s.Pairings[0].Summary.Pairs, s.Pairings[1].Summary.Pairs)

	// Engines that take no seed repeat themselves from the empty board all the same.
	rigid := twins(resigns)
	rigid.Games, rigid.RandomMoves = 1, 0
	s, _ = direct(t, Runner{Dir: t.TempDir()}, rigid)
	assert.Contains(t, strings.Join(s.Warnings, "\n"), "2 of 3 games are duplicates of a game in another pairing")
}

func TestShardsAndResumedRunsOfATournamentEqualOneRun(t *testing.T) {
	t.Parallel()
	tournament := field(4, "1", "3", "5")
	want, _ := direct(t, Runner{Dir: t.TempDir()}, tournament)

	dir := t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	s, err := Runner{Dir: dir, Progress: func(_ *match.Result, _ Pairing, games, _ int) {
		if games == 3 {
			stop()
		}
	}}.Run(ctx, tournament)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []int{3, 12}, []int{s.Games, s.Planned})
	assert.Equal(t, Rating{Name: "5", Engine: "Simulated 1", Losses: map[match.End]int{}}, s.Ratings[2], "it has not played")
	s, played := direct(t, Runner{Dir: dir, Jobs: 3}, tournament)
	assert.Equal(t, 9, played)
	assert.Equal(t, want, s)

	dir = t.TempDir()
	for index, missing := range []string{"2-3", "3", ""} {
		tournament.Shard = arena.Shard{Index: index + 1, Count: 3}
		_, played = direct(t, Runner{Dir: filepath.Join(dir, fmt.Sprint(index))}, tournament)
		assert.Equal(t, 4, played, "each shard has its share, though a pairing has only two pairs")
		s, err = Report(dir)
		require.NoError(t, err)
		assert.Equal(t, missing, s.MissingShards)
	}
	assert.Equal(t, want, untimedTournament(s))

	tournament.Engines[0], tournament.Engines[1] = tournament.Engines[1], tournament.Engines[0]
	direct(t, Runner{Dir: filepath.Join(dir, "swapped")}, tournament)
	_, err = Report(dir)
	assert.ErrorContains(t, err, "different tournaments: in the first, engines.1.number is 1, not 2")
}

func TestAnEngineThatLosesEveryGameHasAnOpenInterval(t *testing.T) {
	tournament := Tournament{Settings: small(fills, 2), Engines: []Contestant{{"quitter", resigns}, {"player", fills}}}
	s, _ := direct(t, Runner{Dir: t.TempDir()}, tournament)
	assert.Equal(t, "player", s.Ratings[0].Name)
	assert.Nil(t, s.Ratings[0].Elo.High)
	assert.Nil(t, s.Ratings[1].Elo.Low)
	assert.Contains(t, strings.Join(s.Warnings, "\n"), "the other engines took no point from player,")
}
