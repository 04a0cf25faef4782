package native

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

//go:uintptrescapes
func callC(function uintptr, args ...uintptr) uintptr {
	result, _, _ := syscall.SyscallN(function, args...)
	return result
}

// eachCRuntime visits the shared C runtimes that are loaded.
func eachCRuntime(visit func(call func(name string, args ...uintptr) uintptr)) {
	for _, dll := range []string{"msvcrt.dll", "ucrtbase.dll"} {
		var module windows.Handle
		if windows.GetModuleHandleEx(0, windows.StringToUTF16Ptr(dll), &module) != nil {
			continue
		}
		visit(func(name string, args ...uintptr) uintptr {
			function, err := windows.GetProcAddress(module, name)
			if err != nil {
				return ^uintptr(0)
			}
			return callC(function, args...)
		})
	}
}

func setStdout(file *os.File) error {
	// A C runtime that is loaded already has taken note of the old handle.
	eachCRuntime(func(call func(string, ...uintptr) uintptr) {
		if fd := call("_open_osfhandle", file.Fd(), 0); int32(fd) >= 0 {
			call("_dup2", fd, 1)
		}
	})
	return windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Handle(file.Fd()))
}

// flushC empties the C runtimes' output buffers.
func flushC() {
	eachCRuntime(func(call func(string, ...uintptr) uintptr) { call("fflush", 0) })
}

var (
	kernel32             = windows.NewLazySystemDLL("kernel32.dll")
	getProcessMemoryInfo = kernel32.NewProc("K32GetProcessMemoryInfo")
	getHandleInformation = kernel32.NewProc("GetHandleInformation")
)

func memoryInUse() (uint64, error) {
	var counters struct { // PROCESS_MEMORY_COUNTERS
		_             [2]uint32
		_             [6]uintptr
		pagefileUsage uintptr
		_             uintptr
	}
	ok, _, err := getProcessMemoryInfo.Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	if ok == 0 {
		return 0, err
	}
	return uint64(counters.pagefileUsage), nil
}

// handlesInUse tries each value, as Wine's GetProcessHandleCount always says 0.
// Handles are small multiples of four, and the lowest free ones are used first.
func handlesInUse() (count int, err error) {
	for handle, gap := uintptr(4), 0; gap < 256; handle, gap = handle+4, gap+1 {
		var flags uint32
		if ok, _, _ := getHandleInformation.Call(handle, uintptr(unsafe.Pointer(&flags))); ok != 0 {
			count, gap = count+1, 0
		}
	}
	return count, nil
}

func threadCount() (count int) {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return 0
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err := windows.Thread32First(snapshot, &entry); err == nil; err = windows.Thread32Next(snapshot, &entry) {
		if entry.OwnerProcessID == windows.GetCurrentProcessId() {
			count++
		}
	}
	return count
}
