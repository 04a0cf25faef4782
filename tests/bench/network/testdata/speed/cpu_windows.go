package main

import (
	"syscall"
	"time"
)

func cpuTime() time.Duration {
	var created, ended, kernel, user syscall.Filetime
	must(0, syscall.GetProcessTimes(must(syscall.GetCurrentProcess()), &created, &ended, &kernel, &user))
	ticks := func(t syscall.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return time.Duration(100 * (ticks(kernel) + ticks(user)))
}
