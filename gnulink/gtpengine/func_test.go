package gtpengine_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// function links to one that greets, passes, and does something else at its first
// command of some name.
func function(t *testing.T, command string, mishap func() error) *link {
	var happened atomic.Bool
	engine, err := host.New(gtpengine.Func(gkeabi.Descriptor{Name: "mine"}, func(_ context.Context, in io.Reader, out io.Writer) error {
		fmt.Fprintln(out, "Welcome")
		for lines := bufio.NewScanner(in); lines.Scan(); {
			name, _, _ := strings.Cut(lines.Text(), " ")
			if name == command && !happened.Swap(true) {
				return mishap()
			}
			fmt.Fprintf(out, "= %s\n\n", map[string]string{"name": "other", "version": "7", "list_commands": "final_status_list", "genmove": "pass"}[name])
			fmt.Fprintln(out)
		}
		return nil
	}))
	require.NoError(t, err)
	t.Cleanup(func() { engine.Close() })
	return &link{Engine: engine, t: t}
}

func TestAFunctionThatEndsFailsOneJob(t *testing.T) {
	for words, mishap := range map[string]func() error{
		"panic: oops": func() error { panic("oops") },
		"no weights":  func() error { return errors.New("no weights") },
		"it returned": func() error { runtime.Goexit(); return nil },
	} {
		l := function(t, "genmove", mishap)
		assert.ErrorContains(t, l.fail(moveIn(game("B:E5"))), words)
		assert.Equal(t, goban.White.Pass(), l.run(moveIn(game("B:E5"))).Move)
		assert.Equal(t, "mine 7", l.Info().Name+" "+l.Info().Version)
		assert.Contains(t, l.Info().Features, gkeabi.FeatureDeadStones)
	}
}

func TestAFunctionThatNeverReturnsIsAbandoned(t *testing.T) {
	for _, command := range []string{"name", "genmove", "quit"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			l := function(t, command, func() error { stop(); select {} })
			require.NoError(t, l.SetOption("timeout", "86400"))
			_, _ = l.Run(ctx, moveIn(game("B:E5")), nil) // it need only return
			assert.Equal(t, goban.White.Pass(), l.run(moveIn(game("B:E5"))).Move)
			assert.NoError(t, l.Close())
		})
	}
}

func TestAStopIsHeardAfterTheTimeLimit(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	l := function(t, "genmove", func() error { time.Sleep(50 * time.Millisecond); stop(); select {} })
	require.NoError(t, l.SetOption("timeout", "86400"))
	l.run(gkeabi.Request{Kind: gkeabi.KindPrepare})
	request := moveIn(game("B:E5"))
	request.Limits.Time = 20 * time.Millisecond
	result, _ := l.Run(ctx, request, nil)
	assert.Zero(t, result.Move)
	assert.Equal(t, goban.White.Pass(), l.run(moveIn(game("B:E5"))).Move)
}
