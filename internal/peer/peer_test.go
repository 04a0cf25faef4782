package peer_test

import (
	"io"
	"net"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/peer"
)

func connect(t *testing.T, network, address string) (client, server net.Conn) {
	listener, err := net.Listen(network, address)
	if err != nil && address != "127.0.0.1:0" {
		t.Skip("this system cannot listen there:", err)
	}
	require.NoError(t, err)
	defer listener.Close()
	client, err = net.Dial(network, listener.Addr().String())
	require.NoError(t, err)
	server, err = listener.Accept()
	require.NoError(t, err)
	t.Cleanup(func() { client.Close(); server.Close() })
	return client, server
}

func TestALocalPeerIsKnown(t *testing.T) {
	for address, network := range map[string]string{"127.0.0.1:0": "tcp", "[::1]:0": "tcp", filepath.Join(t.TempDir(), "s"): "unix"} {
		t.Run(filepath.Base(address), func(t *testing.T) {
			_, server := connect(t, network, address)
			user, err := peer.Of(server)
			if network == "tcp" && !peer.KnowsTCP {
				assert.Error(t, err)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, peer.Self(), user)
		})
	}
}

// Its requests may still be waiting, and Linux would name root as its owner.
func TestAPeerThatHasHungUpIsNobody(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux is known to show the change at once")
	}
	client, server := connect(t, "tcp", "127.0.0.1:0")
	require.NoError(t, client.Close())
	_, err := io.ReadAll(server)
	require.NoError(t, err)
	_, err = peer.Of(server)
	assert.ErrorContains(t, err, "no program on this machine")
}
