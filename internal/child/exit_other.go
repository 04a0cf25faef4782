//go:build !(windows && 386)

package child

import "os"

// Exit is os.Exit.
func Exit(status int) { os.Exit(status) }
