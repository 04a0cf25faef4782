package chost

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// limits runs a trial of testdata/limits.c, and returns its last line.
func limits(t *testing.T, target toolchain.Target, args ...string) string {
	t.Helper()
	program := kittest.CompileC(t, target, target.Program("limits"), "testdata/limits.c")
	output, err := kittest.Run(t, target, program, append([]string{target.Path(kittest.Engine(t, target, "refengine"))}, args...)...)
	require.NoError(t, err, output)
	output = strings.TrimSpace(output)
	return output[strings.LastIndexByte(output, '\n')+1:]
}

func figure(t *testing.T, target toolchain.Target, args ...string) int {
	t.Helper()
	n, err := strconv.Atoi(limits(t, target, args...))
	require.NoError(t, err)
	t.Log(args, n)
	return n
}

func TestOfferedThreadsLeaveFewBehind(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		assert.LessOrEqual(t, figure(t, target, "threads"), 28+2*runtime.NumCPU())
	})
}

func TestTreesStopGrowingInACrowdedHost(t *testing.T) {
	assert.GreaterOrEqual(t, figure(t, toolchain.Windows386, "fill", "140"), 10, "MiB that are left to the host")
	assert.GreaterOrEqual(t, figure(t, toolchain.LinuxAMD64, "fill", "150"), 0, "under ulimit -v the host lives")
}

func TestAnIdleLibraryLeavesTheHostItsAddresses(t *testing.T) {
	assert.Greater(t, figure(t, toolchain.Windows386, "footprint"), 1750)
}

func TestNoRoomForGoIsAnError(t *testing.T) {
	assert.Contains(t, limits(t, toolchain.Windows386, "no-room", "36"), "out of memory")
	assert.Contains(t, limits(t, toolchain.LinuxAMD64, "no-room", "300"), "out of memory")
}

func TestClosingGivesMemoryBack(t *testing.T) {
	kittest.EachTarget(t, func(t *testing.T, target toolchain.Target) {
		assert.GreaterOrEqual(t, figure(t, target, "give-back"), 30, "MiB")
	})
}

// Wine poses as another Windows for programs of a given name.
func TestOldWindowsFailsTheLoad(t *testing.T) {
	for _, target := range []toolchain.Target{toolchain.Windows386, toolchain.WindowsAMD64} {
		for _, version := range []string{"win7", "win81"} {
			name := "limits-" + version + ".exe"
			set := kittest.CompileC(t, target, "pose.exe", "testdata/pose.c")
			output, err := kittest.Run(t, target, set, name, version)
			require.NoError(t, err, output)

			output, err = kittest.Run(t, target, kittest.CompileC(t, target, name, "testdata/limits.c"),
				target.Path(kittest.Engine(t, target, "refengine")), "load")
			require.Error(t, err)
			assert.Contains(t, output, "FAIL: cannot load")
		}
	}
}
