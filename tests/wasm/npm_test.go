//go:build linux

package wasm

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/packages"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// install returns a project that has this folder's scripts and the packed package,
// and the variables that the scripts read.
func install(t testing.TB) (dir string, env []string) {
	t.Helper()
	kittest.Slow(t, "a browser")
	kittest.Network(t, networks.B10)
	chromium, err := exec.LookPath("chromium")
	require.NoError(t, err)
	packed, err := packages.Kit{Root: kittest.Root()}.NPM(t.Context())
	require.NoError(t, err)
	dir = filepath.Join(t.TempDir(), "mon été")
	require.NoError(t, os.CopyFS(dir, os.DirFS(".")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, packed.Name), packed.Data, 0o666))
	quietly := []string{"--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier"}
	run(t, dir, "npm", append([]string{"ci"}, quietly...)...)
	run(t, dir, "npm", append([]string{"install", "./" + packed.Name}, quietly...)...)
	return dir, []string{"CHROMIUM=" + chromium, "KIT=" + kittest.Root()}
}

func TestThePackage(t *testing.T) {
	dir, env := install(t)
	env = append(env, "MOODY="+moody(t), "REFENGINE="+kittest.Engine(t, toolchain.Wasm, "refengine"))
	for _, name := range []string{"referee", "node", "browser"} {
		t.Run(name, func(t *testing.T) {
			output, err := try(t, dir, env, "node", name+".test.js")
			require.NoError(t, err, output)
			require.Regexp(t, `pass [1-9]`, output)
			t.Log(output)
		})
	}
}
