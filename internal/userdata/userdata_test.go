//go:build linux

package userdata_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/userdata"
)

func TestAFolderThatWasOpenToOthersIsClosed(t *testing.T) {
	root := filepath.Join(t.TempDir(), "gkekit")
	t.Setenv("XDG_CONFIG_HOME", filepath.Dir(root))
	t.Setenv("GKE_GAMES", "")
	require.NoError(t, os.Mkdir(root, 0o755))
	dir, err := userdata.Dir("games")
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(root, "games"), dir)
	info, err := os.Stat(root)
	require.NoError(t, err)
	assert.EqualValues(t, 0o700, info.Mode().Perm())
}
