//go:build !linux && !windows

package child

import (
	"os/exec"
	"syscall"
)

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func await(cmd *exec.Cmd) {
	_ = cmd.Wait() // Exit tells the outcome
}
