package suspend

import (
	"os"
	"os/signal"
	"syscall"
)

// Notify sends to c when the process goes on after it was suspended.
func Notify(c chan<- os.Signal) { signal.Notify(c, syscall.SIGCONT) }
