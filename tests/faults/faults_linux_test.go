// Package faults tests host.Spawn and the gke command against engines that go wrong.
package faults

import (
	"bytes"
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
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

// timeout is for what should happen, however busy the machine is.
const timeout = time.Minute

var move = gkeabi.Request{Kind: gkeabi.KindMove, Position: goban.Position{Size: goban.Square(9)}}

// A scene is a folder with a unique name. Whatever is started from it has that
// name in its command line, and so can be told from all other processes.
type scene struct {
	t         *testing.T
	target    toolchain.Target
	dir, mark string
}

// newScene fails the test if one of its processes is left at the end.
func newScene(t *testing.T, target toolchain.Target) scene {
	s := scene{t: t, target: target, mark: rand.Text()}
	s.dir = filepath.Join(t.TempDir(), s.mark)
	require.NoError(t, os.Mkdir(s.dir, 0o700))
	t.Cleanup(func() {
		s.awaitProcesses(0)
		for _, pid := range s.processes() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return s
}

// link gives a file a name within the scene.
func (s scene) link(path string) string {
	link := filepath.Join(s.dir, filepath.Base(path))
	require.NoError(s.t, os.Symlink(path, link))
	return link
}

func (s scene) faulty() string {
	return s.link(kittest.Library(s.t, s.target, "./tests/faults/testdata/faulty"))
}

func (s scene) processes() (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); bytes.Contains(line, []byte(s.mark)) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (s scene) awaitProcesses(count int) {
	s.t.Helper()
	assert.EventuallyWithT(s.t, func(t *assert.CollectT) { assert.Len(t, s.processes(), count) }, timeout, 20*time.Millisecond)
}

// thinking is the file that the faulty engine creates as a job begins.
func (s scene) thinking() string { return filepath.Join(s.dir, "thinking") }

func (s scene) awaitThinking() {
	assert.EventuallyWithT(s.t, func(t *assert.CollectT) { assert.FileExists(t, s.thinking()) }, timeout, 10*time.Millisecond)
}

func (s scene) spawn(fault string, options ...host.Option) *host.Engine {
	engine, err := host.Spawn(s.faulty(), options...)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = engine.Close() })
	require.NoError(s.t, engine.SetOption("fault", fault))
	require.NoError(s.t, engine.SetOption("thinking", s.target.Path(s.thinking())))
	require.Len(s.t, s.processes(), 1)
	return engine
}

// during runs a job, and calls action once the engine is thinking.
func (s scene) during(engine *host.Engine, action func(stop func())) error {
	ctx, stop := context.WithCancel(s.t.Context())
	defer stop()
	done := make(chan error)
	go func() {
		_, err := engine.Run(ctx, move, nil)
		done <- err
	}()
	s.awaitThinking()
	action(stop)
	return <-done
}

// checkGone checks an engine that its host has not closed yet.
func (s scene) checkGone(engine *host.Engine, err, want error, words ...string) {
	s.t.Helper()
	require.ErrorIs(s.t, err, want)
	for _, word := range words {
		assert.ErrorContains(s.t, err, word)
	}
	assert.Less(s.t, len(err.Error()), 8<<10)
	s.awaitProcesses(0)
	_, err = engine.Run(s.t.Context(), move, nil)
	assert.ErrorIs(s.t, err, want)
	assert.ErrorIs(s.t, engine.SetOption("fault", ""), want)
}

func TestCrashOrExit(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		for fault, words := range map[string]string{
			"goroutine":      "panic: on a goroutine of its own",
			"segfault":       "",
			"abort":          "",
			"exit 0":         "exit status 0",
			"exit 3":         "exit status 3",
			"flood and exit": "exit status 1",
		} {
			t.Run(fault, func(t *testing.T) {
				s := newScene(t, target)
				engine := s.spawn(fault)
				_, err := engine.Run(t.Context(), move, nil)
				s.checkGone(engine, err, host.ErrCrashed, "last words: "+fault, words)
			})
		}
	})
}

func TestCrashWhileLoading(t *testing.T) {
	t.Setenv("FAULTY_AT_LOAD", "1")
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		_, err := host.Spawn(newScene(t, target).faulty())
		require.ErrorIs(t, err, host.ErrCrashed)
		assert.ErrorContains(t, err, "panic: while loading")
	})
}

func TestSurvivable(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		engine := newScene(t, target).spawn("panic")
		_, err := engine.Run(t.Context(), move, nil)
		require.ErrorIs(t, err, host.ErrFailed)
		assert.ErrorContains(t, err, "on the lent thread")

		require.NoError(t, engine.SetOption("fault", "flood"))
		result, err := engine.Run(t.Context(), move, nil)
		require.NoError(t, err)
		assert.Equal(t, goban.Black.Pass(), result.Move)
	})
}

func TestHang(t *testing.T) {
	grace := host.WithGrace(200 * time.Millisecond)
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		t.Run("past stop", func(t *testing.T) {
			s := newScene(t, target)
			engine := s.spawn("hang", grace)
			s.checkGone(engine, s.during(engine, func(stop func()) { stop() }), host.ErrHung, "last words: hang")
		})
		t.Run("past the limit, flooding", func(t *testing.T) {
			s := newScene(t, target)
			engine := s.spawn("flood for ever", grace)
			request := move
			request.Limits.Time = 100 * time.Millisecond
			_, err := engine.Run(t.Context(), request, nil)
			s.checkGone(engine, err, host.ErrHung)
		})
		t.Run("frozen whole", func(t *testing.T) {
			s := newScene(t, target)
			engine := s.spawn("hang", grace)
			err := s.during(engine, func(stop func()) {
				assert.NoError(t, syscall.Kill(s.processes()[0], syscall.SIGSTOP))
				stop()
			})
			s.checkGone(engine, err, host.ErrHung, "last words: hang")
		})
		t.Run("closed meanwhile", func(t *testing.T) {
			s := newScene(t, target)
			engine := s.spawn("hang")
			s.checkGone(engine, s.during(engine, func(func()) { _ = engine.Close() }), host.ErrClosed)
		})
		t.Run("on close", func(t *testing.T) {
			s := newScene(t, target)
			engine := s.spawn("hang on close")
			_, err := engine.Run(t.Context(), move, nil)
			require.NoError(t, err)
			_ = engine.Close()
			assert.Empty(t, s.processes())
		})
	})
}

func TestKilled(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		t.Run("thinking", func(t *testing.T) {
			s := newScene(t, target)
			engine := s.spawn("ponder")
			err := s.during(engine, func(func()) { assert.NoError(t, syscall.Kill(s.processes()[0], syscall.SIGKILL)) })
			s.checkGone(engine, err, host.ErrCrashed, "killed", "last words: ponder")
		})
		t.Run("idle", func(t *testing.T) {
			s := newScene(t, target)
			engine := s.spawn("")
			require.NoError(t, syscall.Kill(s.processes()[0], syscall.SIGKILL))
			s.awaitProcesses(0)
			_, err := engine.Option("fault")
			s.checkGone(engine, err, host.ErrCrashed, "killed")
		})
	})
}

func TestCrashEndsTheEnginesChildren(t *testing.T) {
	sleep, err := exec.LookPath("sleep")
	require.NoError(t, err)
	s := newScene(t, toolchain.LinuxAMD64)
	engine := s.spawn("")
	require.NoError(t, engine.SetOption("child", s.link(sleep)))
	_, err = engine.Run(t.Context(), move, nil)
	require.NoError(t, err)
	s.awaitProcesses(2)

	require.NoError(t, engine.SetOption("fault", "segfault"))
	_, err = engine.Run(t.Context(), move, nil)
	s.checkGone(engine, err, host.ErrCrashed)
}
