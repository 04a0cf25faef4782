package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// runLine runs gke in this process.
func runLine(t *testing.T, args ...string) (output string, status int) {
	t.Helper()
	var out strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&out)
	status = execute(t.Context(), root)
	return out.String(), status
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	for _, cmd := range newRootCommand().Commands() {
		output, status := runLine(t, cmd.Name(), "--help")
		assert.Zero(t, status)
		assert.Regexp(t, `(?s)Examples:\n.*gke `+cmd.Name(), output)
	}
}

func TestExitStatusTellsUsageFromFailure(t *testing.T) {
	for line, want := range map[string]int{
		"nonsense": exitUsage, "info": exitUsage, "info x --nonsense": exitUsage, "info x -o level": exitUsage,
		"build --target amiga": exitUsage, "build a b": exitUsage, "build --version a'b": exitUsage,
		"info absent.dll": exitFailure, "build absent": exitFailure,
	} {
		output, status := runLine(t, strings.Fields(line)...)
		assert.Equal(t, want, status, line)
		assert.True(t, strings.HasPrefix(output, "gke: "), output)
		assert.NotContains(t, output, "\x1b")
	}
}

func TestShellCompletion(t *testing.T) {
	output, _ := runLine(t, "__complete", "build", "--target", "")
	assert.Contains(t, output, "windows-386\n")
	output, _ = runLine(t, "__complete", "info", "")
	assert.Contains(t, output, "dll\nso\n")
	output, status := runLine(t, "completion", "bash")
	assert.Zero(t, status)
	assert.Contains(t, output, "__start_gke")
}
