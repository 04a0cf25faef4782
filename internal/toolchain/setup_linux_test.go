package toolchain_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// machine returns a folder for PATH, with programs that only print their calls.
func machine(t *testing.T, programs ...string) string {
	t.Helper()
	dir := t.TempDir()
	scripts := map[string]string{"id": "echo 0", "dpkg-query": "exit 1", "grep": "exit 1", "env": `shift; "$@"`, "go": ""}
	for _, name := range programs {
		scripts[name] = "echo ran " + name + ` "$@"`
	}
	for name, script := range scripts {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	}
	return dir
}

func setUp(t *testing.T, programs ...string) string {
	t.Helper()
	cmd := exec.Command("/bin/sh", "../../toolchain/setup.sh")
	cmd.Env = []string{"PATH=" + machine(t, programs...)}
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func TestSetUpKeepsAnyWineAndRemovesNothing(t *testing.T) {
	assert.Regexp(t, `ran apt-get .*install --no-remove .*wine32:i386`, setUp(t, "apt-get", "dpkg"))

	output := setUp(t, "apt-get", "dpkg", "wine")
	assert.Regexp(t, `ran apt-get .*install --no-remove .*gcc-mingw-w64-i686`, output)
	assert.NotContains(t, output, "wine")
	assert.NotContains(t, output, "ran dpkg")
}

func TestOtherSystemsGetTheirOwnCommand(t *testing.T) {
	assert.Contains(t, setUp(t, "dnf", "gcc"), "sudo dnf install mingw32-gcc mingw64-gcc wine patch\n")
	assert.Contains(t, setUp(t, "pacman", "patch"), "sudo pacman -S --needed gcc mingw-w64-gcc wine\n")
	assert.Empty(t, setUp(t, "dnf", "gcc", "i686-w64-mingw32-gcc", "x86_64-w64-mingw32-gcc", "wine", "patch"))

	for manager, command := range map[string]string{"dnf": "dnf install mingw32-gcc", "pacman": "pacman -S --needed mingw-w64-gcc"} {
		t.Setenv("PATH", machine(t, manager))
		_, err := toolchain.Windows386.CheckCC()
		assert.ErrorContains(t, err, command)
	}
}
