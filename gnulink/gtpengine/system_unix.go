//go:build !windows

package gtpengine

import (
	"os/exec"
	"syscall"
)

func start(command commandLine) (*process, error) { return startNative(command) }

// isForeign is false, since only Wine can run another system's programs.
func isForeign(string) bool { return false }

// startFamily starts a child that dies with this process. The function that it
// returns kills the child and its descendants.
func startFamily(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = familyAttributes()
	return func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails if all are gone
		_ = cmd.Process.Kill()                              // in case it left its group
	}, cmd.Start()
}
