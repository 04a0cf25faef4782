package gtpengine_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func copyFile(t *testing.T, from, to string) {
	data, err := os.ReadFile(from)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(to, data, 0o700))
}

// processes returns the processes that have a unique mark on their command line.
func processes(mark string) (pids []int) {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is sound
	for _, path := range lines {
		if line, err := os.ReadFile(path); err == nil && strings.Contains(string(line), mark) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestLibraryRunsDebiansGNUGo(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		engine, err := host.Spawn(kittest.Engine(t, target, "gtplink"))
		require.NoError(t, err)
		defer engine.Close()
		l := &link{Engine: engine, t: t}
		assert.ErrorContains(t, l.fail(moveIn(game(""))), "set the option command")
		require.NoError(t, l.SetOption("command", gnugoCommand(t)))
		assert.Equal(t, goban.Play, l.run(moveIn(game("B:E5"))).Move.Kind)
		assert.Equal(t, "GNU Go", l.Info().Name)
	})
}

func TestCloseEndsWhatAWrapperScriptStarted(t *testing.T) {
	transcript := filepath.Join(t.TempDir(), "wrapped")
	l := open(t, `sh -c '"$@"; exit' wrapper `+quote(kittest.Program(t, toolchain.LinuxAMD64, puppetPackage), transcript, "quit=!hang"))
	l.run(gkeabi.Request{Kind: gkeabi.KindPrepare})
	require.Len(t, processes(transcript), 2)
	require.NoError(t, l.Close())
	require.Eventually(t, func() bool { return len(processes(transcript)) == 0 }, time.Minute, 50*time.Millisecond)
}

// The library and its child lie in a folder with spaces, and the child ignores
// quit and its input's end, so only a kill can end it.
func TestLibraryEndsItsChild(t *testing.T) {
	for _, pair := range [][2]toolchain.Target{
		{toolchain.LinuxAMD64, toolchain.LinuxAMD64},
		{toolchain.Windows386, toolchain.LinuxAMD64},
		{toolchain.Windows386, toolchain.WindowsAMD64},
	} {
		t.Run(pair[0].String()+" over "+pair[1].String(), func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "my engines")
			require.NoError(t, os.Mkdir(dir, 0o700))
			unique := strconv.FormatInt(time.Now().UnixNano(), 36) + strconv.Itoa(os.Getpid())
			library, child := pair[0].Library("link"+unique), "child"+unique
			copyFile(t, kittest.Engine(t, pair[0], "gtplink"), filepath.Join(dir, library))
			copyFile(t, kittest.Program(t, pair[1], puppetPackage), filepath.Join(dir, pair[1].Program("the puppet")))
			line := quote("the puppet", child, "genmove B=!shout E5", "genmove W=!crash on purpose", "final_score=!hang", "quit=!hang")
			require.NoError(t, os.WriteFile(filepath.Join(dir, "gtplink.txt"), []byte("# caf\xe9, as old Notepad saves it\r\n"+line+"\r\n"), 0o600))

			spawn := func() *link {
				engine, err := host.Spawn(filepath.Join(dir, library))
				require.NoError(t, err)
				t.Cleanup(func() { engine.Close() })
				l := &link{Engine: engine, t: t, transcript: filepath.Join(dir, child)}
				l.run(gkeabi.Request{Kind: gkeabi.KindPrepare})
				require.NotEmpty(t, processes(child))
				return l
			}
			eventually := func(what string, holds func() bool) {
				require.Eventually(t, holds, time.Minute, 50*time.Millisecond, what)
			}
			gone := func() bool { return len(processes(child)) == 0 }

			l := spawn()
			err := l.fail(moveIn(game("B:E5")))
			assert.ErrorContains(t, err, gtp.ErrCrashed.Error())
			assert.ErrorContains(t, err, "on purpose")
			assert.Equal(t, goban.Point{X: 4, Y: 4}, l.run(moveIn(game(""))).Move.Point)
			require.NoError(t, l.SetOption("command", "absent"))
			assert.ErrorContains(t, l.fail(moveIn(game(""))), "cannot find")
			eventually("the child of a closed engine ends", gone)

			l = spawn()
			go func() { _, _ = l.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindScore, Position: game("")}, nil) }()
			eventually("the child is asked", func() bool { return strings.Contains(l.sent(), "final_score") })
			hosts := processes(library)
			require.NotEmpty(t, hosts)
			for _, pid := range hosts {
				process, err := os.FindProcess(pid)
				require.NoError(t, err)
				_ = process.Kill() // it may have followed another
			}
			eventually("the child of a dead host ends", gone)
		})
	}
}

func TestLibraryRunsABatchFileWithSpaces(t *testing.T) {
	target, dir := toolchain.WindowsAMD64, filepath.Join(t.TempDir(), "my engines")
	require.NoError(t, os.Mkdir(dir, 0o777))
	batch, transcript := filepath.Join(dir, "run it.bat"), filepath.Join(dir, "what was said")
	script := `@"` + target.Path(kittest.Program(t, target, puppetPackage)) + `" %1` + "\r\n"
	require.NoError(t, os.WriteFile(batch, []byte(script), 0o666))

	engine, err := host.Spawn(kittest.Engine(t, target, "gtplink"))
	require.NoError(t, err)
	defer engine.Close()
	require.NoError(t, engine.SetOption("command", `"`+target.Path(batch)+`" "`+target.Path(transcript)+`"`))
	_, err = engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindPrepare}, nil)
	require.NoError(t, err)
	assert.FileExists(t, transcript)
}
