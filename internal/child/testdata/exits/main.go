// Exits ends with status 3 while threads are starting.
package main

import (
	"runtime"

	"github.com/gkekit/gkekit/internal/child"
)

func main() {
	for range 6 {
		go runtime.LockOSThread() // its thread ends with it, and the next needs a new one
	}
	runtime.Gosched()
	child.Exit(3)
}
