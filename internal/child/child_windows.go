package child

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// attributes gives the child no window, and keeps Ctrl-C for the host, which can
// then ask for the best answer so far.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

func await(cmd *exec.Cmd) {
	_ = cmd.Wait() // Exit tells the outcome
}

// inherited keeps the original files from being closed as garbage.
var inherited []*os.File

// Stdio is for the runner. It takes the pipes to the parent for itself, and
// leaves the engine an empty standard input, and standard error for output.
func Stdio() (in, out *os.File, err error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	in, err1 := private(windows.Stdin, "from the host")
	out, err2 := private(windows.Stdout, "to the host")
	if err := errors.Join(err1, err2, reportCrashes()); err != nil {
		return nil, nil, err
	}
	// A C runtime that is loaded already has taken note of the old handles.
	for _, name := range []string{"msvcrt.dll", "ucrtbase.dll"} {
		var module windows.Handle
		if windows.GetModuleHandleEx(0, windows.StringToUTF16Ptr(name), &module) != nil {
			continue
		}
		if dup2, err := windows.GetProcAddress(module, "_dup2"); err == nil {
			_, _, _ = syscall.SyscallN(dup2, 2, 0) // reading it fails at once
			_, _, _ = syscall.SyscallN(dup2, 2, 1)
		}
	}
	inherited = append(inherited, os.Stdin, os.Stdout)
	os.Stdin, os.Stdout = null, os.Stderr
	return in, out, errors.Join(
		windows.SetStdHandle(windows.STD_INPUT_HANDLE, windows.Handle(null.Fd())),
		windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Stderr))
}

// private returns a copy of a handle, and lets no child inherit either. It also
// keeps the original open: each C runtime thinks that it owns that handle, and
// a second close would hit whatever had got its number in the meantime.
func private(handle windows.Handle, name string) (*os.File, error) {
	var duplicate windows.Handle
	self := windows.CurrentProcess()
	if err := windows.DuplicateHandle(self, handle, self, &duplicate, 0, false, windows.DUPLICATE_SAME_ACCESS); err != nil {
		return nil, err
	}
	const protectFromClose = 2
	if err := windows.SetHandleInformation(handle, windows.HANDLE_FLAG_INHERIT|protectFromClose, protectFromClose); err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(duplicate), name), nil
}
