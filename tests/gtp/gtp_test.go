// Package gtp tests the command gke gtp as a controller meets it.
package gtp

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// serve returns the replies to some commands. Standard error must stay quiet,
// since Lizzie reads it as protocol.
func serve(t *testing.T, commands string, args ...string) []string {
	cmd := exec.CommandContext(t.Context(), kittest.GKE(t), append([]string{"gtp"}, args...)...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(commands), &stderr
	output, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	assert.Empty(t, stderr.String())
	return strings.Split(strings.TrimSuffix(string(output), "\n\n"), "\n\n")
}

func TestADeadEngineCostsOneCommand(t *testing.T) {
	for _, target := range []toolchain.Target{toolchain.LinuxAMD64, toolchain.Windows386} {
		t.Run(target.String(), func(t *testing.T) {
			library, err := os.ReadFile(kittest.Library(t, target, "./tests/gtp/fragile"))
			require.NoError(t, err)
			path := filepath.Join(t.TempDir(), target.Library("my fragile engine"))
			require.NoError(t, os.WriteFile(path, library, 0o600))

			replies := serve(t, "boardsize 9\ngenmove b\n7 genmove w\nplay w e5\ngenmove b\nname\nversion\n",
				path, "-o", "row=1", "--name", "Leela Zero", "--version", "0.17")
			require.Len(t, replies, 7)
			assert.Regexp(t, `(?s)^\?7 .*crashed.*my last\nwords`, replies[2])
			assert.Equal(t, []string{"= ", "= A8"}, replies[:2])
			assert.Equal(t, []string{"= ", "= C8", "= Leela Zero", "= 0.17"}, replies[3:], "the game and the option are intact")
		})
	}
}

// Each side of the protocol converts, so a sign that only one got wrong would show.
func TestAnalysisSurvivesTheRoundTrip(t *testing.T) {
	inner := `gtp:"` + kittest.GKE(t) + `" gtp "` + kittest.Engine(t, toolchain.LinuxAMD64, "refengine") + `" --threads 1`
	replies := serve(t, "boardsize 9\nfixed_handicap 9\ngke-ownership\nplay w pass\ngke-ownership\n", inner, "--nodes", "500")
	require.Len(t, replies, 5)
	for _, reply := range []string{replies[2], replies[4]} {
		assert.Regexp(t, `(?s) E5 (0\.[3-9]|1\.0).*TEXT B\+`, reply)
	}
}

func TestAMissingEngineIsAnErrorAtTheStart(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), kittest.GKE(t), "gtp", "gtp:no-such-engine")
	output, _ := cmd.CombinedOutput()
	assert.Equal(t, 1, cmd.ProcessState.ExitCode())
	assert.Contains(t, string(output), `cannot find the GTP program "no-such-engine"`)
}
