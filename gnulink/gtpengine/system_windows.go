package gtpengine

import (
	"fmt"
	"os/exec"
	"syscall"
	"unsafe"
)

// Package syscall lacks these, and an author's engine builds without other modules.
var (
	kernel32                 = syscall.NewLazyDLL("kernel32.dll")
	getSystemDirectory       = kernel32.NewProc("GetSystemDirectoryW")
	createJobObject          = kernel32.NewProc("CreateJobObjectW")
	setInformationJobObject  = kernel32.NewProc("SetInformationJobObject")
	assignProcessToJobObject = kernel32.NewProc("AssignProcessToJobObject")
)

const (
	createNoWindow           = 0x08000000
	extendedLimitInformation = 9
	killOnJobClose           = 0x2000
)

// jobLimits is JOBOBJECT_EXTENDED_LIMIT_INFORMATION: 112 bytes, or 144 with 64 bits.
type jobLimits struct {
	_     [2]int64
	flags uint32
	_     [60 + 8*unsafe.Sizeof(uintptr(0))]byte
}

func start(command commandLine) (*process, error) {
	if isForeign(command.path) {
		return startForeign(command)
	}
	return startNative(command)
}

// startFamily starts a child that has no console window and dies with this
// process. The function that it returns kills the child and its descendants.
func startFamily(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true, CreationFlags: createNoWindow}
	if isBatchFile(cmd.Path) {
		if cmd.SysProcAttr.CmdLine, err = batchLine(cmd.Args); err != nil {
			return nil, err
		}
		system := new([syscall.MAX_PATH]uint16)
		if n, _, err := getSystemDirectory.Call(uintptr(unsafe.Pointer(system)), syscall.MAX_PATH); n == 0 {
			return nil, fmt.Errorf("GetSystemDirectory: %w", err)
		}
		cmd.Path = syscall.UTF16ToString(system[:]) + `\cmd.exe`
	}
	job, _, err := createJobObject.Call(0, 0)
	if job == 0 {
		return nil, fmt.Errorf("CreateJobObject: %w", err)
	}
	limits := &jobLimits{flags: killOnJobClose}
	done, _, err := setInformationJobObject.Call(job, extendedLimitInformation, uintptr(unsafe.Pointer(limits)), unsafe.Sizeof(*limits))
	if done != 0 {
		err = cmd.Start()
	}
	if err != nil {
		_ = syscall.CloseHandle(syscall.Handle(job))
		return nil, err
	}
	// This fails for a child that has exited already, which the first command shows.
	_ = cmd.Process.WithHandle(func(child uintptr) { _, _, _ = assignProcessToJobObject.Call(job, child) })
	return func() {
		_ = syscall.CloseHandle(syscall.Handle(job))
		_ = cmd.Process.Kill()
	}, nil
}
