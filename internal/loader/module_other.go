//go:build !linux

package loader

import "syscall"

func nodeAttributes() *syscall.SysProcAttr { return nil }
