//go:build !windows

package child

import "os"

// Exit is os.Exit.
func Exit(status int) { os.Exit(status) }
