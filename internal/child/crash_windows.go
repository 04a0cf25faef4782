//go:build 386 || amd64

package child

import (
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// filterAddress is that of an unhandled-exception filter in assembly, since the
// thread that it runs on may be in no state to enter Go. It fills in crash, sets
// the event, and gives reportCrashes a moment before the process ends.
var filterAddress uintptr

var crash crashReport

type crashReport struct {
	signalAndWait uintptr
	event, self   windows.Handle
	code          uint32
	address       uintptr
}

// reportCrashes ends this process at once on an exception that nobody handles. On
// a fiber or a thread of the engine's own, Wine would wait for a debugger.
func reportCrashes() error {
	event, err := windows.CreateEvent(nil, 0, 0, nil)
	if err != nil {
		return err
	}
	kernel32 := windows.NewLazySystemDLL("kernel32.dll")
	crash = crashReport{signalAndWait: kernel32.NewProc("SignalObjectAndWait").Addr(), event: event, self: windows.CurrentProcess()}
	_, _, _ = kernel32.NewProc("SetUnhandledExceptionFilter").Call(filterAddress)
	go func() {
		if _, err := windows.WaitForSingleObject(event, windows.INFINITE); err == nil {
			fmt.Fprintf(os.Stderr, "Exception %#x at %#x%s\n", crash.code, crash.address, exceptionNames[crash.code])
			_ = windows.TerminateProcess(crash.self, 2)
		}
	}()
	return nil
}

var exceptionNames = map[uint32]string{
	0xc0000005: ": access violation", 0xc00000fd: ": stack overflow",
	0xc000001d: ": illegal instruction", 0xc0000094: ": division by zero",
}
