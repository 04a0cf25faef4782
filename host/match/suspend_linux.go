package match

import (
	"os"
	"os/signal"
	"syscall"
)

// notifyWoken sends to c when the process goes on after it was suspended.
func notifyWoken(c chan<- os.Signal) { signal.Notify(c, syscall.SIGCONT) }
