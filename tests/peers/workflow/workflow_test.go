//go:build peers

// Package workflow_test checks the GitHub Actions workflow of a new project.
package workflow_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
)

func TestWorkflowLintsAndRuns(t *testing.T) {
	dir, bin := t.TempDir(), t.TempDir()
	run := func(command string) {
		cmd := exec.CommandContext(t.Context(), "/bin/sh", "-ec", command)
		cmd.Dir, cmd.WaitDelay = dir, time.Second
		cmd.Env = append(cmd.Environ(), "GOBIN="+bin, "PATH="+bin+":"+os.Getenv("PATH"))
		output, _ := cmd.CombinedOutput()
		require.True(t, cmd.ProcessState.Success(), "%s\n%s", command, output)
	}
	run(kittest.GKE(t) + " new mine; mv mine checkout")
	dir = filepath.Join(dir, "checkout")
	const workflow = ".github/workflows/build.yml"
	run(filepath.Join(kittest.Conda(t, "actionlint=1.7"), "bin", "actionlint") + " " + workflow)

	text, err := os.ReadFile(filepath.Join(dir, workflow))
	require.NoError(t, err)
	for _, step := range regexp.MustCompile(`(?m)^ +run: (.*)`).FindAllStringSubmatch(string(text), -1) {
		command := step[1]
		if regexp.MustCompile(`^gke (verify|package)`).MatchString(command) {
			command += " --run '^(file|library|sense)/'" // other tests run all checks on this engine
		}
		run(command)
	}
	assert.FileExists(t, filepath.Join(dir, "dist/release/mine-0.1.0-windows-386.zip"))
}
