package toolchain

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// CacheDir returns the folder for what the kit makes once and uses again: the
// value of GKE_CACHE, or gkekit in the user's cache folder. It may be deleted
// whenever nothing is running.
func CacheDir() (string, error) {
	dir, err := CachePath("")
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", fmt.Errorf("no cache folder, so set GKE_CACHE: %w", err)
	}
	return dir, nil
}

// CachePath returns where a name would lie in the cache. It makes nothing.
func CachePath(name string) (string, error) {
	dir := os.Getenv("GKE_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no cache folder, so set GKE_CACHE: %w", err)
		}
		dir = filepath.Join(base, "gkekit")
	}
	return filepath.Abs(filepath.Join(dir, name))
}

type progressKey struct{}

// WithProgress returns a context in which tell hears of each slow step that fills the cache.
func WithProgress(ctx context.Context, tell func(string)) context.Context {
	return context.WithValue(ctx, progressKey{}, tell)
}

// Progress announces a slow step, if anyone listens.
func Progress(ctx context.Context, format string, args ...any) {
	if tell, ok := ctx.Value(progressKey{}).(func(string)); ok {
		tell(fmt.Sprintf(format, args...))
	}
}

// Cached returns the path of a folder in the cache. If no earlier call has
// finished filling it, fill is called on an empty one, by one process at a time.
func Cached(ctx context.Context, name string, fill func(dir string) error) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, name)
	done := filepath.Join(dir, ".done")
	if exists(done) {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if exists(done) {
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return "", err
	}
	if err := fill(dir); err != nil {
		return "", err
	}
	return dir, os.WriteFile(done, nil, 0o666)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
