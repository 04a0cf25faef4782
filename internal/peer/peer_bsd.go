//go:build darwin || freebsd

package peer

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func credentials(socket uintptr) (User, error) {
	c, err := unix.GetsockoptXucred(int(socket), unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return "", err
	}
	return User(fmt.Sprint(c.Uid)), nil
}
