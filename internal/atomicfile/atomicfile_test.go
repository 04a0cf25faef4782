package atomicfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/atomicfile"
)

func TestWriteReplacesTheFileAndKeepsItsModeAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("file", []byte("old"), 0o600))
	require.NoError(t, os.Symlink("file", "link"))
	require.NoError(t, os.Link("file", "reader"))
	require.NoError(t, atomicfile.Write("link", []byte("new")))

	for name, want := range map[string]string{"file": "new", "link": "new", "reader": "old"} {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, want, string(data), name)
	}
	info, err := os.Stat("file")
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())
	left, _ := filepath.Glob(".*.tmp")
	assert.Empty(t, left)
}

func TestErrorsNameTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.EqualError(t, atomicfile.Write("no/file", nil), "cannot write no/file: no such file or directory")
}
