package loader

import "syscall"

// A module that is stuck in a loop would not notice the end of its input.
func nodeAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
