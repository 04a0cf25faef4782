// Package peer learns which user of this machine is at the other end of a connection.
package peer

import (
	"errors"
	"net"
	"net/netip"
	"os/user"
	"strings"
)

var errElsewhere = errors.New("no program on this machine holds its other end")

// A User is a user id, or on Windows a SID.
type User string

// Of returns who holds the other end of a connection, as the system knows it.
func Of(conn net.Conn) (User, error) {
	if socket, ok := conn.(*net.UnixConn); ok {
		return ofSocketFile(socket)
	}
	near, isTCP := conn.LocalAddr().(*net.TCPAddr)
	far, _ := conn.RemoteAddr().(*net.TCPAddr)
	if !isTCP || far == nil {
		return "", errors.New("it is neither TCP nor a socket file")
	}
	return ofTCP(plain(far), plain(near))
}

func plain(a *net.TCPAddr) netip.AddrPort {
	return netip.AddrPortFrom(a.AddrPort().Addr().Unmap().WithZone(""), a.AddrPort().Port())
}

func ofSocketFile(conn *net.UnixConn) (u User, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return "", err
	}
	closed := raw.Control(func(socket uintptr) { u, err = credentials(socket) })
	return u, errors.Join(closed, err)
}

// IsSelfOrRoot reports whether the user could do whatever this process can.
func (u User) IsSelfOrRoot() bool { return u == "0" || u == Self() }

// Name returns the login name, or the id of a user who has none. It leaves out
// the domain that Windows puts first.
func (u User) Name() string {
	account, err := user.LookupId(string(u))
	if err != nil {
		return string(u)
	}
	return account.Username[strings.LastIndex(account.Username, `\`)+1:]
}
