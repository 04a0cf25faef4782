package loader

import "golang.org/x/sys/windows"

// A Go runtime needs one of the first 64 slots of thread-local storage. If they
// are all taken it falls back on a word that every other such runtime uses too,
// and a call from one into the other dies. So some slots are set aside while
// the program is young, and handed over as libraries are loaded.
const (
	lowSlots   = 64
	spareSlots = 8
)

var (
	kernel32 = windows.NewLazySystemDLL("kernel32.dll")
	tlsAlloc = kernel32.NewProc("TlsAlloc")
	tlsFree  = kernel32.NewProc("TlsFree")
	reserved []uintptr // guarded by loading
)

func init() { reserveSlots() }

func reserveSlots() {
	for len(reserved) < spareSlots {
		slot, _, _ := tlsAlloc.Call()
		if uint32(slot) >= lowSlots {
			_, _, _ = tlsFree.Call(slot)
			return
		}
		reserved = append(reserved, slot)
	}
}

// makeRoomForRuntime frees two slots, since the C runtime of a library may take
// one before Go does. Those that are not used are set aside again.
func makeRoomForRuntime() (done func()) {
	keep := max(len(reserved)-2, 0)
	for _, slot := range reserved[keep:] {
		_, _, _ = tlsFree.Call(slot)
	}
	reserved = reserved[:keep]
	return reserveSlots
}
