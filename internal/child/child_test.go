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
