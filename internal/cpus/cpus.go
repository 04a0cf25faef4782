// Package cpus gives each lent thread a CPU of its own.
package cpus

import "runtime"

// namespace begins the machine-wide name of each claim.
var namespace = "gkekit-cpu"

// Claim takes the best n of the CPUs that this process may use, and that no other
// job of any gkekit host on this machine has taken. Without that, two hosts
// would both pin a thread to the first CPU and leave the others idle.
func Claim(n int) (claimed []int, release func()) {
	var releases []func()
	for _, cpu := range allowed() {
		if len(claimed) == n {
			break
		}
		if free, ok := claim(cpu); ok {
			claimed, releases = append(claimed, cpu), append(releases, free)
		}
	}
	return claimed, func() {
		for _, free := range releases {
			free()
		}
	}
}

// RunOn calls f on a thread that runs only on the given CPU, or anywhere if the
// system refuses.
func RunOn(cpu int, f func()) {
	runtime.LockOSThread()
	unpin := pin(cpu)
	f()
	// A thread that stays locked ends with its goroutine, and so is not used again.
	if unpin() {
		runtime.UnlockOSThread()
	}
}
