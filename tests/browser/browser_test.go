//go:build linux

// Package browser tests gke play in Chromium. The tests themselves are in *.test.js.
package browser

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
	"github.com/gkekit/gkekit/toolchain/networks"
)

func TestTheBoardInChromium(t *testing.T) {
	kittest.Slow(t, "a browser")
	chromium, err := exec.LookPath("chromium")
	require.NoError(t, err)
	env := append(os.Environ(), "CHROMIUM="+chromium, "GKE="+kittest.GKE(t),
		"DLL="+kittest.Engine(t, toolchain.Windows386, "refengine"),
		"ENGINE="+kittest.Engine(t, toolchain.Native(), "refengine"),
		"NEURAL="+kittest.Engine(t, toolchain.Native(), "neural"), "NETWORK="+kittest.Network(t, networks.B6),
		"FRAGILE="+kittest.Library(t, toolchain.Native(), "./tests/gtp/fragile"))
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(".")))

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	run := func(program string, args ...string) string {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr, cmd.WaitDelay = dir, env, &syscall.SysProcAttr{Setpgid: true}, 10*time.Second
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	run("npm", "ci", "--omit=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier")
	for _, file := range []string{"play.test.js", "work.test.js"} {
		output := run("node", filepath.Join(dir, file))
		require.Regexp(t, `pass [1-9]`, output)
		t.Log(output)
	}
}
