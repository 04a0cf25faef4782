package match

import (
	"context"
	"math"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/arena"
)

func TestShardsMergeIntoTheUnshardedResult(t *testing.T) {
	s := quick(14)
	want, err := Runner{Dir: t.TempDir(), Jobs: 3}.Run(t.Context(), s)
	require.NoError(t, err)
	var dirs []string
	parent := t.TempDir()
	for i := range 4 {
		s.Shard, dirs = arena.Shard{Index: i + 1, Count: 4}, append(dirs, filepath.Join(parent, strconv.Itoa(i)))
		part := play(t, dirs[i], s)
		assert.Equal(t, part.Planned, part.Games)
	}
	got, err := Report(parent)
	require.NoError(t, err)
	assert.Equal(t, untimed(want), untimed(got))

	got, err = Report(dirs[0], dirs[0], dirs[3], filepath.Join(parent, "queued"), write(t, parent, "log", ""))
	require.NoError(t, err)
	assert.Equal(t, []any{6, 14, "2-3", "3-6, 11-14"}, []any{got.Games, got.Planned, got.MissingShards, got.MissingGames})
	assert.Len(t, got.Warnings, 3)

	s.Komi, dirs[3] = 3, t.TempDir()
	play(t, dirs[3], s)
	_, err = Report(dirs...)
	assert.ErrorContains(t, err, "komi is 0.5, not 3")
	_, err = Report(t.TempDir())
	assert.ErrorContains(t, err, "there is no match.json")
}

func TestSPRTStopsEarlyWithOneVerdictHoweverGamesAreShared(t *testing.T) {
	// With nothing but wins, each pair adds log(p1/p0) = log(0.76/0.5) = 0.418,
	// so the eighth passes 2.94.
	s := small(fills.player(), resigns.player(), 40)
	s.SPRT = &SPRT{0, 200, 0.05, 0.05}
	dir := t.TempDir()
	want := play(t, dir, s)
	assert.Equal(t, []any{16, 8, "h1"}, []any{want.Games, want.Test.Pairs, want.Test.Verdict})
	assert.Nil(t, want.Elo.Estimate)
	assert.Greater(t, *want.Elo.Low, 0.0)
	assert.Equal(t, want, play(t, dir, s), "a decided match stays so")

	parallel, err := Runner{Dir: t.TempDir(), Jobs: 4}.Run(t.Context(), s)
	require.NoError(t, err)
	assert.Equal(t, want.Test, parallel.Test)

	dirs := []string{t.TempDir(), t.TempDir()}
	for i, dir := range dirs {
		s.Shard = arena.Shard{Index: i + 1, Count: 2}
		assert.Nil(t, play(t, dir, s).Test)
	}
	merged, err := Report(dirs...)
	require.NoError(t, err)
	assert.Equal(t, want.Test, merged.Test)

	s.A, s.B, s.Shard = s.B, s.A, arena.Shard{}
	assert.Equal(t, "h0", play(t, t.TempDir(), s).Test.Verdict)
}

func TestAFewWinsNameNobodyStronger(t *testing.T) {
	dir := t.TempDir()
	summary := play(t, dir, small(resigns.player(), fills.player(), 10))
	assert.Negative(t, *summary.Elo.High)
	assert.Equal(t, Nobody, summary.Stronger, "equal engines sweep five pairs once in 16 tries")
	assert.Equal(t, B, play(t, dir, small(resigns.player(), fills.player(), 12)).Stronger)
}

func TestJobsPlayAtOnce(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(4)
	meets := mind(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		arrived.Done()
		arrived.Wait()
		return resigns(ctx, job)
	}).player()
	summary, err := Runner{Dir: t.TempDir(), Jobs: 4}.Run(t.Context(), small(meets, meets, 4))
	require.NoError(t, err)
	assert.Equal(t, map[End]int{EndResignation: 4}, summary.Ends)
}

func TestAMatchThatCannotStartLeavesNoFolder(t *testing.T) {
	for want, change := range map[string]func(*Settings){
		"1 to 1000000 games":                  func(s *Settings) { s.Games = 0 },
		"komi must be":                        func(s *Settings) { s.Komi = math.NaN() },
		"has no fixed handicap":               func(s *Settings) { s.Handicap = 2 },
		"there is no shard 3/2":               func(s *Settings) { s.Shard = arena.Shard{Index: 3, Count: 2} },
		"ELO0 < ELO1":                         func(s *Settings) { s.SPRT = &SPRT{5, 0, 0.05, 0.05} },
		"engine A: Test cannot play on 21x21": func(s *Settings) { s.Size = goban.Square(21) },
		"engine A: Test cannot play on 4x5":   func(s *Settings) { s.Size.Height = 5 },
		"cannot start engine B":               func(s *Settings) { s.B.Source = with(s.B.Source, "level", "99") },
		"cannot referee":                      func(s *Settings) { s.Referee = new(passes.player()) },
	} {
		dir, s := filepath.Join(t.TempDir(), "new"), quick(2)
		change(&s)
		_, err := Runner{Dir: dir}.Run(t.Context(), s)
		assert.ErrorContains(t, err, want)
		assert.NoDirExists(t, dir)
	}
}

func TestShardsInsideAnotherMatchAreNotPassedOverInSilence(t *testing.T) {
	dir, s := t.TempDir(), small(resigns.player(), resigns.player(), 1)
	play(t, dir, s)
	s.Shard = arena.Shard{Index: 1, Count: 2}
	play(t, filepath.Join(dir, "1"), s)
	got, err := Report(dir)
	require.NoError(t, err)
	require.Len(t, got.Warnings, 1)
	assert.Contains(t, got.Warnings[0], filepath.Join(dir, "1")+", are left out")
}

func TestAnEngineRebuiltDuringTheMatchStopsIt(t *testing.T) {
	builds, s := t.TempDir(), quick(4)
	s.A.Source, s.A.Limits.Nodes = with(s.A.Source, "weights", write(t, builds, "a.bin", "old")), 1
	summary, err := Runner{Dir: t.TempDir(), Progress: func(r *Result, _ Summary) {
		if r != nil {
			write(t, builds, "a.bin", "newer")
		}
	}}.Run(t.Context(), s)
	assert.ErrorContains(t, err, "a.bin has changed since the engine was first started")
	assert.Equal(t, 1, summary.Games)
}

func TestAnEngineOverwrittenInAGameDoesNotLoseIt(t *testing.T) {
	builds := t.TempDir()
	s := small(mind(func(context.Context, *gkeabi.Job) (gkeabi.Report, error) {
		write(t, builds, "a.bin", "newer")
		panic("bus error")
	}).player(), fills.player(), 1)
	s.A.Source = with(s.A.Source, "weights", write(t, builds, "a.bin", "old"))
	summary, err := Runner{Dir: t.TempDir()}.Run(t.Context(), s)
	assert.ErrorContains(t, err, "a.bin has changed since the engine was first started")
	assert.Zero(t, summary.Games)
}

func TestIgnoredLimitsAreWarnedOf(t *testing.T) {
	s := small(mind(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		time.Sleep(20 * time.Millisecond)
		return resigns(ctx, job)
	}).player(), fills.player(), 1)
	s.A.Limits, s.Margin = gkeabi.Limits{Time: 10 * time.Millisecond, Nodes: 5}, 0
	warnings := play(t, t.TempDir(), s).Warnings
	require.Len(t, warnings, 2)
	assert.Contains(t, warnings[0], "with a limit of 0.01 s")
	assert.Contains(t, warnings[1], "A reports no nodes")
}

func TestParseShardAndSPRT(t *testing.T) {
	test, err := ParseSPRT("-5, 10,0.01,0.1")
	require.NoError(t, err)
	assert.Equal(t, SPRT{-5, 10, 0.01, 0.1}, test)
	for _, text := range []string{"", "5", "0,5,0.05", "0,NaN", "0,Inf", "0,5,NaN,0.05", "0,5,0,0.05", "a,b"} {
		_, err := ParseSPRT(text)
		assert.Error(t, err, text)
	}
	for _, text := range []string{"", "1", "0/4", "5/4", "1/0", "1/2/3", "-1/-1"} {
		_, err := arena.ParseShard(text)
		assert.Error(t, err, text)
	}
}
