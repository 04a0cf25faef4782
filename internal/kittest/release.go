package kittest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// The releases, whose users must keep working.
const (
	FirstRelease = "792ae0b"
	LastRelease  = "f619276"
)

// Release returns a folder with the source of a release, and its build in dist.
// A clone without that history skips the test, outside the project's CI.
func Release(t testing.TB, released string) string {
	t.Helper()
	Slow(t, "the build of a release")
	if exec.Command("git", "-C", Root(), "cat-file", "-e", released).Run() != nil {
		SkipOutsideCI(t, "this test builds commit %s, which the git history lacks", released)
	}
	_, err := toolchain.Windows386.CheckWine(t.Context()) // today's set-up of the prefix, which both share
	require.NoError(t, err)
	keepWine()
	dir, err := toolchain.Cached(context.Background(), filepath.Join("releases", released), func(dir string) error {
		cmd := exec.Command("sh", "-ec", `git -C "$0" archive "$1" | tar x; go run ./build`, Root(), released)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GKE_RUNNERS=", "PATH="+lenientCompilers(t)+":"+os.Getenv("PATH"))
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building release %s: %w\n%s", released, err, output)
		}
		return nil
	})
	require.NoError(t, err)
	return dir
}

// lenientCompilers returns a folder of compilers that take the first release's GNU Go,
// in which GCC 14 refuses a function without a type.
func lenientCompilers(t testing.TB) string {
	dir := t.TempDir()
	for _, target := range []toolchain.Target{toolchain.Windows386, toolchain.WindowsAMD64} {
		compiler, err := exec.LookPath(target.CC())
		require.NoError(t, err)
		script := fmt.Sprintf("#!/bin/sh\nexec %q -Wno-error=implicit-int \"$@\"\n", compiler)
		require.NoError(t, os.WriteFile(filepath.Join(dir, target.CC()), []byte(script), 0o700))
	}
	return dir
}
