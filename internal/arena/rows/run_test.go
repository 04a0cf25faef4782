package rows

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/arenatest"
)

// teaches gives Black 75% and 3.25 points, all of the top left point, and half of each other.
var teaches arenatest.Mind = func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	c := job.Position.Next()
	r := gkeabi.Report{
		WinRate: new(0.75), Score: new(3.25), ScoreStdev: new(4.0), Ownership: slices.Repeat([]float64{0.5}, job.Position.Size.Area()),
		Policy: gkeabi.PolicyMap(job.Board(), c, func(goban.Move) float64 { return 1 }),
		BestMoves: []gkeabi.Candidate{
			{Move: c.Play(goban.Point{X: 3, Y: 2}), Visits: 60_000, WinRate: new(1.0), Score: new(2.0)}, {Move: c.Pass(), Visits: 30_000},
		},
	}
	r.Ownership[0] = 1
	return r, nil
}

// A run keeps what its Runner says.
type run struct {
	Runner
	said []string
}

func newRun(t *testing.T, mind arenatest.Mind) *run {
	r := new(run)
	r.Runner = Runner{
		Dir:      filepath.Join(t.TempDir(), "rows"),
		Teacher:  mind.Source(gkeabi.FeatureBestMoves, gkeabi.FeatureWinRate, gkeabi.FeatureScore, gkeabi.FeatureOwnership, gkeabi.FeatureScoreStdev, gkeabi.FeaturePolicy),
		Progress: func(*Result, Summary) {},
		Warn:     func(message string) { r.said = append(r.said, message) },
		Fail:     func(err error) { r.said = append(r.said, err.Error()) },
	}
	return r
}

func records(texts ...string) (list []Record) {
	for i, text := range texts {
		list = append(list, Record{fmt.Sprint("r", i+1), func() (*sgf.File, error) { return sgf.Parse([]byte(text)) }})
	}
	return list
}

func (r *run) must(t *testing.T, texts ...string) Summary {
	t.Helper()
	s, err := r.Run(t.Context(), records(texts...))
	require.NoError(t, err)
	return s
}

func (r *run) files(t *testing.T) map[string]string {
	entries, err := os.ReadDir(filepath.Join(r.Dir, dataFolder))
	require.NoError(t, err)
	files := map[string]string{}
	for _, e := range entries {
		files[e.Name()] = arenatest.Read(t, r.Dir, dataFolder+"/"+e.Name())
	}
	return files
}

func (r *run) only(t *testing.T) map[string]arenatest.Array {
	names := slices.Collect(maps.Keys(r.files(t)))
	require.Len(t, names, 1)
	return arenatest.ReadNPZ(t, filepath.Join(r.Dir, dataFolder, names[0]))
}

const short = "(;SZ[5]KM[7.5]RU[Chinese];B[ba];W[ab];B[];W[])"

func games(n int) (texts []string) {
	for i := range n {
		texts = append(texts, strings.Replace(short, "7.5", fmt.Sprint(i), 1))
	}
	return texts
}

func TestTargetsAreFromTheMoversSide(t *testing.T) {
	r := newRun(t, teaches)
	r.Size = 7
	assert.EqualValues(t, 4, r.must(t, short).Rows, "none after two passes")
	arrays := r.only(t)
	for i, sign := range []float64{1, -1} {
		global := arrays["globalTargetsNC"].Rows[i]
		assert.Equal(t, []float64{0.5 + sign/4, 0.5 - sign/4, 0, sign * 3.25}, global[:4])
		assert.Equal(t, []float64{sign * 3.25, -sign * 7.5, 1, 0}, []float64{global[targetLead], global[aboutKomi], global[weightOfOwnership], global[withoutValue]})

		policy := arrays["policyTargetsNCMove"].Rows[i]
		assert.Equal(t, []float64{32000, 16000, 32000}, []float64{policy[2*7+3], policy[49], policy[50+2*7+3]})
		values := arrays["qValueTargetsNCMove"].Rows[i]
		assert.Equal(t, []float64{sign * 32000, sign * 120}, []float64{values[17], values[50+17]})

		planes := arrays["valueTargetsNCHW"].Rows[i]
		assert.Equal(t, []float64{sign, sign * 120, sign * 60, 0}, []float64{planes[0], planes[4*49], planes[4*49+7], planes[4*49+5]})
		assert.Equal(t, []float64{sign, -sign}, []float64{planes[2*49+1], planes[2*49+7]}, "the later board")

		var sum, mean, square float64
		for j, share := range arrays["scoreDistrN"].Rows[i] {
			score := float64(j-49-scoreMargin) + 0.5
			sum, mean, square = sum+share, mean+share*score/100, square+share*score*score/100
		}
		assert.InDeltaSlice(t, []float64{100, sign * 3.25, 4}, []float64{sum, mean, math.Sqrt(square - mean*mean)}, 0.15)
	}
	assert.Zero(t, arrays["globalTargetsNC"].Rows[3][weightOfReply])
	assert.Equal(t, []float64{0b11111001, 0b01000000}, []float64{arrays["binaryInputNCHWPacked"].Rows[1][0], arrays["binaryInputNCHWPacked"].Rows[1][2*7]},
		"the board in its corner, and the opponent's stone")
}

func TestOwnershipIsRoundedWithoutBias(t *testing.T) {
	r := newRun(t, teaches)
	r.must(t, "(;SZ[19])")
	mean := 0.0
	for _, owner := range r.only(t)["valueTargetsNCHW"].Rows[0][:361] {
		mean += owner / 361
	}
	assert.InDelta(t, 0.5, mean, 0.08)
}

func TestOneNodeTeachesThePolicy(t *testing.T) {
	r := newRun(t, teaches)
	r.Request.Limits.Nodes = 1
	r.must(t, short)
	policy := r.only(t)["policyTargetsNCMove"].Rows[1]
	assert.Equal(t, []float64{1280, 0, 1280}, []float64{policy[0], policy[1], policy[25]})
}

func TestWhatTheTeacherLeavesOutHasNoWeight(t *testing.T) {
	r := newRun(t, arenatest.Answers(goban.Move{}))
	r.must(t, short)
	global := r.only(t)["globalTargetsNC"].Rows[0]
	assert.Equal(t, []float64{0, 0, 0, 0, 1, 1}, []float64{
		global[weightOfPolicy], global[weightOfOwnership], global[weightOfLead], global[weightOfScoring], global[withoutValue], global[withoutLaterValues],
	})
}

func TestResumingAndShardsGiveTheRowsOfOneRun(t *testing.T) {
	all, whole := games(12), newRun(t, teaches)
	want := whole.must(t, all...)

	var asked atomic.Int64
	ctx, cancel := context.WithCancel(t.Context())
	r := newRun(t, func(thinking context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		if asked.Add(1) == 10 {
			cancel()
		}
		return teaches(thinking, job)
	})
	s, err := r.Run(ctx, records(all[:6]...))
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []int{2, 6}, []int{s.Games, s.Planned})
	require.NoError(t, os.Remove(filepath.Join(r.Dir, dataFolder, slices.Collect(maps.Keys(r.files(t)))[0])))
	arenatest.Write(t, r.Dir, arena.Results, arenatest.Read(t, r.Dir, arena.Results)+`{"version":1,"rec`)
	slices.Reverse(all)
	r.Jobs = 3
	assert.Equal(t, want, r.must(t, all...))
	assert.EqualValues(t, 10+11*4, asked.Load())
	assert.Equal(t, whole.files(t), r.files(t))

	parent, merged := t.TempDir(), map[string]string{}
	for i := 1; i <= 2; i++ {
		r.Dir, r.Shard = filepath.Join(parent, fmt.Sprint(i)), arena.Shard{Index: i, Count: 2}
		assert.Less(t, r.must(t, all...).Games, 12)
		maps.Copy(merged, r.files(t))
		s, err = Report(parent)
		require.NoError(t, err)
		assert.Equal(t, []string{"2", ""}[i-1], s.MissingShards)
	}
	assert.Equal(t, want, s)
	assert.Equal(t, whole.files(t), merged)
}

func TestBadRecordsAreNamedAndTheRestGoOn(t *testing.T) {
	r := newRun(t, func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		if job.Position.Komi == 1 {
			return gkeabi.Report{}, errors.New("no idea")
		}
		return teaches(ctx, job)
	})
	r.Size = 9
	s := r.must(t, "words", short+short, "(;SZ[5];B[aa];W[aa];B[bb])", "(;SZ[13])", "(;SZ[21])", games(2)[1], "(;"+strings.Repeat(";B[]", 2501)+")")
	assert.Equal(t, []int{2, 3, 1, 5, 6}, []int{s.Games, s.Planned, s.Duplicates, s.Failed, int(s.Rows)})
	for _, want := range []string{"r3, game 1: .*stopping after move 1", "r4, game 1: its board has 13 lines", "r5, game 1: .*21", "r6, game 1: after move 0: .*no idea", "r7, .*limit is 2500"} {
		assert.Regexp(t, want, strings.Join(r.said, "\n"))
	}
}

func TestRefusals(t *testing.T) {
	r := newRun(t, teaches)
	refused := func(r Runner, want string, texts ...string) {
		t.Helper()
		_, err := r.Run(t.Context(), records(texts...))
		assert.ErrorContains(t, err, want)
	}
	other := r.Runner
	other.Teacher = teaches.Source(gkeabi.FeatureScore, gkeabi.FeaturePolicy)
	refused(other, "does not report win_rate, ownership", short)
	refused(r.Runner, "no game to learn from", "words")
	assert.NoDirExists(t, r.Dir)

	r.must(t, short)
	other = r.Runner
	other.Teacher, other.Size, other.Rules = arenatest.With(r.Teacher, "level", "2"), 9, &goban.AGA
	refused(other, `engine.options.level is "1", not "2"; rules is unset, not "AGA"; size is 5, not 9`, short)
	arenatest.Write(t, r.Dir, manifestFile, `{"version": 2}`)
	refused(r.Runner, "written by a newer gke", short)
	require.NoError(t, os.Remove(filepath.Join(r.Dir, manifestFile)))
	refused(r.Runner, "is not this run's", short)
}
