package child_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func TestNoCRuntimeClosesAnInheritedHandle(t *testing.T) {
	program := kittest.Program(t, toolchain.WindowsAMD64, "./internal/child/testdata/handles")
	output, err := kittest.Run(t, toolchain.WindowsAMD64, program)
	require.NoError(t, err, output)
	assert.Equal(t, "flags 2\n", output)
}

// Through os.Exit, about one run in a hundred is a segmentation fault.
func TestA32BitProgramExitsWithItsStatus(t *testing.T) {
	program := kittest.Program(t, toolchain.Windows386, "./internal/child/testdata/exits")
	for range 200 {
		output, err := kittest.Run(t, toolchain.Windows386, program)
		require.EqualError(t, err, "exit status 3", output)
	}
}
