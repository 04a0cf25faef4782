// Package pinned obtains a file whose SHA-256 is known, from whichever place
// has it.
package pinned

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/gkekit/gkekit/internal/atomicfile"
)

const (
	sizeLimit = 16 << 20 // more than any of the files
	timeLimit = 5 * time.Minute
)

// An Origin is a place that may have the file.
type Origin struct {
	Name string
	Read func(context.Context) ([]byte, error)
}

// Obtain sees to it that the file at path has the given hash. If it has not,
// the origins are tried in order, and the error says why each failed.
func Obtain(ctx context.Context, path, hash string, origins []Origin) error {
	data, err := ReadFile(path)
	if err == nil {
		err = check(data, hash)
	}
	if err == nil || len(origins) == 0 {
		return err
	}
	var failures []error
	for _, o := range origins {
		attempt, cancel := context.WithTimeout(ctx, timeLimit)
		data, err := o.Read(attempt)
		cancel()
		if err == nil {
			err = check(data, hash)
		}
		if err == nil {
			return atomicfile.Write(path, data)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failures = append(failures, fmt.Errorf("%s: %w", o.Name, err))
	}
	return errors.Join(failures...)
}

func check(data []byte, want string) error {
	if got := fmt.Sprintf("%x", sha256.Sum256(data)); got != want {
		return fmt.Errorf("its SHA-256 is %s, not %s", got, want)
	}
	return nil
}

// File is a copy on this machine.
func File(path string) Origin {
	return Origin{path, func(context.Context) ([]byte, error) { return ReadFile(path) }}
}

// ReadFile reads a file, but no more of it than a pinned file can have.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, sizeLimit))
}

// Server is a copy to download.
func Server(url string) Origin {
	return Origin{url, func(ctx context.Context) ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return nil, err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return nil, errors.New(response.Status)
		}
		return io.ReadAll(io.LimitReader(response.Body, sizeLimit))
	}}
}
