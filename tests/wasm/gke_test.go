//go:build linux

// Package wasm tests the target wasm through gke, and the npm package in Node and Chromium.
package wasm

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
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

func moody(t testing.TB) string {
	t.Helper()
	kittest.Slow(t, "Node")
	return kittest.Library(t, toolchain.Wasm, "./tests/wasm/testdata/moody")
}

func try(t testing.TB, dir string, env []string, program string, args ...string) (string, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr, cmd.WaitDelay = dir, append(os.Environ(), env...), &syscall.SysProcAttr{Setpgid: true}, 10*time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func run(t testing.TB, dir string, program string, args ...string) string {
	t.Helper()
	output, err := try(t, dir, nil, program, args...)
	require.NoError(t, err, output)
	return output
}

func TestAProjectIsPackedAndPlays(t *testing.T) {
	kittest.Slow(t, "Node")
	gke, dir := kittest.GKE(t), t.TempDir()
	run(t, dir, gke, "build", filepath.Join(kittest.Root(), "examples/minimal"), "--target", "wasm", "--out", dir, "--version", "2.5")
	assert.Regexp(t, `(?s)Minimal 2\.5.*wasm`, run(t, dir, gke, "info", "wasm/minimal.wasm"))
	assert.Contains(t, run(t, dir, gke, "match", "wasm/minimal.wasm", "wasm/minimal.wasm", "--games", "2", "--size", "5", "--nodes", "1"), "2 games")

	// Packing runs the verifier. This template brings in the most of the kit.
	run(t, dir, gke, "new", "mine", "--template", "gtp")
	run(t, dir, gke, "package", "mine", "--target", "wasm", "--version", "1")
	run(t, dir, "tar", "xf", "mine/dist/release/mine-1-wasm.tar.gz")
	assert.Regexp(t, `^[A-J][1-9]\n$`, run(t, filepath.Join(dir, "mine-1-wasm"), "node", "--input-type=module", "-e",
		`import { open, Game } from "./gkekit/src/node.js"; console.log(await (await open("mine.wasm")).move(new Game({ size: 9 })))`))
}

func TestTheReferenceEnginePassesAndSearchesAsItDoesNatively(t *testing.T) {
	kittest.Slow(t, "Node")
	gke, wasm := kittest.GKE(t), kittest.Engine(t, toolchain.Wasm, "refengine")
	assert.Regexp(t, `PASS +1\d\d passed, 0 failed, 0 crashed`, run(t, "", gke, "verify", wasm))
	assert.Contains(t, run(t, "", gke, "verify", "--json", "--run", "same-reports", kittest.Engine(t, toolchain.Native(), "refengine"), wasm), "the same as")
}

func TestWhatCannotBeBuiltOrLoadedIsNamed(t *testing.T) {
	whole, err := os.ReadFile(moody(t))
	require.NoError(t, err)
	gke, dir := kittest.GKE(t), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "cut.wasm"), whole[:len(whole)/2], 0o666))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "other.wasm"), whole[:8], 0o666))
	for want, args := range map[string][]string{
		"wasm takes only an engine without cgo, and .*examples/cxx uses it": {"build", filepath.Join(kittest.Root(), "examples/cxx"), "--target", "wasm", "--out", dir},
		"cut short":        {"info", "cut.wasm"},
		"not a gke engine": {"info", "other.wasm"},
		"chatter":          {"verify", moody(t), "--run", "manners/quiet", "-o", "manner=print"},
		"out of reach":     {"verify", moody(t), "--run", "manners/quiet", "-o", "manner=crash"},
	} {
		output, err := try(t, dir, nil, gke, args...)
		assert.Error(t, err)
		assert.Regexp(t, want, output)
	}
	output, err := try(t, dir, []string{"PATH="}, gke, "info", moody(t))
	assert.Error(t, err)
	assert.Contains(t, output, "Node, which runs wasm code here, is not installed")
}

func TestAHostSurvivesACrashAndAHang(t *testing.T) {
	request := gkeabi.Request{Kind: gkeabi.KindMove, Position: goban.Position{Size: goban.Square(9)}, Limits: gkeabi.Limits{Time: 50 * time.Millisecond}}
	for manner, want := range map[string]string{
		"flag": "", "panic": "on purpose", "crash": "(?s)crashed.*out of reach", "deaf": `(?s)hung.*main\.spin`,
	} {
		engine, err := host.Spawn(moody(t), host.WithGrace(2*time.Second), host.WithOptions(map[string]string{"manner": manner}))
		require.NoError(t, err)
		if _, err := engine.Run(t.Context(), request, nil); want == "" {
			assert.NoError(t, err)
		} else {
			assert.Regexp(t, want, err)
		}
		assert.NoError(t, engine.Close())
	}
}
