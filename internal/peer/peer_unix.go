//go:build !windows

package peer

import (
	"os"
	"strconv"
)

// Self returns the user of this process.
func Self() User { return User(strconv.Itoa(os.Geteuid())) }
