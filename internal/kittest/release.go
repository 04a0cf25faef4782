package kittest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/toolchain"
)

// released is the commit whose users must keep working.
const released = "792ae0b0d9e974d317da0d3711fec50e91b1be92"

// Release returns a folder with the source of the last release, and its build
// in dist. A checkout without that history skips the test, outside CI.
func Release(t testing.TB) string {
	t.Helper()
	if exec.Command("git", "-C", Root(), "cat-file", "-e", released).Run() != nil {
		SkipOutsideCI(t, "this test builds commit %.7s, which the git history lacks", released)
	}
	_, err := toolchain.Windows386.CheckWine(t.Context()) // today's set-up of the prefix, which both share
	require.NoError(t, err)
	dir, err := toolchain.Cached(context.Background(), filepath.Join("releases", released[:7]), func(dir string) error {
		cmd := exec.Command("sh", "-ec", `git -C "$0" archive "$1" | tar x; go run ./build`, Root(), released)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GKE_RUNNERS=")
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building release %.7s: %w\n%s", released, err, output)
		}
		return nil
	})
	require.NoError(t, err)
	return dir
}
