// Package arena keeps the folder of a long run: a lock, a manifest with the
// settings and engines, and a journal of results. A run that is killed at any
// moment can take the folder up again, and shards of one add up. Each kind of run
// is a package below.
package arena

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/gkekit/gkekit/internal/userdata"
)

const (
	// MaxJobs is the most games or problems that run at once.
	MaxJobs = 1024

	// Results is the name of a run's journal.
	Results = "results.jsonl"

	// SignalDelay is how long a crash, hang or loss on time waits before it is
	// written down: the signal that caused it may reach us later than its effect.
	SignalDelay = 200 * time.Millisecond

	lockFile = ".lock"
	// lockWait gives a run that has just been killed the time to go.
	lockWait = time.Second
)

// Lock makes a folder if need be, and keeps other runs out of it. The kind of
// run, such as "match", is for the error.
func Lock(dir, kind string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, userdata.DirMode); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(userdata.FileMode))
	switch _, err := lock.TryLockContext(ctx, lockWait/20); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("another %s is running in %s", kind, dir)
	case err != nil && !errors.Is(err, errors.ErrUnsupported): // some cluster file systems have no locks
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}
