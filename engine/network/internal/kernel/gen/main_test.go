package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheKernelsAreUpToDate(t *testing.T) {
	files, err := generate()
	require.NoError(t, err)
	require.Len(t, files, 8)
	for name, want := range files {
		got, err := os.ReadFile("../" + name)
		require.NoError(t, err)
		assert.True(t, string(want) == string(got), "%s is stale: run go generate", name)
	}
}
