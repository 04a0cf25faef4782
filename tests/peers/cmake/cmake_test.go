//go:build peers

// Package cmake_test wraps an engine that CMake builds.
package cmake_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// The project runs a generator of its own, and has a shared library.
func TestWrapACMakeProject(t *testing.T) {
	kittest.NeedsWine(t)
	source, out := t.TempDir(), t.TempDir()
	testdata := filepath.Join(kittest.Root(), "tests/chost/testdata")
	require.NoError(t, os.CopyFS(source, os.DirFS(filepath.Join(testdata, "chatter"))))
	require.NoError(t, os.CopyFS(filepath.Join(source, "board"), os.DirFS(filepath.Join(testdata, "quirk/board"))))
	require.NoError(t, os.Remove(filepath.Join(source, "Makefile")))

	cmd := exec.CommandContext(t.Context(), kittest.GKE(t), "wrap", source, "--name", "chatter", "--out", out,
		"--target", "linux-amd64,windows-amd64", "--run", "^file/|starts|sense/legal-moves")
	cmd.Env = append(cmd.Environ(), "PATH="+os.Getenv("PATH")+":"+filepath.Join(kittest.Conda(t, "cmake"), "bin"))
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	for _, target := range []toolchain.Target{toolchain.LinuxAMD64, toolchain.WindowsAMD64} {
		library, err := toolchain.Inspect(filepath.Join(out, target.String(), target.Library("chatter")))
		require.NoError(t, err)
		assert.Empty(t, library.ForeignImports())
	}
}
