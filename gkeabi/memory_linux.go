package gkeabi

import (
	"os"
	"strings"
	"syscall"
)

func systemSupply() supply {
	s := supply{unlimited, unlimited, unlimited}
	if available, ok := procBytes("/proc/meminfo", "MemAvailable:"); ok {
		s.memory = available
	}
	s.memory = min(s.memory, containerMemory(os.DirFS("/")))
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) == nil && limit.Cur < unlimited {
		const arena = 64 * mib // Go's heap grows by so much at a time
		mapped, _ := procBytes("/proc/self/status", "VmSize:")
		s.addresses = max(int64(limit.Cur)-mapped-arena, 0)
		s.block = s.addresses
	}
	return s
}

// procBytes reads a line such as "VmSize: 1024 kB".
func procBytes(path, key string) (int64, bool) {
	text, _ := os.ReadFile(path) // without /proc, nothing is known
	_, rest, found := strings.Cut(string(text), key)
	return firstNumber(rest) << 10, found
}
