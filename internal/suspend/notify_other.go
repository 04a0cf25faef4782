//go:build !linux

package suspend

import "os"

// Notify does nothing here.
func Notify(chan<- os.Signal) {}
