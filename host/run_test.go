package host_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

type thinkFunc func(context.Context, *gkeabi.Job) (gkeabi.Report, error)

func (f thinkFunc) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	return f(ctx, job)
}

func inMemory(t *testing.T, think thinkFunc, options ...host.Option) *host.Engine {
	t.Helper()
	engine, err := host.New(gkeabi.Descriptor{Name: "Test", MaxThreads: 200, New: func(env gkeabi.Env) (gkeabi.Engine, error) {
		env.Describe(gkeabi.Descriptor{Name: "Prepared", MaxThreads: 200})
		return think, nil
	}}, options...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	return engine
}

func analysis() gkeabi.Request {
	return gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: goban.Position{Size: goban.Square(9)}}
}

func TestAFailedJobLeavesTheEngineUsable(t *testing.T) {
	engine := inMemory(t, func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		if job.Seed == 0 {
			return gkeabi.Report{}, errors.New("no seed")
		}
		return gkeabi.Report{Nodes: int64(job.Threads)}, nil
	})
	assert.Equal(t, "Test", engine.Info().Name)
	request := analysis()
	_, err := engine.Run(t.Context(), request, nil)
	assert.ErrorIs(t, err, host.ErrFailed)
	assert.EqualError(t, err, "the job failed: no seed")

	request.Seed = 1
	result, err := engine.Run(t.Context(), request, nil)
	require.NoError(t, err)
	assert.EqualValues(t, runtime.NumCPU(), result.Nodes)
	assert.Equal(t, "Prepared", engine.Info().Name)
}

func TestAJobThatWaitsItsTurnCanBeStopped(t *testing.T) {
	thinking := make(chan struct{})
	engine := inMemory(t, func(ctx context.Context, _ *gkeabi.Job) (gkeabi.Report, error) {
		close(thinking)
		<-ctx.Done()
		return gkeabi.Report{}, nil
	})
	go func() { _, _ = engine.Run(t.Context(), analysis(), nil) }()
	<-thinking
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	result, err := engine.Run(ctx, analysis(), nil)
	require.NoError(t, err)
	assert.Equal(t, host.Result{Stopped: true}, result)
}

func TestAnEngineThatIgnoresItsLimitsIsGivenUp(t *testing.T) {
	for message, limits := range map[string]gkeabi.Limits{
		"its time was up":     {Clock: &gkeabi.Clock{Main: time.Millisecond}},
		"it was told to stop": {},
	} {
		ctx, stop := context.WithCancel(t.Context())
		release := make(chan struct{})
		engine := inMemory(t, func(context.Context, *gkeabi.Job) (gkeabi.Report, error) {
			if limits.Clock == nil {
				stop()
			}
			<-release
			return gkeabi.Report{}, nil
		}, host.WithGrace(200*time.Millisecond))
		request := analysis()
		request.Limits = limits
		_, err := engine.Run(ctx, request, nil)
		close(release)
		stop()
		assert.ErrorIs(t, err, host.ErrHung)
		assert.ErrorContains(t, err, message)
		assert.ErrorIs(t, engine.SetOption(gkeabi.LogFile, ""), host.ErrHung)
	}
}

func TestCallsDuringAJob(t *testing.T) {
	during := func(t *testing.T, load func(string, ...host.Option) (*host.Engine, error), target toolchain.Target) {
		engine, err := load(kittest.Engine(t, target, "refengine"))
		require.NoError(t, err)
		defer engine.Close()
		request := analysis()
		request.Limits.UntilStopped = true

		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		result, err := engine.Run(ctx, request, func(progress host.Result) {
			if progress.Nodes == 0 { // an engine may report before it has searched
				return
			}
			assert.NoError(t, engine.SetOption("memory", "+32"))
			assert.ErrorIs(t, engine.SetOption("memory", "a\x00"), host.ErrRefused)
			stop()
		})
		require.NoError(t, err)
		assert.True(t, result.Stopped)
		assert.NotEmpty(t, result.BestMoves)
		value, err := engine.Option("memory")
		assert.NoError(t, err)
		assert.Equal(t, "32", value)
		_, err = engine.Option("none")
		assert.ErrorIs(t, err, host.ErrRefused)

		_, err = engine.Run(t.Context(), request, func(host.Result) { assert.NoError(t, engine.Close()) })
		assert.ErrorIs(t, err, host.ErrClosed)
	}
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) { during(t, host.Spawn, target) })
	t.Run("in this process", func(t *testing.T) { during(t, host.Open, toolchain.Native()) })
}
