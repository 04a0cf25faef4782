//go:build !linux && !windows

package peer

import (
	"errors"
	"net/netip"
)

// KnowsTCP says that Of can tell who is at the other end of local TCP.
const KnowsTCP = false

func ofTCP(_, _ netip.AddrPort) (User, error) {
	return "", errors.New("this system tells that only for a socket file")
}
