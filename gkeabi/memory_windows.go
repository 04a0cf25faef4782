package gkeabi

import (
	"math/bits"
	"sync"
	"syscall"
	"unsafe"
)

var (
	kernel32             = syscall.NewLazyDLL("kernel32.dll")
	globalMemoryStatusEx = kernel32.NewProc("GlobalMemoryStatusEx")
	virtualQuery         = kernel32.NewProc("VirtualQuery")
	virtualAlloc         = kernel32.NewProc("VirtualAlloc")
	virtualFree          = kernel32.NewProc("VirtualFree")
	underWine            = sync.OnceValue(func() bool { return syscall.NewLazyDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil })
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
		if s.addresses < plenty && underWine() {
			s.block = max(s.block, longestByTrial())
			s.addresses = max(s.addresses, s.block)
		}
	}
	return s
}

// Go's 32-bit heap grows by aligned arenas, and needs room for one more to align
// them, so small gaps are of no use.
const arena, plenty = 4 * mib, 512 * mib

// freeAddresses walks a 32-bit address space.
func freeAddresses() (total, longest int64) {
	const memFree = 0x10000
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

// longestByTrial is for Wine, which shows much of the free space as reserved.
func longestByTrial() (longest int64) {
	const memReserve, memRelease, pageNoAccess = 0x2000, 0x8000, 1
	for size := int64(arena); size <= plenty; size += max(size/4/arena, 1) * arena {
		block, _, _ := virtualAlloc.Call(0, uintptr(size+arena), memReserve, pageNoAccess)
		if block == 0 {
			break
		}
		_, _, _ = virtualFree.Call(block, 0, memRelease)
		longest = size
	}
	return longest
}
