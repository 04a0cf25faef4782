package regress

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/arena"
)

type mind func(context.Context, *gkeabi.Job) (gkeabi.Report, error)

func (m mind) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) { return m(ctx, job) }

func (m mind) engine() Engine {
	return Engine{Source: host.Linked(gkeabi.Descriptor{
		Name: "Test", Version: "1.0", MaxSize: 19,
		Features: []gkeabi.Feature{gkeabi.FeatureBestMoves, gkeabi.FeatureSeed, gkeabi.FeatureStop, gkeabi.FeatureRestriction},
		New:      func(gkeabi.Env) (gkeabi.Engine, error) { return m, nil },
	})}
}

// counts plays on the first line, as far to the right as there have been moves.
// Asked for a move and not an analysis, it resigns.
var counts mind = func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	p := job.Position
	if job.Kind == gkeabi.KindMove {
		return gkeabi.Report{Move: p.Next().Resign()}, nil
	}
	return gkeabi.Report{BestMoves: []gkeabi.Candidate{{Move: p.Next().Play(goban.Point{X: len(p.Moves), Y: p.Size.Height - 1})}}}, nil
}

const problems = `level 3
loadsgf game.sgf 1
1 reg_genmove black
#? [A1]
2 reg_genmove black
#? [B1]
loadsgf game.sgf 3
3 gg_genmove black 5
#? [C1]*
black E5
4 reg_genmove white
#? [!D1]*
loadsgf game.sgf
5 owl_attack C3
#? [0]
trymove black E5
6 reg_genmove white
#? [F1]
loadsgf game.sgf
play black C3
7 reg_genmove white
#? [!A1]*
boardsize 5
8 reg_genmove white
#? [A1]
`

func verdictsOf(s Summary) (list []Verdict) {
	for _, r := range s.Results {
		list = append(list, r.Verdict)
	}
	return list
}

var wanted = []Verdict{Passed, Failed, UnexpectedPass, ExpectedFailure, Skipped, Skipped, Error, Passed}

// run returns the summary, and how many results it has added.
func run(t *testing.T, r Runner, e Engine, suite *Suite) (s Summary, added int) {
	t.Helper()
	r.Progress = func(r *Result, _, _ int) {
		if r != nil {
			added++
		}
	}
	s, err := r.Run(t.Context(), e, suite)
	require.NoError(t, err)
	return s, added
}

func TestEachVerdict(t *testing.T) {
	t.Parallel()
	s, _ := run(t, Runner{Dir: t.TempDir(), Jobs: 3}, counts.engine(), read(t, problems))
	require.Equal(t, wanted, verdictsOf(s))
	assert.Equal(t, []string{"the engine lacks owl_attack", "the engine lacks trymove", "line 20: play failed: illegal move"},
		[]string{s.Results[4].Detail, s.Results[5].Detail, s.Results[6].Detail})
	assert.Equal(t, []string{"a.tst:2", "a.tst:7"}, s.Broken)
	assert.Equal(t, []string{"a.tst:3"}, s.Fixed)
	assert.Equal(t, []string{"the engine lacks level, so the problems ran without it"}, s.Warnings)

	text, err := s.JUnit()
	require.NoError(t, err)
	assert.Contains(t, string(text), `<testsuite name="a.tst" tests="8" failures="1" errors="1" skipped="3">`)
	assert.Contains(t, string(text), `<failure message="expected [B1], got &#34;A1&#34;">`)
}

func TestASuiteCannotPassByNotBeingAsked(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"loadsfg game.sgf\n1 reg_genmove b": "a.tst:1: the engine has no command loadsfg: is it loadsgf?",
		"1 name\n2 reg_genmov b":            "a.tst:2: the engine has no command reg_genmov: is it reg_genmove?",
		"1 name\nplai b A1":                 "a.tst:2: the engine has no command plai: is it play?",
		"boardsize 9\n1 owl_attack C3":      "the engine lacks the command of every problem",
	} {
		_, err := Runner{Dir: t.TempDir()}.Run(t.Context(), counts.engine(), read(t, text))
		assert.EqualError(t, err, want)
	}
}

func TestWhatALibraryIsAsked(t *testing.T) {
	t.Parallel()
	var asked []string
	e := mind(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		asked = append(asked, fmt.Sprint(job.Seed, job.Limits.Nodes, job.Position.Komi, job.Position.Rules == goban.Chinese))
		return counts(ctx, job)
	}).engine()
	e.Request = gkeabi.Request{Seed: 9, Limits: gkeabi.Limits{Nodes: 50}}
	suite := read(t, "loadsgf game.sgf\n1 gg_genmove b 5\nkomi 1\n2 reg_genmove b\n3 reg_genmove w")
	run(t, Runner{Dir: t.TempDir()}, e, suite)
	e.Rules = "japanese"
	suite.Only(regexp.MustCompile(":3 |gg_"))
	run(t, Runner{Dir: t.TempDir()}, e, suite)
	assert.Equal(t, []string{"5 50 5.5 true", "9 50 1 true", "9 50 1 true", "5 50 5.5 false", "9 50 1 false"}, asked)
}

func TestALibraryMayPassARestrictedProblem(t *testing.T) {
	t.Parallel()
	s, _ := run(t, Runner{Dir: t.TempDir()}, counts.engine(),
		read(t, "boardsize 9\n1 restricted_genmove b A1 B2\n#? [A1]\n2 restricted_genmove b B2\n#? [PASS]"))
	assert.Equal(t, []Verdict{Passed, Passed}, verdictsOf(s))
}

// A script is a GTP program that writes down what it hears.
type script struct {
	heard *[]string
	knows string
}

func (s script) Close() error { return nil }

func (s script) Ask(ctx context.Context, command string) (gtp.Reply, error) {
	name, _, _ := strings.Cut(command, " ")
	if name != "name" && name != "version" {
		*s.heard = append(*s.heard, name)
	}
	switch name {
	case "list_commands":
		return gtp.Reply{Text: s.knows}, nil
	case "crash":
		return gtp.Reply{}, gtp.ErrCrashed
	case "refuse":
		return gtp.Reply{Failed: true, Text: "no"}, nil
	case "hang":
		<-ctx.Done()
	}
	return gtp.Reply{Text: "own"}, nil
}

func TestAProgramIsSentTheCommandsAndSetUpAgainWhenLost(t *testing.T) {
	t.Parallel()
	var heard []string
	e, knows := counts.engine(), "loadsgf reg_genmove level play own crash hang refuse"
	e.Dial = func() (Program, error) { return script{&heard, knows}, nil }
	suite := read(t, "level 1\nloadsgf game.sgf\nplay b A1\n1 crash\n2 own\n#? [own]\nloadsgf game.sgf\n3 own\n4 hang\n#? [x]*")
	for keep, want := range map[bool]string{false: "list_commands level loadsgf own hang", true: "loadsgf own hang"} {
		heard = nil
		s, _ := run(t, Runner{Dir: t.TempDir(), KeepEngine: keep, HangAfter: time.Second}, e, suite)
		assert.Equal(t, []Verdict{Error, Passed, Passed, Error}, verdictsOf(s))
		assert.Equal(t, "the engine hung: no answer in 1s", s.Results[3].Detail)
		assert.Equal(t, "list_commands level loadsgf play crash list_commands level loadsgf play own "+want, strings.Join(heard, " "))
	}

	s, _ := run(t, Runner{Dir: t.TempDir()}, e, read(t, "1 refuse\n#? [x]*\n2 refuse\n#? [!x]"))
	assert.Equal(t, []Verdict{ExpectedFailure, Error}, verdictsOf(s))

	knows = "genmove play"
	s, _ = run(t, Runner{Dir: t.TempDir()}, e, read(t, "loadsgf game.sgf 2\n1 reg_genmove w\n#? [B1]"))
	assert.Equal(t, []Verdict{Passed}, verdictsOf(s), "without loadsgf it is served as a library is")
}

func TestALibraryThatPanicsOrHangsCostsOneProblem(t *testing.T) {
	t.Parallel()
	e := mind(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		switch len(job.Position.Moves) {
		case 1:
			panic("oh dear")
		case 2:
			<-ctx.Done()
		}
		return counts(ctx, job)
	}).engine()
	s, _ := run(t, Runner{Dir: t.TempDir(), HangAfter: 2 * time.Second}, e,
		read(t, "loadsgf game.sgf 2\n1 reg_genmove b\nplay b A9\n2 reg_genmove b\nplay b B9\n3 reg_genmove b\n#? [D1]"))
	require.Equal(t, []Verdict{Error, Error, Passed}, verdictsOf(s))
	assert.Contains(t, s.Results[0].Detail, "oh dear")
	assert.Contains(t, s.Results[1].Detail, "hung")
}

func TestARunResumesAndItsShardsMerge(t *testing.T) {
	cache := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	suite, dir := read(t, problems), t.TempDir()
	for _, dir := range []string{"", dir} {
		ctx, stop := context.WithCancel(t.Context())
		s, err := Runner{Dir: dir, Progress: func(_ *Result, done, _ int) {
			if done == 3 {
				stop()
			}
		}}.Run(ctx, counts.engine(), suite)
		require.ErrorIs(t, err, context.Canceled)
		assert.Equal(t, []int{3, 8}, []int{s.Problems, s.Planned})
		s, added := run(t, Runner{Dir: dir}, counts.engine(), suite)
		assert.Equal(t, []any{5, wanted}, []any{added, verdictsOf(s)})
	}
	_, added := run(t, Runner{}, counts.engine(), suite)
	assert.Equal(t, 8, added, "without a folder, a run that was complete is forgotten")

	lines := filepath.Join(dir, arena.Results)
	info, err := os.Stat(lines)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(lines, info.Size()-9))
	_, added = run(t, Runner{Dir: dir}, counts.engine(), suite)
	assert.Equal(t, 1, added)
	_, err = Runner{Dir: dir}.Run(t.Context(), counts.engine(), read(t, problems+"9 name"))
	assert.ErrorContains(t, err, "the contents of files.a.tst differ")

	dir = t.TempDir()
	for index, missing := range []string{"2", ""} {
		run(t, Runner{Dir: filepath.Join(dir, fmt.Sprint(index)), Shard: arena.Shard{Index: index + 1, Count: 2}}, counts.engine(), suite)
		s, err := Report(dir)
		require.NoError(t, err)
		assert.Equal(t, missing, s.MissingShards)
		assert.Equal(t, missing == "", slices.Equal(wanted, verdictsOf(s)))
		text, err := s.JUnit()
		require.NoError(t, err)
		assert.Equal(t, missing != "", strings.Contains(string(text), "of 8 problems have no result"))
	}
}

func TestOnlyWhatIsWorseThanTheBaselineIsBroken(t *testing.T) {
	var s Summary
	text := ""
	for i, pair := range [][2]Verdict{
		{Failed, Failed}, {Error, Error}, {Skipped, Failed}, {Passed, UnexpectedPass},
		{Passed, Failed}, {UnexpectedPass, ExpectedFailure}, {Passed, Skipped}, {Failed, Error}, {"", Failed},
		{Failed, Passed}, {"", UnexpectedPass},
	} {
		s.Results = append(s.Results, Result{File: "f", ID: fmt.Sprint(i), Verdict: pair[1]})
		if pair[0] != "" {
			text += fmt.Sprintf(`{"version":1,"file":"f","id":"%d","verdict":%q}`+"\r\n", i, pair[0])
		}
	}
	b, err := ReadBaseline(write(t, text+`{"version":1,"verdicts":{}}`))
	require.NoError(t, err)
	s.Compare(b)
	assert.Equal(t, []string{"f:4", "f:5", "f:6", "f:7", "f:8"}, s.Broken)
	assert.Equal(t, []string{"f:9", "f:10"}, s.Fixed)
	assert.Contains(t, s.Warnings[0], "the baseline lacks 2 ")

	for text, want := range map[string]string{
		"": "holds no results", "\n{}": "line 2: it has no version", `{"version":2}`: "newer gke",
		`{"version":1,"file":"f","id":"1","verdict":"PASSED"}`: "verdict is missing or impossible",
	} {
		_, err = ReadBaseline(write(t, text))
		assert.ErrorContains(t, err, want)
	}
}
