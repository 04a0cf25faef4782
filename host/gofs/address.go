package gofs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// An Address is where a server listens.
type Address struct{ network, address string }

// ParseAddress reads "unix:PATH" or "tcp:HOST:PORT".
func ParseAddress(text string) (Address, error) {
	network, rest, _ := strings.Cut(text, ":")
	if network == "unix" && rest != "" {
		return Address{network, rest}, nil
	}
	host, port, err := net.SplitHostPort(rest)
	if network != "tcp" || err != nil {
		return Address{}, fmt.Errorf("%q is not an address: want unix:PATH or tcp:HOST:PORT", text)
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return Address{}, fmt.Errorf("%q is not an address: the port must be a number up to 65535", text)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1" // whatever a resolver would make of it
	}
	return Address{network, net.JoinHostPort(host, port)}, nil
}

// String returns the address as ParseAddress reads it.
func (a Address) String() string { return a.network + ":" + a.address }

// IsLocal reports whether only this machine can reach the address: it is a
// Unix socket or loopback. No name but localhost counts as loopback.
func (a Address) IsLocal() bool {
	ip, err := netip.ParseAddrPort(a.address)
	return a.network == "unix" || err == nil && ip.Addr().IsLoopback()
}

// Dial connects to the address.
func (a Address) Dial(ctx context.Context) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, a.network, a.address)
}

// Listen listens at the address, local or not. It replaces a socket file that
// a dead server left behind, and no other file.
func (a Address) Listen() (net.Listener, error) {
	if a.network == "unix" {
		if err := removeStaleSocket(a.address); err != nil {
			return nil, err
		}
	}
	return net.Listen(a.network, a.address)
}

func removeStaleSocket(path string) error {
	const refusedOnWindows = syscall.Errno(10061) // WSAECONNREFUSED

	info, err := os.Lstat(path)
	if err != nil {
		return nil // listening will succeed, or say why not
	}
	if info.Mode()&fs.ModeSocket == 0 {
		return fmt.Errorf("%s exists and is not a socket", path)
	}
	conn, err := net.Dial("unix", path)
	switch {
	case err == nil:
		conn.Close()
		return fmt.Errorf("a server is already listening on %s", path)
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, refusedOnWindows):
		return os.Remove(path)
	}
	return err
}
