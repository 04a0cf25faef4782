package cpus

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClaimsNeverOverlap(t *testing.T) {
	namespace = fmt.Sprint("gkekit-test-", os.Getpid()) // other tests' jobs hold real claims
	first, releaseFirst := Claim(1)
	rest, releaseRest := Claim(1000)
	defer releaseRest()
	assert.Len(t, first, 1)
	assert.Len(t, rest, runtime.NumCPU()-1)
	assert.NotContains(t, rest, first[0])

	none, _ := Claim(1)
	assert.Empty(t, none)
	releaseFirst()
	again, release := Claim(1)
	defer release()
	assert.Equal(t, first, again)
}

func TestRunOnPinsAndUnpins(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	require.NotEmpty(t, allowed())
	for _, cpu := range allowed() {
		RunOn(cpu, func() {
			set := threadSet()
			assert.Equal(t, 1, set.Count())
			assert.True(t, set.IsSet(cpu))
		})
		assert.Equal(t, processSet, threadSet())
	}
}
