package kittest

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/toolchain"
)

// Conda installs a package of conda-forge into the kit's cache, once, and
// returns its prefix. The spec is as for micromamba: "dotnet-sdk=10".
func Conda(t testing.TB, spec string) string {
	t.Helper()
	name := regexp.MustCompile(`[^\w.]+`).ReplaceAllString(spec, "-")
	dir, err := toolchain.Cached(context.Background(), filepath.Join("conda", name), func(dir string) error {
		output, err := exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", filepath.Join(dir, "env"),
			"--override-channels", "--channel", "conda-forge", spec).CombinedOutput()
		if err != nil {
			return fmt.Errorf("this test needs %s, which micromamba must install: %w\n%s", spec, err, output)
		}
		return nil
	})
	require.NoError(t, err)
	return filepath.Join(dir, "env")
}

// KataGo returns the path of KataGo's build for the CPU.
func KataGo(t testing.TB) string {
	t.Helper()
	return filepath.Join(Conda(t, "katago=1.16.4=cpu*"), "bin", "katago")
}
