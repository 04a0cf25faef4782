// Package network_test holds engine/network against recorded answers of KataGo.
// tests/peers/katago records them.
package network_test

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

// testOn builds the tests of a package for a target, and runs those that match.
func testOn(t *testing.T, target toolchain.Target, pkg, match string) {
	t.Helper()
	program := filepath.Join(t.TempDir(), target.Program("test"))
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-o", program, pkg)
	build.Dir, build.Env = kittest.Root(), append(os.Environ(), "GOOS="+target.OS, "GOARCH="+target.Arch, "CGO_ENABLED=0")
	built, err := build.CombinedOutput()
	require.NoError(t, err, "%s", built)
	output, err := kittest.Run(t, target, program, "-test.v", "-test.run", match)
	require.NoError(t, err, output)
	require.Contains(t, output, "--- PASS")
}

func TestOn32BitWindows(t *testing.T) {
	kittest.NeedsWine(t)
	testOn(t, toolchain.Windows386, "./engine/network/internal/kernel", ".")
	testOn(t, toolchain.Windows386, "./engine/network", ".")
}

// A seed gives one search on all targets only if each gives the very same answers.
func TestTheBitsAreTheSameOnX86(t *testing.T) {
	models := []string{rawnn.Model(t, "b6"), rawnn.Model(t, "v15"), rawnn.Model(t, "v17")}
	digest := func(target toolchain.Target) string {
		var paths []string
		for _, model := range models {
			paths = append(paths, target.Path(model))
		}
		output, err := kittest.Run(t, target, kittest.Program(t, target, "./tests/network/testdata/digest"), paths...)
		require.NoError(t, err, output)
		require.Len(t, strings.Fields(output), len(models))
		return output
	}
	require.Equal(t, digest(toolchain.LinuxAMD64), digest(toolchain.Windows386))
}

func TestOnArm(t *testing.T) {
	kittest.Slow(t, "qemu-user")
	arm := toolchain.LinuxARM64
	if _, err := toolchain.Command(t.Context(), arm, "any"); err != nil {
		kittest.SkipOutsideCI(t, "%v", err)
	}
	rawnn.Model(t, "b6") // an emulated program should not have to fetch them
	rawnn.Model(t, "b10")
	testOn(t, arm, "./engine/network/internal/kernel", ".")
	testOn(t, arm, "./tests/network", "TestItIsTheSameNetwork")
}

func TestInWebAssembly(t *testing.T) {
	kittest.Slow(t, "Node")
	rawnn.Model(t, "b6") // a module cannot fetch them
	rawnn.Model(t, "b10")
	testOn(t, toolchain.Wasm, "./engine/network/internal/kernel", ".")
	testOn(t, toolchain.Wasm, "./tests/network", "TestItIsTheSameNetwork")
}
