// Package shim_test checks what the shim does on the way from C into Go.
package shim_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestGosThreadsDoNotInheritALentThreadsCPU(t *testing.T) {
	if runtime.NumCPU() < 2 {
		t.Skip("with one CPU, pinning changes nothing")
	}
	target := toolchain.LinuxAMD64
	host := kittest.CompileC(t, target, "host", "testdata/host.c")
	library := kittest.Library(t, target, "./tests/shim/testdata/spreader")
	for range 5 { // which thread starts the next is a matter of chance
		output, err := kittest.Run(t, target, host, library)
		require.NoError(t, err, output)
		require.Equal(t, "0 pinned\n", output)
	}
}
