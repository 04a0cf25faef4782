package gofs

import (
	"net"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/internal/peer"
)

func TestWhoMayTakeAName(t *testing.T) {
	const other = peer.User("3999999")
	unknown, _ := net.Pipe()
	for _, s := range []Server{{}, {AllowRemote: true}} {
		assert.NoError(t, s.names(peer.Self(), nil)("alice"))
		assert.NoError(t, s.names("0", nil)("alice"))
		assert.NoError(t, s.names(other, nil)(other.Name()))
		assert.ErrorContains(t, s.names(other, nil)("alice"), "you are 3999999")
		assert.Equal(t, s.AllowRemote, s.names(peer.Of(unknown))("alice") == nil)
	}
}
