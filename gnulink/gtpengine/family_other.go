//go:build !linux && !windows && !wasm

package gtpengine

import "syscall"

// Here a child learns of this process's end only from its input.
func familyAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
