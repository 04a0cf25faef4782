package match

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/arena"
)

// resume runs a match, and returns the games that it played.
func resume(t *testing.T, dir string, s Settings) (played []int) {
	t.Helper()
	summary, err := Runner{Dir: dir, Progress: func(r *Result, _ Summary) {
		if r != nil {
			played = append(played, r.Game)
		}
	}}.Run(t.Context(), s)
	require.NoError(t, err)
	require.Equal(t, summary.Planned, summary.Games)
	return played
}

func TestAnInterruptedMatchResumesAndMayGrow(t *testing.T) {
	dir := t.TempDir()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	summary, err := Runner{Dir: dir, Progress: func(_ *Result, s Summary) {
		if s.Games == 3 {
			interrupt()
		}
	}}.Run(ctx, quick(5))
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, 3, summary.Games)

	assert.Equal(t, []int{4, 5}, resume(t, dir, quick(5)))
	assert.Empty(t, resume(t, dir, quick(5)))
	assert.Equal(t, []int{6}, resume(t, dir, quick(6)))
	assert.Equal(t, untimed(play(t, t.TempDir(), quick(6))), untimed(play(t, dir, quick(6))))
}

func TestResultsCutAnywhereComeBackFromTheRecords(t *testing.T) {
	dir := t.TempDir()
	want := play(t, dir, quick(2))
	whole := read(t, dir, resultsFile)
	firstLine := strings.IndexByte(whole, '\n')
	for _, length := range []int{0, 1, firstLine - 1, firstLine, firstLine + 1, firstLine + 40, len(whole) - 2, len(whole) - 1} {
		for _, tail := range []string{"", "\x00\x00\x00"} { // zeros are what a power cut leaves
			write(t, dir, resultsFile, whole[:length]+tail)
			write(t, dir, "games/.HALF.tmp", "(;GM[1")
			got, err := Report(dir)
			require.NoError(t, err)
			assert.Equal(t, want, got)
			assert.Equal(t, whole[:length]+tail, read(t, dir, resultsFile), "a report only reads")

			assert.Empty(t, resume(t, dir, quick(2)))
			assert.Equal(t, whole, read(t, dir, resultsFile))
			assert.NoFileExists(t, filepath.Join(dir, "games/.HALF.tmp"))
		}
	}
}

func TestFilesThatAnEditorSavedStillRead(t *testing.T) {
	dir := t.TempDir()
	want := play(t, dir, quick(2))
	require.NoError(t, os.RemoveAll(filepath.Join(dir, gamesFolder)))
	for _, name := range []string{MatchKind.File(), resultsFile} {
		write(t, dir, name, "\uFEFF"+strings.TrimSpace(strings.ReplaceAll(read(t, dir, name), "\n", "\r\n\r\n")))
	}
	assert.Equal(t, want, play(t, dir, quick(2)))
	assert.Equal(t, []int{3}, resume(t, dir, quick(3)))
	assert.Empty(t, resume(t, dir, quick(3)))
}

func TestDamageIsNamedAndLeftAlone(t *testing.T) {
	for name, c := range map[string]struct{ file, old, new, want string }{
		"newer settings":  {MatchKind.File(), `"version": 1,`, `"version": 2, "games": "many",`, "written by a newer gke, in format 2"},
		"newer result":    {resultsFile, `"version":1,"game":2`, `"version":2,"game":"two"`, "line 2: written by a newer gke"},
		"broken settings": {MatchKind.File(), `"games": 2`, `"games": -2`, "number of games"},
		"broken line":     {resultsFile, `"game":1,`, `"game":`, "results.jsonl, line 1"},
		"joined lines":    {resultsFile, "\n", "\r", "results.jsonl, line 1"},
		"foreign game":    {resultsFile, `"game":1,`, `"game":9,`, "game 9 is not in shard 1/1 of 2 games"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			play(t, dir, quick(2))
			damaged := strings.Replace(strings.TrimSpace(read(t, dir, c.file)), c.old, c.new, 1)
			write(t, dir, c.file, damaged)
			_, err := Report(dir)
			assert.ErrorContains(t, err, c.want)
			_, err = Runner{Dir: dir}.Run(t.Context(), quick(2))
			assert.ErrorContains(t, err, c.want)
			assert.Equal(t, damaged, read(t, dir, c.file))
		})
	}
}

func TestOtherSettingsAreRefusedByName(t *testing.T) {
	dir, builds := t.TempDir(), t.TempDir()
	base := quick(2)
	base.A.Source = with(base.A.Source, "weights", write(t, builds, "old.bin", "old"))
	play(t, dir, base)
	for want, change := range map[string]func(*Settings){
		"komi is 0.5, not 7.5":                   func(s *Settings) { s.Komi = 7.5 },
		"games is 2, not 1":                      func(s *Settings) { s.Games = 1 },
		`size is "4x4", not "5x5"`:               func(s *Settings) { s.Size = goban.Square(5) },
		`rules.ko is "positional", not "simple"`: func(s *Settings) { s.Rules.Ko = goban.SimpleKo },
		"seed is 0, not 1":                       func(s *Settings) { s.Seed = 1 },
		"shard.count is 1, not 2":                func(s *Settings) { s.Shard = arena.Shard{Index: 1, Count: 2} },
		`b.options.level is "1", not "3"`:        func(s *Settings) { s.B.Source = with(s.B.Source, "level", "3") },
		"a.nodes is unset, not 10":               func(s *Settings) { s.A.Limits.Nodes = 10 },
		"b.clock.main_seconds is unset, not 60":  func(s *Settings) { s.B.Limits.Clock = &gkeabi.Clock{Main: time.Minute} },
		"openings.count is unset, not 1":         func(s *Settings) { s.Openings = openings(t, "(;SZ[4])") },
		"the contents of a.files.weights differ": func(s *Settings) { s.A.Source = with(s.A.Source, "weights", write(t, builds, "new.bin", "new")) },
	} {
		s := base
		change(&s)
		_, err := Runner{Dir: dir}.Run(t.Context(), s)
		assert.ErrorContains(t, err, want)
	}
	base.A.Source = with(base.A.Source, "weights", write(t, builds, "moved.bin", "old"))
	assert.Empty(t, resume(t, dir, base))
}

func TestAFolderOfOtherGamesIsNotTaken(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, resultsFile, "mine")
	_, err := Runner{Dir: dir}.Run(t.Context(), quick(2))
	assert.ErrorContains(t, err, "choose another folder")
	assert.Equal(t, "mine", read(t, dir, resultsFile))
}

func TestAFullDiskUnderTheResultsLosesNoGame(t *testing.T) {
	dir, s := t.TempDir(), quick(2).WithDefaults()
	session := Session{Runner: Runner{Dir: dir}, Settings: s}
	table, err := session.FirstTable(t.Context())
	require.NoError(t, err)
	defer table.Stop()
	require.NoError(t, session.Open(table, nil, nil))
	session.store.results.Path = dir // every write now fails

	require.ErrorContains(t, session.serve(t.Context(), table), "the same command resumes")
	session.Close()
	assert.Equal(t, []int{2}, resume(t, dir, s))
	assert.Len(t, results(t, dir), 2)
}

// The stored match is never to be regenerated: it is what users have on disk.
func TestVersion1StillOpensAndResumes(t *testing.T) {
	const stored = "testdata/version1"
	summary, err := Report(stored)
	require.NoError(t, err)
	assert.Equal(t, []any{5, 6, "6"}, []any{summary.Games, summary.Planned, summary.MissingGames})
	assert.Equal(t, [5]int{2: 1, 4: 1}, summary.Pairs)

	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(stored)))
	assert.Equal(t, []int{6}, resume(t, dir, version1()))
	assert.Contains(t, read(t, dir, MatchKind.File()), `"in_force"`, "it now knows what the engines were")

	fresh := t.TempDir()
	play(t, fresh, version1())
	for i, old := range results(t, dir) {
		now := results(t, fresh)[i]
		assert.Equal(t, []any{old.Seed, old.Fingerprint, old.Outcome}, []any{now.Seed, now.Fingerprint, now.Outcome})
	}
}

func version1() Settings {
	s := quick(6)
	s.Seed, s.SPRT, s.Referee = 7, &SPRT{0, 50, 0.05, 0.05}, new(passes.judging())
	s.A.Source, s.A.Limits.Nodes = with(s.A.Source, "level", "2"), 100
	s.B.Limits.Clock = &gkeabi.Clock{Main: time.Hour, Period: time.Minute, Periods: 3, Stones: 1}
	return s
}
