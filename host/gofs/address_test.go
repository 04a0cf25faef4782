package gofs

import (
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseAddress(t *testing.T) {
	for text, local := range map[string]bool{
		"unix:rooms": true, `unix:C:\rooms`: true, "tcp:127.0.0.1:564": true, "tcp:127.9.9.9:0": true,
		"tcp:[::1]:564": true, "tcp:LocalHost:564": true,
		"tcp::564": false, "tcp:0.0.0.0:564": false, "tcp:[::]:564": false, "tcp:192.0.2.1:564": false,
		"tcp:localhost.example:564": false, "tcp:127.0.0.1.example:564": false,
	} {
		address, err := ParseAddress(text)
		require.NoError(t, err, text)
		assert.Equal(t, local, address.IsLocal(), text)
	}
	for _, text := range []string{"", "unix:", "rooms", "localhost:564", "tcp:localhost", "tcp:localhost:", "tcp:localhost:65536", "udp:localhost:564"} {
		_, err := ParseAddress(text)
		assert.ErrorContains(t, err, "is not an address", text)
	}
}

func TestSocketFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s")
	address, err := ParseAddress("unix:" + path)
	require.NoError(t, err)
	first, err := address.Listen()
	require.NoError(t, err)
	_, err = address.Listen()
	assert.ErrorContains(t, err, "already listening")

	first.(*net.UnixListener).SetUnlinkOnClose(false) // as if it were killed
	require.NoError(t, first.Close())
	second, err := address.Listen()
	require.NoError(t, err)
	require.NoError(t, second.Close())
	assert.NoFileExists(t, path)

	require.NoError(t, os.WriteFile(path, []byte("precious"), 0o600))
	_, err = address.Listen()
	assert.ErrorContains(t, err, "is not a socket")
	assert.FileExists(t, path)
}
