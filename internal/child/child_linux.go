package child

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// attributes gives the child a process group of its own, so that Ctrl-C reaches
// only the host, which can then ask for the best answer so far.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// await waits for the child, and ends whatever it started. That is done before
// the child is reaped, while its id cannot yet be anyone else's.
func await(cmd *exec.Cmd) {
	var err error = unix.EINTR
	for errors.Is(err, unix.EINTR) {
		err = unix.Waitid(unix.P_PID, cmd.Process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil)
	}
	if err == nil {
		_ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL)
	}
	_ = cmd.Wait() // Exit tells the outcome
}

// Stdio is for the runner. It takes the pipes to the parent for itself, and
// leaves the engine an empty standard input, and standard error for output.
func Stdio() (in, out *os.File, err error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	defer null.Close()
	inFD, err1 := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, 3)
	outFD, err2 := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	if err := errors.Join(err1, err2, unix.Dup2(int(null.Fd()), 0), unix.Dup2(2, 1)); err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(inFD), "from the host"), os.NewFile(uintptr(outFD), "to the host"), nil
}
