package play

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps Ctrl-C, and the closing of the console, from a child.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}
