package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestListenAddress(t *testing.T) {
	for _, text := range []string{defaultRoomsAddress(), "unix:rooms.sock", "tcp:localhost:0"} {
		_, err := listenAddress(text, false)
		assert.NoError(t, err, text)
	}
	for _, text := range []string{"tcp::5640", "tcp:0.0.0.0:5640", "tcp:192.0.2.1:5640", "tcp:rooms.example:5640"} {
		_, err := listenAddress(text, false)
		assert.ErrorAs(t, err, new(usageError), text)
		assert.ErrorContains(t, err, "--allow-remote", text)
		_, err = listenAddress(text, true)
		assert.NoError(t, err, text)
	}
}
