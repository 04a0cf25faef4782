package cpus

import (
	"fmt"
	"math/bits"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32               = windows.NewLazySystemDLL("kernel32.dll")
	getProcessAffinityMask = kernel32.NewProc("GetProcessAffinityMask")
	setThreadAffinityMask  = kernel32.NewProc("SetThreadAffinityMask")
)

func allowed() (cpus []int) {
	var process, system uintptr // an empty mask pins nothing
	_, _, _ = getProcessAffinityMask.Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&process)), uintptr(unsafe.Pointer(&system)))
	for cpu := range bits.UintSize {
		if process&(1<<cpu) != 0 {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// claim holds the name of an event, which ends with the process.
func claim(cpu int) (release func(), ok bool) {
	event, err := windows.CreateEvent(nil, 0, 0, windows.StringToUTF16Ptr(fmt.Sprintf(`Local\%s-%d`, namespace, cpu)))
	release = func() { _ = windows.CloseHandle(event) }
	if err != nil && event != 0 { // it exists already
		release()
	}
	return release, err == nil
}

func pin(cpu int) (unpin func() bool) {
	set := func(mask uintptr) uintptr {
		before, _, _ := setThreadAffinityMask.Call(uintptr(windows.CurrentThread()), mask)
		return before
	}
	before := set(1 << cpu)
	return func() bool { return before == 0 || set(before) != 0 }
}
