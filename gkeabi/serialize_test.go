package gkeabi_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// lonely is an engine that notes being closed.
type lonely struct {
	think  func(*gkeabi.Job) gkeabi.Report
	closed atomic.Bool
}

func (l *lonely) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	return l.think(job), nil
}

func (l *lonely) Close() error {
	l.closed.Store(true)
	return nil
}

func serialized(newEngine func(gkeabi.Env) (gkeabi.Engine, error)) gkeabi.Descriptor {
	return gkeabi.Serialize(gkeabi.Descriptor{
		Name: "Lonely", New: newEngine, Options: []gkeabi.Option{gkeabi.TextOption("tag", "", "Comes back in the report")},
	})
}

func openInstance(t *testing.T, d gkeabi.Descriptor) *host.Engine {
	t.Helper()
	engine, err := host.New(d)
	require.NoError(t, err)
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

func analyzeEmpty(engine *host.Engine, limit time.Duration) (host.Result, error) {
	return engine.Run(context.Background(), gkeabi.Request{
		Kind: gkeabi.KindAnalyze, Position: goban.Position{Size: goban.Square(9)}, Limits: gkeabi.Limits{Time: limit},
	}, nil)
}

func TestSerializeSharesOneEngineAndTakesTurns(t *testing.T) {
	var made, inside, jobs int // plain, so that the race detector is a witness too
	shared := &lonely{think: func(job *gkeabi.Job) gkeabi.Report {
		inside++
		runtime.Gosched()
		assert.Equal(t, 1, inside)
		inside--
		jobs++
		return gkeabi.Report{Explanation: job.Options.Text("tag")}
	}}
	d := serialized(func(gkeabi.Env) (gkeabi.Engine, error) { made++; return shared, nil })

	var group sync.WaitGroup
	for _, tag := range "abcdefgh" {
		engine := openInstance(t, d)
		require.NoError(t, engine.SetOption("tag", string(tag)))
		group.Go(func() {
			for range 10 {
				result, err := analyzeEmpty(engine, 0)
				assert.NoError(t, err)
				assert.Contains(t, result.Explanation, string(tag))
			}
			assert.NoError(t, engine.Close())
		})
	}
	group.Wait()
	assert.Equal(t, 1, made)
	assert.Equal(t, 80, jobs)
	assert.False(t, shared.closed.Load())
}

func TestSerializeLetsAQueuedJobGiveUp(t *testing.T) {
	entered, leave := make(chan struct{}, 2), make(chan struct{})
	d := serialized(func(gkeabi.Env) (gkeabi.Engine, error) {
		return &lonely{think: func(*gkeabi.Job) gkeabi.Report {
			entered <- struct{}{}
			<-leave
			return gkeabi.Report{}
		}}, nil
	})
	first, second := openInstance(t, d), openInstance(t, d)
	var group sync.WaitGroup
	group.Go(func() {
		_, err := analyzeEmpty(first, 0)
		assert.NoError(t, err)
	})
	<-entered

	result, err := analyzeEmpty(second, 10*time.Millisecond)
	close(leave)
	group.Wait()
	require.NoError(t, err)
	assert.True(t, result.Stopped)
	assert.Empty(t, entered, "the queued job reached the engine")
}

func TestSerializeOutlivesFailures(t *testing.T) {
	attempts, thoughts := 0, 0
	d := serialized(func(env gkeabi.Env) (gkeabi.Engine, error) {
		if attempts++; attempts == 1 {
			return nil, errors.New("no weights")
		}
		env.Describe(gkeabi.Descriptor{Name: "Learned"})
		return &lonely{think: func(*gkeabi.Job) gkeabi.Report {
			if thoughts++; thoughts == 1 {
				panic("first thought")
			}
			return gkeabi.Report{}
		}}, nil
	})
	first, second := openInstance(t, d), openInstance(t, d)

	_, err := analyzeEmpty(first, 0)
	require.ErrorContains(t, err, "no weights")
	_, err = analyzeEmpty(first, 0)
	require.ErrorContains(t, err, "first thought")
	_, err = analyzeEmpty(second, 0)
	require.NoError(t, err, "the lock is free again")
	assert.Equal(t, 3, attempts, "one that failed, one that panicked, and one more")
	assert.Equal(t, "Learned", second.Info().Name)
}

func TestSerializeRestartsForAnOption(t *testing.T) {
	var made []*lonely
	d := gkeabi.Serialize(gkeabi.Descriptor{
		Name: "Lonely", Options: []gkeabi.Option{gkeabi.TextOption("weights", "", "").WithRestart()},
		New: func(env gkeabi.Env) (gkeabi.Engine, error) {
			made = append(made, &lonely{think: func(*gkeabi.Job) gkeabi.Report { return gkeabi.Report{Explanation: env.Options.Text("weights")} }})
			return made[len(made)-1], nil
		},
	})
	engines := []*host.Engine{openInstance(t, d), openInstance(t, d)}
	for _, step := range []struct {
		engine  int
		weights string
		made    int
	}{{0, "a", 1}, {1, "a", 1}, {1, "b", 2}, {0, "a", 3}, {0, "a", 3}} {
		require.NoError(t, engines[step.engine].SetOption("weights", step.weights))
		result, err := analyzeEmpty(engines[step.engine], 0)
		require.NoError(t, err)
		assert.Equal(t, step.weights, strings.TrimSpace(result.Explanation))
		require.Len(t, made, step.made)
	}
	assert.Equal(t, []bool{true, true, false}, []bool{made[0].closed.Load(), made[1].closed.Load(), made[2].closed.Load()})
}

func TestSerializeReplacesAnEngineThatPanicked(t *testing.T) {
	for name, fault := range map[string]func(*gkeabi.Job){
		"Think":    func(*gkeabi.Job) { panic("broken") },
		"Parallel": func(job *gkeabi.Job) { job.Parallel(func(int) { panic("broken") }) },
		"Go":       func(job *gkeabi.Job) { job.Go(func() { panic("broken") }) },
		"Goexit":   func(*gkeabi.Job) { runtime.Goexit() },
	} {
		broken := &lonely{think: func(job *gkeabi.Job) gkeabi.Report { fault(job); return gkeabi.Report{} }}
		next := []*lonely{broken, {think: func(*gkeabi.Job) gkeabi.Report { return gkeabi.Report{} }}}
		d := serialized(func(gkeabi.Env) (engine gkeabi.Engine, err error) {
			engine, next = next[0], next[1:]
			return engine, nil
		})
		first, second := openInstance(t, d), openInstance(t, d)
		_, err := second.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindPrepare}, nil)
		require.NoError(t, err)
		_, err = analyzeEmpty(first, 0)
		require.ErrorIs(t, err, host.ErrFailed, name)
		assert.True(t, broken.closed.Load(), name)
		_, err = analyzeEmpty(second, 0)
		assert.NoError(t, err, name)
	}
}
