package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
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

func (s scene) logged(fault string, options ...host.Option) *host.Engine {
	engine := s.spawn(fault, options...)
	require.NoError(s.t, engine.SetOption(gkeabi.LogFile, s.target.Path(s.logFile())))
	return engine
}

func (s scene) logFile() string { return filepath.Join(s.dir, "log") }

func (s scene) log() string {
	text, _ := os.ReadFile(s.logFile())
	return string(text)
}

func gke(t *testing.T, args ...string) (string, error) {
	return kittest.Run(t, toolchain.Native(), kittest.GKE(t), args...)
}

// assertDeadlock looks for both goroutines, which Go may list in either order.
func assertDeadlock(t assert.TestingT, stacks string) {
	assert.Regexp(t, `sync\.Mutex\.Lock.*\n.*\n.*\nmain\.deadlock\(.*\n.*main\.go:\d+`, stacks)
	assert.Regexp(t, `sync\.Mutex\.Lock.*\n.*\n.*\nmain\.deadlock\.func1\(.*\n.*main\.go:\d+`, stacks)
}

func TestAHangShowsTheEnginesStacks(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		s := newScene(t, target)
		err := s.during(s.logged("deadlock", host.WithGrace(500*time.Millisecond)), func(stop func()) { stop() })
		require.ErrorIs(t, err, host.ErrHung)
		assertDeadlock(t, err.Error())
		assert.NotContains(t, err.Error(), "internal/instance")
		assert.Regexp(t, `^time=\S+ level=INFO msg=engine name=Faulty version=\S+ target=`+target.String()+` .*option.fault=deadlock`, s.log())
		assertDeadlock(t, s.log())

		record := filepath.Join(s.dir, "position.sgf")
		output, err := gke(t, "replay", newScene(t, toolchain.LinuxAMD64).faulty(), s.logFile(), "--timeout", "500ms", "--sgf", record, "-o", "thinking=")
		require.Error(t, err)
		assertDeadlock(t, output)
		text, err := os.ReadFile(record)
		require.NoError(t, err)
		assert.Contains(t, string(text), "SZ[9]")
	})
}

// Any other host only stops the job and waits.
func TestTheLogShowsAHangByItself(t *testing.T) {
	s := newScene(t, toolchain.Windows386)
	engine := s.logged("deadlock")
	_ = s.during(engine, func(stop func()) {
		stop()
		assert.EventuallyWithT(t, func(t *assert.CollectT) { assertDeadlock(t, s.log()) }, timeout, 50*time.Millisecond)
		_ = engine.Close()
	})
}

func TestTheLogSaysWhatCrashed(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		for fault, want := range map[string]string{
			"segfault":  `fault in C code: (access violation|SIGSEGV).*, address 0x8, at faulty\.(dll|so)\+0x`,
			"recurse":   `(?s)fatal error: stack overflow.*main\.recurse`,
			"exhaust":   `fatal error: (runtime: )?out of memory`,
			"goroutine": `panic: on a goroutine of its own`,
		} {
			if fault == "exhaust" && target == toolchain.WindowsAMD64 {
				continue // Wine would commit it all
			}
			s := newScene(t, target)
			_, err := s.logged(fault).Run(t.Context(), move, nil)
			require.ErrorIs(t, err, host.ErrCrashed, fault)
			assert.Regexp(t, want, s.log())
		}

		s := newScene(t, target)
		_, err := s.logged("nil").Run(t.Context(), move, nil)
		require.ErrorIs(t, err, host.ErrFailed)
		assert.NotContains(t, s.log(), "fault in C code")
	})
}

func TestProfilesNameTheEnginesFunctions(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		s := newScene(t, target)
		engine := s.spawn("spin")
		for _, option := range []string{gkeabi.CPUProfile, gkeabi.MemoryProfile} {
			require.NoError(t, engine.SetOption(option, target.Path(filepath.Join(s.dir, option))))
		}
		for _, fault := range []string{"spin", "hoard"} { // the first must outlast the second
			require.NoError(t, engine.SetOption("fault", fault))
			_, err := engine.Run(t.Context(), move, nil)
			require.NoError(t, err)
		}
		for option, function := range map[string]string{gkeabi.CPUProfile: "main.spin", gkeabi.MemoryProfile: "main.hoard"} {
			output, err := exec.Command("go", "tool", "pprof", "-top", filepath.Join(s.dir, option)).CombinedOutput()
			require.NoError(t, err, "%s", output)
			assert.Contains(t, string(output), function)
		}
	})
}

func TestAHostWithoutADialogSetsOptions(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		s := newScene(t, target)
		image, err := os.ReadFile(kittest.Library(t, target, "./tests/faults/testdata/faulty"))
		require.NoError(t, err)
		library, ini := filepath.Join(s.dir, target.Library("mine")), filepath.Join(s.dir, "mine.ini")
		require.NoError(t, os.WriteFile(library, image, 0o666))
		run := func(text string) error {
			require.NoError(t, os.WriteFile(ini, []byte(text), 0o666))
			engine, err := host.Spawn(library)
			if err != nil {
				return err
			}
			defer engine.Close()
			_, err = engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindMove, Position: goban.Position{Size: goban.Square(5)}}, nil)
			return err
		}

		const text = "\ufeff; Mine\r\n[Options]\r\nlog_file = \"log\"\r\nfault=panic\r\n\r\n[private]\r\nanything\r\n"
		assert.ErrorContains(t, run(text), "on the lent thread")
		assert.Contains(t, s.log(), "msg=request")
		assert.ErrorContains(t, run(strings.Replace(text, "fault", "fualt", 1)), `mine.ini:4: Faulty has no option "fualt"`)

		t.Setenv("GKE_LOG_FILE", target.Path(s.logFile()+"2"))
		require.NoError(t, run("log_file = elsewhere"))
		output, err := gke(t, "replay", library, s.logFile()+"2", "--all")
		require.NoError(t, err, output)
		assert.Contains(t, output, "line 2: move on 5x5 after 0 moves: pass")
	})
}

func TestBenchSignsTheSearch(t *testing.T) {
	bench := func(target toolchain.Target, args ...string) (table, signature string) {
		output, err := gke(t, append([]string{"bench", kittest.Engine(t, target, "refengine"), "--time", "20ms", "--threads", "1,2", "--nodes", "40"}, args...)...)
		require.NoError(t, err, output)
		table, signature, _ = strings.Cut(output, "signature ")
		return table, signature
	}
	table, signature := bench(toolchain.LinuxAMD64)
	assert.Regexp(t, `nodes/s.*\n +1 +[1-9]\d* .*\n +2 +[1-9]\d* `, table)
	assert.Regexp(t, `^[0-9a-f]{16}\n$`, signature)
	_, again := bench(toolchain.Windows386, "--no-pin")
	assert.Equal(t, signature, again)
	_, other := bench(toolchain.LinuxAMD64, "--nodes", "41")
	assert.NotEqual(t, signature, other)
}

func TestNoPinLeavesTheThreadsFree(t *testing.T) {
	s := newScene(t, toolchain.LinuxAMD64)
	output, err := gke(t, "bench", s.faulty(), "-o", "fault=report affinity", "--no-pin")
	require.Error(t, err)
	status, err := os.ReadFile("/proc/thread-self/status")
	require.NoError(t, err)
	assert.Contains(t, output, regexp.MustCompile(`Cpus_allowed_list:.*\n`).FindString(string(status)))
}
