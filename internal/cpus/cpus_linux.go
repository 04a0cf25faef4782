package cpus

import (
	"fmt"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// The main thread can be among the pinned ones, so this is read at start.
var processSet = threadSet()

func threadSet() (set unix.CPUSet) {
	_ = unix.SchedGetaffinity(0, &set) // an empty set pins nothing
	return set
}

// allowed returns the CPUs that this process may use, the best first.
var allowed = sync.OnceValue(func() []int {
	var all []processor
	for cpu := 0; len(all) < processSet.Count(); cpu++ {
		if processSet.IsSet(cpu) {
			all = append(all, linuxProcessor(os.DirFS("/sys/devices"), cpu))
		}
	}
	return bestFirst(all)
})

// claim holds a name in the abstract socket namespace, which needs no file and
// ends with the process. Nothing listens on it.
func claim(cpu int) (release func(), ok bool) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, false
	}
	release = func() { _ = unix.Close(fd) }
	if unix.Bind(fd, &unix.SockaddrUnix{Name: fmt.Sprintf("@%s-%d", namespace, cpu)}) != nil {
		release()
		return nil, false
	}
	return release, true
}

func pin(cpu int) (unpin func() bool) {
	before := threadSet()
	var one unix.CPUSet
	one.Set(cpu)
	refused := unix.SchedSetaffinity(0, &one) != nil
	return func() bool { return refused || unix.SchedSetaffinity(0, &before) == nil }
}
