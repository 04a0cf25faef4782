// Package chost tests what a library written in Go does to a host written in C.
package chost

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/internal/ours"
)

// A hazard is one of testdata/hazards*.c.
type hazard struct {
	name string
	on   string // part of the names of the targets that have it
	// uncured is what the plain cgo library comes to: hangs, dies, a complaint of
	// the host's, or "" on a target where it does no harm.
	uncured map[string]string
	// control is set where the cure is the host's and not the shim's. It names the
	// same hazard without that cure, and uncured is what the probe comes to.
	control string
	// chore says that only the probe can be put to it, and not any engine.
	chore bool
}

const (
	hangs  = "hangs"
	dies   = "dies"
	breaks = "breaks" // in one way or another
	// A call into Go after Windows has ended its threads hangs or dies, by what they were doing.
	neverReturns = "never returns"
)

type outcomes = map[string]string

var hazards = []hazard{
	{name: "traps", uncured: outcomes{"": dies}},
	{name: "stdcall", on: "386", uncured: outcomes{"": "8 bytes were left on the stack"}},
	{name: "poll", chore: true, uncured: outcomes{"": hangs}},
	{name: "busy", chore: true, uncured: outcomes{"": hangs}},
	{name: "stack", uncured: outcomes{"": dies}},
	{name: "two-runtimes", on: "linux"},
	{name: "tls-reserved", on: "windows", control: "tls-taken", uncured: outcomes{"": breaks}},
	{name: "load-in-dllmain", on: "windows", control: "call-in-dllmain", uncured: outcomes{"": hangs}},
	{name: "error-mode", on: "windows", uncured: outcomes{"": "the error mode became 0x8003"}},
	{name: "sigsegv-before", on: "linux"},
	{name: "sigsegv-chained", on: "linux", control: "sigsegv-after", uncured: outcomes{"": "took a fault of Go's"}},
	{name: "sigurg", on: "linux", uncured: outcomes{"": "swallowed SIGURG"}},
	{name: "signal-stack", on: "linux", uncured: outcomes{"": dies}},
	{name: "signal-in-go", on: "linux", chore: true},
	{name: "signal-late", on: "linux", chore: true},
	{name: "signal-two-runtimes", on: "linux", chore: true},
	{name: "fork", on: "linux", uncured: outcomes{"": hangs}},
	{name: "goexit", chore: true, uncured: outcomes{"": dies}},
	{name: "file-limit", on: "linux", uncured: outcomes{"": "the limit on files became"}},
	{name: "unload", uncured: outcomes{"windows": "the library was unloaded"}},
	{name: "exit", uncured: outcomes{"windows": neverReturns}},
	{name: "filter", on: "windows", uncured: outcomes{"386": "took the unhandled-exception filter"}},
}

// A host is the hazards program for one target.
type host struct {
	target             toolchain.Target
	program, companion string
	copy               string // of the library, if it needs files beside it
}

func newHost(t *testing.T, target toolchain.Target) host {
	t.Helper()
	h := host{target: target}
	h.program = kittest.CompileC(t, target, target.Program("hazards"), "testdata/hazards.c", "testdata/hazards_"+target.OS+".c")
	if target.OS == "windows" {
		h.companion = kittest.CompileC(t, target, "companion.dll", "-shared", "testdata/companion.c")
	}
	return h
}

// run returns what the host printed, and how it ended: "", hangs or dies. A host
// that has announced a call hangs if it is still there after timeout.
func (h host) run(t *testing.T, engine ours.Engine, timeout time.Duration, names ...string) (output, end string) {
	t.Helper()
	cmd, err := toolchain.Command(t.Context(), h.target, h.program, append([]string{h.target.Path(engine.Path)}, names...)...)
	require.NoError(t, err)
	if h.copy == "" {
		h.copy = ours.Copy(t, engine.Path)
	}
	cmd.Env = append(cmd.Environ(), "COPY="+h.target.Path(h.copy), "COMPANION="+h.target.Path(h.companion))
	if engine.Value != "" {
		cmd.Env = append(cmd.Env, "OPTION="+engine.Option, "VALUE="+engine.Value)
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	require.NoError(t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	require.NoError(t, cmd.Start())
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()

	printed := func() string {
		data, err := os.ReadFile(log.Name())
		require.NoError(t, err)
		return strings.ReplaceAll(string(data), "\r", "")
	}
	deadline := time.Now().Add(longTimeout)
	for time.Now().Before(deadline) {
		select {
		case err := <-exited:
			if err != nil {
				end = dies
			}
			return printed(), end
		case <-time.After(50 * time.Millisecond):
			if sooner := time.Now().Add(timeout); sooner.Before(deadline) && strings.HasSuffix(printed(), "calling\n") {
				deadline = sooner
			}
		}
	}
	_ = cmd.Process.Kill()
	assert.Error(t, <-exited)
	return printed(), hangs
}

// longTimeout is for what should end, however busy the machine is.
const longTimeout = 2 * time.Minute

// survive puts a library to several hazards in one process.
func (h host) survive(t *testing.T, engine ours.Engine, names ...string) {
	t.Helper()
	output, end := h.run(t, engine, longTimeout, names...)
	require.Empty(t, end, output)
	for _, name := range names {
		assert.Contains(t, output, "ok "+name+"\n")
	}
	if slices.Contains(names, "exit") {
		assert.Contains(t, output, "returned at exit")
	}
}

func (h host) succumb(t *testing.T, engine ours.Engine, name, want string) {
	t.Helper()
	output, end := h.run(t, engine, time.Second, name)
	switch want {
	case hangs:
		assert.Equal(t, hangs, end, output)
		assert.True(t, strings.HasSuffix(output, "calling\n"), output)
	case neverReturns:
		assert.NotEmpty(t, end, output)
		assert.True(t, strings.HasSuffix(output, "calling\n"), output)
	case dies: // which under Wine may be in silence, and with status 0
		assert.NotEqual(t, hangs, end, output)
		assert.Contains(t, output, "loaded\n")
		assert.NotContains(t, output, "ok "+name)
		assert.NotContains(t, output, "FAIL")
	case breaks:
		assert.Contains(t, output, "calling\n")
		assert.NotContains(t, output, "ok "+name)
	default:
		assert.Contains(t, output, want)
	}
}

func library(t *testing.T, target toolchain.Target, name string) ours.Engine {
	t.Helper()
	return ours.Engine{Path: kittest.Library(t, target, "./tests/chost/testdata/"+name)}
}

// Each hazard spares the probe, and harms the same Go code without the shim.
func TestHazards(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		h, probe, plain := newHost(t, target), library(t, target, "probe"), library(t, target, "plain")
		h.survive(t, plain, "chores")
		for _, hazard := range hazards {
			if !strings.Contains(target.String(), hazard.on) {
				continue
			}
			t.Run(hazard.name, func(t *testing.T) {
				h.survive(t, probe, hazard.name)
				victim, name := plain, hazard.name
				if hazard.control != "" {
					victim, name = probe, hazard.control
				}
				for on, want := range hazard.uncured {
					if strings.Contains(target.String(), on) {
						h.succumb(t, victim, name, want)
					}
				}
			})
		}
	})
}

func TestHazardsWithOurEngines(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		h := newHost(t, target)
		ours.EachEngine(t, target, h.surviveAll)
	})
}

// surviveAll puts an engine to every hazard that needs no chore.
func (h host) surviveAll(t *testing.T, engine ours.Engine) {
	t.Helper()
	var names []string
	for _, hazard := range hazards {
		if strings.Contains(h.target.String(), hazard.on) && !hazard.chore && hazard.name != "filter" {
			names = append(names, hazard.name)
		}
	}
	h.survive(t, engine, names...)
	if h.target.OS == "windows" {
		h.survive(t, engine, "filter") // ends the process
	}
}

// The shim has code of its own for Arm's signals and floating point.
func TestHazardsOnArm(t *testing.T) {
	kittest.Slow(t, "qemu-user")
	h, probe := newHost(t, toolchain.LinuxARM64), library(t, toolchain.LinuxARM64, "probe")
	for _, hazard := range hazards {
		if hazard.name == "traps" || strings.HasPrefix(hazard.name, "sig") {
			t.Run(hazard.name, func(t *testing.T) { h.survive(t, probe, hazard.name) })
		}
	}
}

func TestChildOfAPinnedThread(t *testing.T) {
	if runtime.NumCPU() < 2 {
		t.Skip("with one CPU, pinning changes nothing")
	}
	target := toolchain.LinuxAMD64
	h := newHost(t, target)
	cpusOfChild := func(engine ours.Engine) string {
		dir := t.TempDir()
		script := "#!/bin/sh\nnproc >" + dir + "/cpus\nexec " + kittest.GNUGo(t) + " --mode gtp --level 1\n"
		engine.Option, engine.Value = "command", filepath.Join(dir, "engine")
		require.NoError(t, os.WriteFile(engine.Value, []byte(script), 0o700))
		h.survive(t, engine, "pinned")
		count, err := os.ReadFile(filepath.Join(dir, "cpus"))
		require.NoError(t, err)
		return strings.TrimSpace(string(count))
	}
	assert.Equal(t, strconv.Itoa(runtime.NumCPU()), cpusOfChild(ours.Engine{Path: kittest.Engine(t, target, "gtplink")}))
	assert.Equal(t, "1", cpusOfChild(library(t, target, "plain")))
}

// A host in Go has taken every low TLS slot, and loads two engines.
func TestLoaderKeepsTLSSlots(t *testing.T) {
	for _, target := range []toolchain.Target{toolchain.Windows386, toolchain.WindowsAMD64} {
		t.Run(target.String(), func(t *testing.T) {
			probe := library(t, target, "probe").Path
			output, err := kittest.Run(t, target, kittest.Program(t, target, "./tests/chost/testdata/gohost"),
				target.Path(probe), target.Path(ours.Copy(t, probe)))
			require.NoError(t, err, output)
			assert.Equal(t, "inner: success\nouter: pass\n", output)
		})
	}
}
