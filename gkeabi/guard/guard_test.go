//go:build cgo

package guard_test

import (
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

func TestGuard(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		engine, err := host.Spawn(kittest.Library(t, target, "./gkeabi/guard/testdata/probe"))
		require.NoError(t, err)
		defer engine.Close()
		do := func(what string, limit time.Duration) (host.Result, error) {
			require.NoError(t, engine.SetOption("do", what))
			return engine.Run(t.Context(), gkeabi.Request{
				Kind: gkeabi.KindAnalyze, Position: goban.Position{Size: goban.Square(9)}, Limits: gkeabi.Limits{Time: limit},
			}, nil)
		}

		for what, message := range map[string]string{
			"abort":  "the engine called abort()",
			"exit":   "the engine called exit(7)",
			"_exit":  "the engine called _exit(8)",
			"_Exit":  "xit(9)", // _exit is all that mingw has
			"fail":   "out of stones",
			"assert": `assertion failed: strcmp(what, "assert") != 0`,
		} {
			_, err := do(what, 0)
			require.ErrorIs(t, err, host.ErrFailed, what)
			assert.ErrorContains(t, err, message)
			assert.ErrorIs(t, err, gkeabi.FailureBug)

			result, err := do("recurse", 0)
			require.NoError(t, err, "after %s", what)
			assert.Contains(t, result.Explanation, "back from the deep")
		}

		result, err := do("spin", 20*time.Millisecond)
		require.NoError(t, err)
		assert.True(t, result.Stopped)

		_, err = do("unguarded exit", 0)
		assert.ErrorIs(t, err, host.ErrCrashed, "outside a call, exit is exit")
	})
}

func TestAFaultIsACrashAtOnce(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		for _, what := range []string{"null", "overflow"} {
			engine, err := host.Spawn(kittest.Library(t, target, "./gkeabi/guard/testdata/probe"), host.WithGrace(20*time.Second))
			require.NoError(t, err)
			defer engine.Close()
			require.NoError(t, engine.SetOption("do", what))
			_, err = engine.Run(t.Context(), gkeabi.Request{
				Kind: gkeabi.KindAnalyze, Position: goban.Position{Size: goban.Square(9)}, Limits: gkeabi.Limits{Time: time.Second},
			}, nil)
			assert.ErrorIs(t, err, host.ErrCrashed, what)
			assert.Regexp(t, "SIGSEGV|access violation|stack overflow", err.Error())
		}
	})
}
