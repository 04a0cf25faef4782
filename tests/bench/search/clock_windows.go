package main

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32       = windows.NewLazySystemDLL("kernel32.dll")
	queryCounter   = kernel32.NewProc("QueryPerformanceCounter")
	queryFrequency = kernel32.NewProc("QueryPerformanceFrequency")
)

// now reads the performance counter, since time.Now may be 16 ms behind here.
func now() time.Duration {
	var ticks, perSecond int64
	_, _, _ = queryFrequency.Call(uintptr(unsafe.Pointer(&perSecond)))
	_, _, _ = queryCounter.Call(uintptr(unsafe.Pointer(&ticks)))
	return time.Duration(float64(ticks) / float64(perSecond) * float64(time.Second))
}
