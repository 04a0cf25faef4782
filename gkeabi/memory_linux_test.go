package gkeabi_test

import (
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
)

func TestAllocateRefusesWhatMakeWouldDieOf(t *testing.T) {
	numbers, err := gkeabi.Allocate[float32](1000)
	require.NoError(t, err)
	assert.Len(t, numbers, 1000)
	assert.Positive(t, gkeabi.MemoryLeft())

	for _, n := range []int{1 << 42, math.MaxInt} {
		_, err = gkeabi.Allocate[runtime.MemStats](n)
		require.ErrorIs(t, err, gkeabi.ErrNoMemory)
		assert.Regexp(t, `^out of memory: the engine needs \d+ MiB more, and this process has room for \d+$`, err.Error())
	}
}
