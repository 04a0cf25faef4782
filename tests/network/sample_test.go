// Package network_test holds engine/network against recorded answers of KataGo.
// tests/peers/katago records them.
package network_test

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/internal/rawnn"
)

func TestItIsTheSameNetwork(t *testing.T) {
	file, err := os.Open(rawnn.SamplePath())
	require.NoError(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	require.NoError(t, err)
	var sample map[string][]rawnn.Case
	require.NoError(t, json.NewDecoder(unzipped).Decode(&sample))
	require.Len(t, sample, 12)
	for name, cases := range sample {
		t.Run(name, func(t *testing.T) { rawnn.Check(t, rawnn.Model(t, name), cases) })
	}
}

// The kernels for 386 are other code, so their tests run as a Windows program.
func TestOn32BitWindows(t *testing.T) {
	for _, pkg := range []string{"./engine/network/internal/kernel", "./engine/network"} {
		program := filepath.Join(t.TempDir(), "test.exe")
		build := exec.CommandContext(t.Context(), "go", "test", "-c", "-trimpath", "-o", program, pkg)
		build.Dir, build.Env = kittest.Root(), append(os.Environ(), "GOOS=windows", "GOARCH=386", "CGO_ENABLED=0")
		built, err := build.CombinedOutput()
		require.NoError(t, err, "%s", built)
		output, err := kittest.Run(t, toolchain.Windows386, program)
		require.NoError(t, err, output)
		require.Contains(t, output, "PASS")
	}
}
