package textfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, content string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.ini")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return Read(path, 1<<10)
}

func TestRead(t *testing.T) {
	for _, content := range []string{"a\né", "\ufeffa\r\né", "a\ré", "\xff\xfea\x00\n\x00\xe9\x00", "\xfe\xff\x00a\x00\n\x00\xe9"} {
		text, err := read(t, content)
		require.NoError(t, err)
		assert.Equal(t, "a\né", text)
	}
	_, err := read(t, "# caf\xe9\n ; caf\xe9\na")
	assert.NoError(t, err, "nobody reads a comment")
}

func TestBytesThatAreNoText(t *testing.T) {
	for content, want := range map[string]string{
		"a\r\n\xe9":                 "a.ini:2: this is not UTF-8",
		"\ufeff\xe9":                "a.ini:1: this is not UTF-8",
		"a\x00b\x00":                "a.ini:1: this is not UTF-8",
		string(make([]byte, 1<<11)): "larger than 1 KiB",
	} {
		_, err := read(t, content)
		assert.ErrorContains(t, err, want)
	}
}
