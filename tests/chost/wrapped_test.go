package chost

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	gkehost "github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/internal/ours"
)

// wrap returns the library that gke wrap makes of a folder. Only for Linux
// does it run all of the verifier's checks, which take long under Wine.
func wrap(t testing.TB, target toolchain.Target, folder string, args ...string) string {
	t.Helper()
	name, out := filepath.Base(folder), filepath.Join(t.TempDir(), "a folder")
	if target.OS == "windows" || name != "quirk" {
		args = append(args, "--run", "^file/|starts")
	}
	output, err := exec.CommandContext(t.Context(), kittest.GKE(t),
		append([]string{"wrap", folder, "--target", target.String(), "--out", out}, args...)...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return filepath.Join(out, target.String(), target.Library(name))
}

func wrapQuirk(t testing.TB, target toolchain.Target) string {
	t.Helper()
	return wrap(t, target, "testdata/quirk", "--args", "book -g --se=5", "--data", "book", "--data", "testdata/quirk/version.txt")
}

// chatterSource shares quirk's board by a symbolic link, which an archive of ours could not hold.
func chatterSource(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "chatter")
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/chatter")))
	require.NoError(t, os.Symlink(filepath.Join(kittest.Root(), "tests/chost/testdata/quirk/board"), filepath.Join(dir, "board")))
	return dir
}

func withKomi(komi float64) gkeabi.Request {
	return gkeabi.Request{Kind: gkeabi.KindMove, Position: goban.Position{Size: goban.Square(9), Komi: komi}}
}

func TestWrappedSource(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		h := newHost(t, target)
		quirk := wrapQuirk(t, target)
		chatter := wrap(t, target, chatterSource(t)) // which names its own data

		t.Run("quirk", func(t *testing.T) {
			failsAlone(t, quirk, "1.5", map[float64]string{
				100: `exit\(7\)(?s:.*)farewell`, 101: `abort\(\)`, 102: "habits.c:.*how != 102", 103: `exit\(9\)`,
				104: "segmentation fault|access violation", 105: "segmentation fault|overflowed its stack",
			})
		})
		t.Run("chatter", func(t *testing.T) {
			failsAlone(t, chatter, "2.5", map[float64]string{100: `exit\(7\)(?s:.*)farewell`, 101: "out of stones", 102: "on a thread"})
		})
		t.Run("hazards", func(t *testing.T) {
			for _, path := range []string{quirk, chatter} {
				h.copy = filepath.Join(filepath.Dir(path), target.Library("copy"))
				require.NoError(t, os.Rename(ours.Copy(t, path), h.copy))
				h.surviveAll(t, ours.Engine{Path: path})
			}
		})
		t.Run("landlord", func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), longTimeout)
			defer cancel()
			cmd, err := toolchain.Command(ctx, target, kittest.CompileC(t, target, target.Program("landlord"), "testdata/landlord.c"), target.Path(quirk), target.Path(chatter))
			require.NoError(t, err)
			cmd.Stdin, cmd.WaitDelay = strings.NewReader("the host's\n"), 200*time.Millisecond // Wine's services keep the pipe open
			output, _ := cmd.CombinedOutput()
			assert.Equal(t, "all is as it was", strings.TrimSpace(string(output)))
			assert.True(t, cmd.ProcessState.Success(), cmd.ProcessState.String())
		})
		if target == toolchain.Native() {
			t.Run("turns", func(t *testing.T) { takeTurns(t, quirk) })
		}
	})
}

// failsAlone expects one job to fail for each komi, and the next to find a fresh engine.
func failsAlone(t *testing.T, library, version string, failures map[float64]string) {
	t.Helper()
	engine, err := gkehost.Spawn(library)
	require.NoError(t, err)
	defer engine.Close()
	log := filepath.Join(t.TempDir(), "log")
	require.NoError(t, engine.SetOption("log_file", log))
	require.NoError(t, engine.SetOption("overtime", "0.1"))
	ask := func() goban.Move {
		result, err := engine.Run(t.Context(), withKomi(0), nil)
		require.NoError(t, err)
		return result.Move
	}
	first := ask()
	require.NotEqual(t, first, ask(), "so only a fresh engine plays the first move again")
	assert.Equal(t, version, engine.Info().Version)

	for komi, want := range failures {
		_, err := engine.Run(t.Context(), withKomi(komi), nil)
		require.ErrorIs(t, err, gkeabi.FailureCrash, komi)
		assert.Regexp(t, want, err.Error())
		assert.Equal(t, first, ask(), "after %s", want)
	}
	logged, err := os.ReadFile(log)
	require.NoError(t, err)
	assert.Contains(t, string(logged), "msg=stderr line=farewell")

	endless := withKomi(106)
	stop, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err = engine.Run(stop, endless, nil)
	assert.False(t, gkehost.CrashedOrHung(err), err)
	assert.Equal(t, first, ask(), "after a stop")

	endless.Limits.Time = 100 * time.Millisecond
	result, err := engine.Run(t.Context(), endless, nil)
	require.NoError(t, err)
	assert.True(t, result.Stopped)
	assert.Zero(t, result.Move, "no move is made up")
	assert.Equal(t, first, ask(), "after a time limit")

	require.NoError(t, engine.SetOption("overtime", "86400"))
	stop, cancel = context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err = engine.Run(stop, endless, nil)
	assert.False(t, gkehost.CrashedOrHung(err), err)
	assert.Equal(t, first, ask(), "after a stop that follows the time limit")
}

// takeTurns plays games of different sizes at once, with one engine in this process.
func takeTurns(t *testing.T, library string) {
	t.Helper()
	var games sync.WaitGroup
	for size := 3; size < 7; size++ {
		engine, err := gkehost.Open(library)
		require.NoError(t, err)
		games.Go(func() {
			defer engine.Close()
			for game := (goban.Position{Size: goban.Square(size)}); len(game.Moves) < 30; {
				result, err := engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindMove, Position: game}, nil)
				if !assert.NoError(t, err) { // as there would be for a move on another game's board
					return
				}
				game = game.With(result.Move)
			}
		})
	}
	games.Wait()
}

// BenchmarkSmallJob plays random games with Quirk, wrapped and as a program under gtplink.
func BenchmarkSmallJob(b *testing.B) {
	for _, target := range toolchain.Targets() {
		b.Run(target.String(), func(b *testing.B) { smallJobs(b, target) })
	}
}

func smallJobs(b *testing.B, target toolchain.Target) {
	program := kittest.CompileC(b, target, target.Program("quirk"), "-fcommon", "-pthread", "-static", "-Wno-error",
		"testdata/quirk/habits.c", "testdata/quirk/board/util.c", "testdata/quirk/gtp/util.c")
	for _, engine := range []ours.Engine{
		{Path: wrapQuirk(b, target), Option: "timeout", Value: "60"},
		{Path: kittest.Engine(b, target, "gtplink"), Option: "command", Value: `"` + target.Path(program) + `" -g "` + target.Path("testdata/quirk/book") + `"`},
	} {
		b.Run(filepath.Base(engine.Path), func(b *testing.B) {
			e, err := gkehost.Spawn(engine.Path, gkehost.WithOptions(map[string]string{engine.Option: engine.Value}))
			require.NoError(b, err)
			defer e.Close()
			request := withKomi(0)
			ask := func() {
				result, err := e.Run(b.Context(), request, nil)
				require.NoError(b, err)
				if request.Position = request.Position.With(result.Move); len(request.Position.Moves) == 40 {
					request = withKomi(0)
				}
			}
			for ask(); b.Loop(); {
				ask()
			}
		})
	}
}
