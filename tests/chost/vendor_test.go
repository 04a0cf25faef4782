package chost

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
)

// go mod vendor keeps only folders that Go code imports, whatever C code includes.
func TestVendoringKeepsTheHeader(t *testing.T) {
	const kit = "github.com/gkekit/gkekit"
	headerAfterVendoring := func(pkg string) string {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), fmt.Appendf(nil, "package main\nimport _ %q\n", kit+pkg), 0o600))
		for _, args := range [][]string{
			{"mod", "init", "author"},
			{"mod", "edit", "-require", kit + "@v0.0.0", "-replace", kit + "=" + kittest.Root()},
			{"mod", "vendor"},
		} {
			cmd := exec.CommandContext(t.Context(), "go", args...)
			cmd.Dir = dir
			output, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", output)
		}
		return filepath.Join(dir, "vendor", kit, "include", "gke.h")
	}
	assert.FileExists(t, headerAfterVendoring("/gkeabi/shim"))
	assert.NoFileExists(t, headerAfterVendoring("/gkeabi"))
}
