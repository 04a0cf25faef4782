// Package sabaki tests gke gtp with a client that others wrote.
package sabaki

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestSabakiPlaysAndAnalyzesWithThe32BitDLL(t *testing.T) {
	gke, dll := kittest.GKE(t), kittest.Engine(t, toolchain.Windows386, "refengine")
	dir := t.TempDir()
	for _, name := range []string{"package.json", "package-lock.json", "play.js"} {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	run := func(program string, args ...string) string {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	run("npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier")
	output := run("node", "play.js", gke, "gtp", dll, "--nodes", "300", "--threads", "1", "--seed", "1", "--ponder", "-o", "resign=0")
	require.Regexp(t, `played \d+ moves`, output)
}
