// Package quickstart_test follows the manual as a user with no checkout would.
package quickstart_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// A user has a folder with an awkward name, and gke on the PATH.
type user struct {
	t   *testing.T
	dir string
	env []string
}

func newUser(t *testing.T, gkeDir string) *user {
	t.Helper()
	kittest.NeedsWine(t)
	dir := filepath.Join(t.TempDir(), "mes moteurs d'été")
	require.NoError(t, os.Mkdir(dir, 0o777))
	return &user{t, dir, append(os.Environ(), "PATH="+gkeDir+":"+os.Getenv("PATH"))}
}

// developer is a user with the gke of this checkout.
func developer(t *testing.T) *user {
	t.Helper()
	return newUser(t, filepath.Dir(kittest.GKE(t)))
}

// withoutRunners gives u a cache that has only the Wine prefix, which is slow to
// make, and returns the folder into which runners would be built.
func (u *user) withoutRunners() string {
	u.t.Helper()
	prefix, err := toolchain.Windows386.CheckWine(u.t.Context())
	require.NoError(u.t, err)
	cache := u.t.TempDir()
	require.NoError(u.t, os.Symlink(prefix, filepath.Join(cache, "wine")))
	u.env = append(u.env, "GKE_CACHE="+cache, "GKE_RUNNERS=")
	return filepath.Join(cache, "runners")
}

// try runs a shell script, and returns its output and exit status.
func (u *user) try(script string) (string, int) {
	u.t.Helper()
	cmd := exec.CommandContext(u.t.Context(), "/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env, cmd.WaitDelay = u.dir, u.env, time.Second
	output, _ := cmd.CombinedOutput()
	return string(output), cmd.ProcessState.ExitCode()
}

func (u *user) run(script string) string {
	u.t.Helper()
	output, status := u.try(script)
	require.Zero(u.t, status, "%s\n%s", script, output)
	return output
}

// fails runs a script that must end with the given status.
func (u *user) fails(want int, script string) string {
	u.t.Helper()
	output, status := u.try(script)
	require.Equal(u.t, want, status, "%s\n%s", script, output)
	return output
}

func (u *user) write(name, text string) {
	u.t.Helper()
	path := filepath.Join(u.dir, name)
	require.NoError(u.t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(u.t, os.WriteFile(path, []byte(text), 0o666))
}

func (u *user) read(name string) string {
	u.t.Helper()
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	require.NoError(u.t, err)
	return string(data)
}

// page returns a page of the manual.
func page(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(kittest.Root(), "docs", name))
	require.NoError(t, err)
	return string(text)
}
