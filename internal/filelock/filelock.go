// Package filelock keeps processes from doing one job at once. A lock ends
// with its process, so a crash leaves none behind.
package filelock

import (
	"context"
	"errors"
	"os"
	"time"
)

// ErrHeld says that someone else has the lock.
var ErrHeld = errors.New("locked by another process")

// Try takes the lock on the file at path, which it makes if need be.
func Try(path string) (unlock func(), err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Close() }
	if err := lock(file); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// Wait is Try, but waits its turn.
func Wait(ctx context.Context, path string) (unlock func(), err error) {
	for {
		if unlock, err := Try(path); !errors.Is(err, ErrHeld) {
			return unlock, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}
