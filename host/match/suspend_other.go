//go:build !linux

package match

import "os"

func notifyWoken(chan<- os.Signal) {}
