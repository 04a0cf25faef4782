package instance_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/instance"
)

func TestAnOptionFileMayHaveCommentsOnAnyLine(t *testing.T) {
	for value, want := range map[string]string{"a.bin ; new": "a.bin", `"a #2.bin"  # new`: "a #2.bin", "a#2;b.bin": "a#2;b.bin"} {
		dir := t.TempDir()
		text := "#level = 2\n[options] ; mine\nlevel = 7\t# checked\nweights = " + value
		require.NoError(t, os.WriteFile(filepath.Join(dir, "mine.ini"), []byte(text), 0o600))
		d, err := instance.Configure(descriptor(passes), filepath.Join(dir, "mine.dll"))
		require.NoError(t, err)
		assert.Equal(t, "7", d.Options[0].Default)
		assert.Equal(t, filepath.Join(dir, want), d.Options[1].Default)
	}
}
