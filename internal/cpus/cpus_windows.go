package cpus

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32                = windows.NewLazySystemDLL("kernel32.dll")
	getProcessAffinityMask  = kernel32.NewProc("GetProcessAffinityMask")
	getProcessorInformation = kernel32.NewProc("GetLogicalProcessorInformationEx")
	getThreadGroupAffinity  = kernel32.NewProc("GetThreadGroupAffinity")
	setThreadGroupAffinity  = kernel32.NewProc("SetThreadGroupAffinity")
)

// groupAffinity is GROUP_AFFINITY.
type groupAffinity struct {
	mask  uintptr
	group uint16
	_     [3]uint16
}

var processors = sync.OnceValue(func() []processor {
	const relationProcessorCore = 0
	records := make([]byte, 256<<10) // for some thousands of cores
	size := uint32(len(records))
	if ok, _, _ := getProcessorInformation.Call(relationProcessorCore, uintptr(unsafe.Pointer(&records[0])), uintptr(unsafe.Pointer(&size))); ok == 0 {
		return nil // nothing is pinned
	}
	return windowsProcessors(records[:size], bits.UintSize/8)
})

// allowed returns the CPUs that this process may use, the best first. A mask that
// somebody has narrowed also confines the process to its group.
func allowed() []int {
	var process, system uintptr
	var home groupAffinity
	_, _, _ = getProcessAffinityMask.Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&process)), uintptr(unsafe.Pointer(&system)))
	_, _, _ = getThreadGroupAffinity.Call(uintptr(windows.CurrentThread()), uintptr(unsafe.Pointer(&home)))
	return bestFirst(slices.DeleteFunc(slices.Clone(processors()), func(p processor) bool {
		return process != system && (p.number/groupSize != int(home.group) || process&(1<<(p.number%groupSize)) == 0)
	}))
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
	set := func(to, before *groupAffinity) bool {
		ok, _, _ := setThreadGroupAffinity.Call(uintptr(windows.CurrentThread()), uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(before)))
		return ok != 0
	}
	before := new(groupAffinity)
	refused := !set(&groupAffinity{mask: 1 << (cpu % groupSize), group: uint16(cpu / groupSize)}, before)
	return func() bool {
		// A thread that could run in all groups cannot be given that back.
		severalGroups := slices.ContainsFunc(processors(), func(p processor) bool { return p.number >= groupSize })
		return refused || !severalGroups && set(before, nil)
	}
}
