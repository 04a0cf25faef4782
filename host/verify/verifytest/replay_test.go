package verifytest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

type thinker func(*gkeabi.Job) gkeabi.Report

func (f thinker) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) { return f(job), nil }

func engineOf(think thinker) gkeabi.Descriptor {
	return gkeabi.Descriptor{
		Name: "Echo", MaxThreads: 2, Features: []gkeabi.Feature{gkeabi.FeatureRectangular},
		Options: []gkeabi.Option{gkeabi.TextOption("tag", "", "")},
		New:     func(gkeabi.Env) (gkeabi.Engine, error) { return think, nil },
	}
}

func echo(job *gkeabi.Job) gkeabi.Report {
	job.Log.Info("request", "format", "the engine's own")
	clock := job.Limits.Clock
	job.Limits.Clock = nil
	return gkeabi.Report{Explanation: fmt.Sprint(job.Request, clock, job.Options.Text("tag"))}
}

// record runs two jobs, and returns their log and what the engine saw.
func record(t *testing.T) (log string, seen []string) {
	log = filepath.Join(t.TempDir(), "log")
	engine, err := host.New(engineOf(echo))
	require.NoError(t, err)
	defer engine.Close()
	require.NoError(t, engine.SetOption(gkeabi.LogFile, log))
	request := gkeabi.Request{
		Kind: gkeabi.KindAnalyze, Seed: 1<<32 - 1, Threads: 2,
		Position: goban.Position{Size: goban.Size{Width: 9, Height: 13}, Komi: -0.3, Rules: goban.Chinese},
		Limits:   gkeabi.Limits{Nodes: 1 << 40, Clock: &gkeabi.Clock{Main: time.Minute, Stones: 1}},
	}
	for _, tag := range []string{"", "a \"b\"\n c=囲碁 msg=result"} {
		require.NoError(t, engine.SetOption("tag", tag))
		result, err := engine.Run(t.Context(), request, nil)
		require.NoError(t, err)
		seen = append(seen, result.Explanation)
		request.Position = request.Position.With(goban.White.Setup(goban.Point{X: 8, Y: 12}), goban.Black.Pass())
	}
	return log, seen
}

func TestReplayAsksWhatWasAsked(t *testing.T) {
	log, seen := record(t)
	assert.Equal(t, seen[1], Replay(t, engineOf(echo), log).Explanation)
	assert.Contains(t, Replay(t, engineOf(echo), log, "tag=mine").Explanation, "mine")

	text, err := os.ReadFile(log)
	require.NoError(t, err)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(string(text), "\n", "\r\n"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, saved := range []string{string(text), "\ufeff" + string(text), string(wide)} {
		require.NoError(t, os.WriteFile(log, []byte(saved), 0o666))
		reports := ReplayAll(t, engineOf(echo), log)
		require.Len(t, reports, 2)
		assert.Equal(t, seen, []string{reports[0].Explanation, reports[1].Explanation})
	}
}

// A witness is a test that notes its failure.
type witness struct {
	testing.TB
	failure chan string
}

func (w witness) Fatal(args ...any) { w.Fatalf("%v", args...) }

func (w witness) Fatalf(format string, args ...any) {
	w.failure <- fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func failureOf(t *testing.T, think thinker, log string) string {
	w := witness{t, make(chan string, 1)}
	go func() {
		defer close(w.failure)
		Replay(w, engineOf(think), log)
	}()
	return <-w.failure
}

func TestReplayFailsTheTest(t *testing.T) {
	log, _ := record(t)
	assert.Regexp(t, `log:\d+: the job failed: the engine panicked.*oops`, failureOf(t, func(*gkeabi.Job) gkeabi.Report { panic("oops") }, log))

	defer func(old time.Duration) { grace = old }(grace)
	grace = 200 * time.Millisecond
	never := make(chan gkeabi.Report)
	defer close(never)
	assert.Regexp(t, `(?s)the engine hung.*chan receive.*replay_test.go:`, failureOf(t, func(*gkeabi.Job) gkeabi.Report { return <-never }, log))

	text, err := os.ReadFile(log)
	require.NoError(t, err)
	for message, damaged := range map[string]string{
		"holds no job":           "(;SZ[9])",
		"the request is damaged": strings.Replace(string(text), "count=2", "count=3", 1),
		"needs a later gkekit":   strings.Replace(string(text), "format=1", "format=2", 1),
	} {
		require.NoError(t, os.WriteFile(log, []byte(damaged), 0o666))
		assert.Contains(t, failureOf(t, echo, log), message)
	}
}
