package faults

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// analyze starts gke as a shell would, in a process group of its own. The
// function that it returns signals that group until gke has gone.
func (s scene) analyze(engine string, options ...string) (end func(syscall.Signal)) {
	gke, record := kittest.GKE(s.t), filepath.Join(s.dir, "game.sgf")
	require.NoError(s.t, os.WriteFile(record, []byte("(;SZ[9];B[ee])"), 0o600))
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*timeout)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, gke, "analyze", engine, record, "--time", "1h")
	for _, option := range options {
		cmd.Args = append(cmd.Args, "-o", option)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(s.t, cmd.Start())

	return func(signal syscall.Signal) {
		exited := make(chan struct{})
		go func() {
			_ = cmd.Wait() // any status will do
			close(exited)
		}()
		for {
			_ = syscall.Kill(-cmd.Process.Pid, signal)
			select {
			case <-exited:
				require.NoError(s.t, ctx.Err(), "gke did not end")
				return
			case <-time.After(300 * time.Millisecond):
			}
		}
	}
}

func TestSignalLeavesNoProcess(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		for _, c := range []struct {
			fault  string
			signal syscall.Signal
		}{{"ponder", syscall.SIGINT}, {"hang", syscall.SIGINT}, {"hang", syscall.SIGKILL}} {
			t.Run(c.fault+" "+c.signal.String(), func(t *testing.T) {
				s := newScene(t, target)
				end := s.analyze(s.faulty(), "fault="+c.fault, "thinking="+target.Path(s.thinking()))
				s.awaitThinking()
				s.awaitProcesses(2) // gke and its runner
				end(c.signal)
			})
		}
	})
}

// The GTP program behind gtplink reads nothing, so closing its input does not end it.
func TestSignalEndsTheGTPProgram(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
			t.Run(signal.String(), func(t *testing.T) {
				s := newScene(t, target)
				sleep, err := exec.LookPath("sleep")
				require.NoError(t, err)
				program := filepath.Join(s.dir, "program")
				script := "#!/bin/sh\n: >" + s.thinking() + "\nexec " + s.link(sleep) + " 600\n"
				require.NoError(t, os.WriteFile(program, []byte(script), 0o700))

				end := s.analyze(s.link(kittest.Engine(t, target, "gtplink")), "command="+program)
				s.awaitThinking()
				end(signal)
			})
		}
	})
}
