package faults

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestSpawnWaitsForASlowClose(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		s := newScene(t, target)
		engine := s.spawn("slow close")
		_, err := engine.Run(t.Context(), move, nil)
		require.NoError(t, err)
		require.NoError(t, engine.Close())
		assert.FileExists(t, s.thinking()+".closed")
	})
}

func TestAnEngineMayHandleAnExceptionAndResume(t *testing.T) {
	for _, target := range []toolchain.Target{toolchain.Windows386, toolchain.WindowsAMD64} {
		_, err := newScene(t, target).spawn("resume").Run(t.Context(), move, nil)
		assert.NoError(t, err, target)
	}
}

func TestTheRunnerHasAsManyAddressesAsAnyHost(t *testing.T) {
	_, err := newScene(t, toolchain.Windows386).spawn("take 1800 MiB").Run(t.Context(), move, nil)
	assert.NoError(t, err)
}

// The test runs itself as the host, which the engine suspends for longer than the
// job's limit and grace together.
func TestASuspendedHostDoesNotBlameItsEngine(t *testing.T) {
	if library := os.Getenv("SUSPENDED_HOST"); library != "" {
		engine, err := host.Spawn(library, host.WithGrace(2*time.Second))
		require.NoError(t, err)
		defer engine.Close()
		require.NoError(t, engine.SetOption("fault", "suspend the host"))
		request := move
		request.Limits = gkeabi.Limits{Time: time.Second}
		result, err := engine.Run(t.Context(), request, nil)
		require.NoError(t, err)
		assert.Greater(t, result.Elapsed, 3*time.Second)
		return
	}
	s := newScene(t, toolchain.LinuxAMD64)
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "SUSPENDED_HOST="+s.faulty())
	output, err := cmd.CombinedOutput()
	assert.NoError(t, err, "%s", output)
}

// Here the GTP program itself suspends the host, for longer than its timeout.
func TestASuspendedHostDoesNotBlameItsGTPProgram(t *testing.T) {
	const program = `while read -r line; do
		case $line in
		*list_commands*) printf '= genmove\n\n' ;;
		*komi*) kill -STOP $PPID; sleep 4.2; kill -CONT $PPID; sleep 0.1; printf '=\n\n' ;;
		*genmove*) printf '= pass\n\n' ;;
		*) printf '= 2\n\n' ;;
		esac
	done`
	if script := os.Getenv("SUSPENDING_PROGRAM"); script != "" {
		engine, err := host.New(gtpengine.Descriptor())
		require.NoError(t, err)
		defer engine.Close()
		require.NoError(t, errors.Join(engine.SetOption("command", `sh "`+script+`"`), engine.SetOption("timeout", "4")))
		result, err := engine.Run(t.Context(), move, nil)
		require.NoError(t, err)
		assert.Greater(t, result.Elapsed, 4*time.Second)
		return
	}
	t.Parallel()
	script := filepath.Join(t.TempDir(), "program.sh")
	require.NoError(t, os.WriteFile(script, []byte(program), 0o600))
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "SUSPENDING_PROGRAM="+script)
	output, err := cmd.CombinedOutput()
	assert.NoError(t, err, "%s", output)
}

func TestHostsOutlastAWineServerThatIsLeaving(t *testing.T) {
	s, bin := newScene(t, toolchain.Windows386), t.TempDir()
	library := s.faulty()
	wine, err := exec.LookPath("wine")
	require.NoError(t, err)
	script := `#!/bin/sh
		[ ! -e "$0.failed" ] || exec "` + wine + `" "$@"
		touch "$0.failed"; echo "wine client error:0: recvmsg: Connection reset by peer" >&2; exit 1`
	require.NoError(t, os.WriteFile(filepath.Join(bin, "wine"), []byte(script), 0o700))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	engine, err := host.Spawn(library)
	require.NoError(t, err)
	assert.NoError(t, engine.Close())
	require.NoError(t, os.Remove(filepath.Join(bin, "wine.failed")))

	var outcomes []verify.Outcome
	require.NoError(t, (&verify.Verifier{Run: regexp.MustCompile("^library/starts$")}).Library(t.Context(), library, func(r verify.Result) {
		outcomes = append(outcomes, r.Outcome)
	}))
	assert.Equal(t, []verify.Outcome{verify.Pass}, outcomes)
	assert.FileExists(t, filepath.Join(bin, "wine.failed"))
}

func TestVerifierStopsWhenTheStartCrashes(t *testing.T) {
	t.Setenv("FAULTY_AT_START", "1")
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		var bad []verify.Result
		require.NoError(t, new(verify.Verifier).Library(t.Context(), newScene(t, target).faulty(), func(r verify.Result) {
			if r.Outcome.Bad() {
				bad = append(bad, r)
			}
		}))
		require.Len(t, bad, 1)
		assert.Equal(t, "library/starts", bad[0].Check)
		assert.Contains(t, bad[0].Advice, "start-up")
	})
}
