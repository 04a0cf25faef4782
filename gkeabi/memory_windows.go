package gkeabi

import (
	"math/bits"
	"syscall"
	"unsafe"
)

var (
	kernel32             = syscall.NewLazyDLL("kernel32.dll")
	globalMemoryStatusEx = kernel32.NewProc("GlobalMemoryStatusEx")
	virtualQuery         = kernel32.NewProc("VirtualQuery")
)

func systemSupply() supply {
	s := supply{unlimited, unlimited, unlimited}
	status := struct { // MEMORYSTATUSEX
		length, _     uint32
		_             [3]uint64
		availPageFile uint64 // what this process can still commit
		_             [3]uint64
	}{length: 64}
	if ok, _, _ := globalMemoryStatusEx.Call(uintptr(unsafe.Pointer(&status))); ok != 0 {
		s.memory = int64(status.availPageFile)
	}
	if bits.UintSize == 32 {
		s.addresses, s.block = freeAddresses()
	}
	return s
}

// freeAddresses walks a 32-bit address space. Go's heap grows by aligned arenas,
// and needs room for one more to align them, so small gaps are of no use.
func freeAddresses() (total, longest int64) {
	const arena, memFree = 4 * mib, 0x10000
	var region struct { // MEMORY_BASIC_INFORMATION
		base, _, _, size uintptr
		state, _, _      uint32
	}
	for address := int64(0); address < 1<<32; address = int64(region.base) + int64(region.size) {
		if n, _, _ := virtualQuery.Call(uintptr(address), uintptr(unsafe.Pointer(&region)), unsafe.Sizeof(region)); n == 0 {
			break
		}
		if usable := (int64(region.size)/arena - 1) * arena; region.state == memFree && usable > 0 {
			total, longest = total+usable, max(longest, usable)
		}
	}
	return total, longest
}
