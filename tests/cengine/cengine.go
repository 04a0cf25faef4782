// Package cengine builds the engine in src: a small one in C, written from
// gke.h alone, whose switchable defects prove the verifier.
package cengine

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// DefectVariable names the environment variable that switches a defect on.
const DefectVariable = "CENGINE_DEFECT"

// Sources returns the engine's C files.
func Sources(t testing.TB) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(kittest.Root(), "tests", "cengine", "src", "*.c"))
	require.NoError(t, err)
	return files
}

// Build compiles the engine with any further arguments, and returns its path.
func Build(t testing.TB, target toolchain.Target, args ...string) string {
	t.Helper()
	flags := map[toolchain.Target][]string{
		toolchain.LinuxAMD64: {"-fPIC", "-fvisibility=hidden", "-pthread"},
		toolchain.Windows386: {"-Wl,--kill-at", "-static-libgcc", "-msse2", "-mfpmath=sse"}, // SSE rounds as on the other targets
	}[target]
	return kittest.CompileC(t, target, target.Library("cengine"), slices.Concat([]string{"-shared"}, flags, Sources(t), args)...)
}
