package gnugo

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/loader"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/toolchain/gnugo"
	"github.com/gkekit/gkekit/internal/wire"
)

const tripSeed = 0xdead

// trippable builds a gnulink in which a job with tripSeed breaks one of GNU
// Go's assertions.
func trippable(t testing.TB, target toolchain.Target) string {
	t.Helper()
	b, err := gnugo.Build(t.Context(), target, kittest.Root())
	require.NoError(t, err)
	b.Flags = append(b.Flags, "-tags=gnugo,gnugo_tripwire")
	b.Out = filepath.Join(kittest.Root(), "dist", "test", target.String(), "tests", "gnugo", target.Library("trippable"))
	require.NoError(t, b.Library(t.Context()))
	return b.Out
}

// hard returns a position that takes GNU Go seconds.
func hard(t testing.TB) goban.Position { return replay(t, "GnuGo-Go4")[8] }

func stopAfter(t testing.TB, engine *host.Engine, request gkeabi.Request, delay time.Duration) host.Result {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(delay, cancel).Stop()
	result, err := engine.Run(ctx, request, nil)
	require.NoError(t, err)
	return result
}

func TestStoppedJobsLeaveNoTrace(t *testing.T) {
	positions, slow := replay(t, "GnuGo-Aya")[2:5], hard(t)
	debian := newPeer(t)
	var want []verdict
	for _, p := range positions {
		want = append(want, debian.ask("reg_genmove", p))
	}
	whole := int64(2e6) // fewer nodes than the search of slow has

	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		engine := gnulink(t, target, 10)
		for i, p := range positions {
			// The limit is far off, but near enough for a first search at level 0.
			limits := gkeabi.Limits{Time: 19 * time.Second}
			result := run(t, engine, gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: p, Limits: limits})
			require.Equal(t, want[i], verdictOf(p, result))

			delay := time.Duration(1+i*i*40) * time.Millisecond
			result = run(t, engine, gkeabi.Request{Kind: gkeabi.KindMove, Position: slow, Limits: gkeabi.Limits{Time: delay}})
			requireLegal(t, slow, result.Move)
			assert.Equal(t, goban.Play, result.Move.Kind)
			assert.Less(t, result.Nodes, whole)

			result = stopAfter(t, engine, gkeabi.Request{Kind: gkeabi.KindMove, Position: slow}, delay)
			assert.True(t, result.Stopped)
			assert.Less(t, result.Nodes, whole)
			if result.Move.Kind != goban.NoMove { // or it was stopped before it had a thread
				requireLegal(t, slow, result.Move)
			}
		}
	})
}

func TestClockEndsTheSearch(t *testing.T) {
	p := hard(t)
	clock := &gkeabi.Clock{Period: 300 * time.Millisecond, Periods: 1}
	result := run(t, gnulink(t, toolchain.LinuxAMD64, 10), gkeabi.Request{Kind: gkeabi.KindMove, Position: p, Limits: gkeabi.Limits{Clock: clock}})
	requireLegal(t, p, result.Move)
	assert.Less(t, result.Nodes, int64(2e6))
}

func TestQueuedJobWaitsUntilAStopFreesTheLock(t *testing.T) {
	abi, err := loader.Load(library(t, toolchain.LinuxAMD64))
	require.NoError(t, err)
	var threads sync.WaitGroup
	defer threads.Wait()
	start := func(p goban.Position) (state func() int32, stop func()) {
		var handle wire.Handle
		var job wire.Job
		require.Equal(t, wire.OK, abi.Open(&handle))
		t.Cleanup(func() { abi.Close(handle) })
		request, items := wire.EncodeRequest(gkeabi.Request{Kind: gkeabi.KindMove, Position: p})
		require.Positive(t, abi.Start(handle, &request, unsafe.SliceData(items), int32(len(items)), &job))
		threads.Go(func() { abi.Work(handle, job) })
		return func() int32 {
			status := wire.New[wire.Status]()
			abi.Poll(handle, job, status)
			return status.State
		}, func() { abi.Stop(handle, job) }
	}
	await := func(state func() int32, want int32) {
		require.Eventually(t, func() bool { return state() == want }, time.Minute, time.Millisecond)
	}

	first, stopFirst := start(hard(t))
	await(first, wire.StateRunning)
	second, _ := start(goban.Position{Size: goban.Square(9)})
	time.Sleep(100 * time.Millisecond)
	queued := second()
	require.EqualValues(t, wire.StateRunning, first())
	assert.EqualValues(t, wire.StateWaiting, queued)
	stopFirst()
	await(first, wire.StateStopped)
	await(second, wire.StateDone)
}

func TestAssertionFailsOnlyItsJob(t *testing.T) {
	p := replay(t, "GnuGo-Aya")[3]
	want := newPeer(t).ask("reg_genmove", p)
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		engine := spawn(t, trippable(t, target))
		_, err := engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindMove, Position: p, Seed: tripSeed}, nil)
		require.ErrorIs(t, err, host.ErrFailed)
		assert.Regexp(t, `assertion failure: engine/board.c:\d+ - stackp == 0`, err.Error())
		assert.Equal(t, want, analyze(t, engine, p))
	})
}

// cramped runs jobs from a C host with a small stack, and returns by how many
// KiB the process grew over the last three quarters of them.
func cramped(t testing.TB, target toolchain.Target, jobs int) (grown int) {
	t.Helper()
	args := []string{"testdata/cramped.c", "-lpsapi"}
	if target.OS == "linux" {
		args[1] = "-pthread"
	}
	program := kittest.CompileC(t, target, target.Program("cramped"), args...)
	output, err := kittest.Run(t, target, program, target.Path(trippable(t, target)), strconv.Itoa(jobs))
	require.NoError(t, err, output)
	require.Regexp(t, `^\d+ failed, grew by -?\d+ KiB\n$`, output, "nothing else may be printed")
	var failed int
	_, err = fmt.Sscanf(output, "%d failed, grew by %d", &failed, &grown)
	require.NoError(t, err)
	require.Equal(t, jobs/4, failed)
	return grown
}

func TestSmallStackAndSilence(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) { cramped(t, target, 8) })
}

func TestMemoryStaysFlat(t *testing.T) {
	// Go's own heap may still take a few megabytes as it settles.
	assert.Less(t, cramped(t, toolchain.LinuxAMD64, 1000), 4<<10)
}
