package atomicfile

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Rename is os.Rename, but on Windows it tries for two seconds. A virus scanner or
// an indexer there opens each new file, and no rename works until it lets go.
func Rename(from, to string) error {
	if runtime.GOOS != "windows" {
		return os.Rename(from, to)
	}
	return retry(2*time.Second, func() error { return os.Rename(from, to) })
}

func retry(limit time.Duration, attempt func() error) error {
	const accessDenied, sharingViolation, lockViolation = 5, 32, 33
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := attempt()
		code, _ := errors.AsType[syscall.Errno](err)
		if code != accessDenied && code != sharingViolation && code != lockViolation || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}
