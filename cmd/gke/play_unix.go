//go:build !windows

package main

import (
	"os/exec"
	"syscall"
)

// detach keeps the Ctrl-C that ends gke from ending a browser that it started.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
