package kittest

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// Conda installs packages of conda-forge into the kit's cache, once, and
// returns their prefix. The spec is as for micromamba: "python=3.10 pip".
func Conda(t testing.TB, spec string) string {
	t.Helper()
	name := regexp.MustCompile(`[^\w.]+`).ReplaceAllString(spec, "-")
	dir, err := toolchain.Cached(context.Background(), filepath.Join("conda", name), func(dir string) error {
		args := []string{"create", "--yes", "--quiet", "--prefix", filepath.Join(dir, "env"), "--override-channels", "--channel", "conda-forge"}
		output, err := exec.Command("micromamba", append(args, strings.Fields(spec)...)...).CombinedOutput()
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
