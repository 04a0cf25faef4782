package child

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Exit is os.Exit, without a fault of 32-bit Wine. That ends each other thread with
// SIGQUIT, whose handler loads %gs from where a thread that is just starting has yet
// to save it. One exit in a hundred would then be a segmentation fault. So the signal
// is ignored, and the threads end with the process.
func Exit(status int) {
	if version := windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_host_version"); version.Find() == nil {
		var system *byte
		if _, _, _ = version.Call(uintptr(unsafe.Pointer(&system)), 0); windows.BytePtrToString(system) == "Linux" {
			ignoreLinuxSIGQUIT()
			_ = windows.TerminateProcess(windows.CurrentProcess(), uint32(status)) // os.Exit is next
		}
	}
	os.Exit(status)
}

func ignoreLinuxSIGQUIT()
