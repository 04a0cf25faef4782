// Package pinned obtains a file whose SHA-256 is known, from whichever place
// has it.
package pinned

import (
	"bytes"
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
	sizeLimit = 512 << 20 // more than any of the files
	timeLimit = 3 * time.Hour
	// A download that brings nothing for so long has failed.
	silenceLimit = time.Minute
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

// Server is a copy to download. If progress is not nil, it hears how many bytes have come.
func Server(url string, progress func(int64)) Origin {
	return Origin{url, func(ctx context.Context) ([]byte, error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		silence := time.AfterFunc(silenceLimit, func() { cancel(fmt.Errorf("nothing came for %v", silenceLimit)) })
		defer silence.Stop()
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
		var data bytes.Buffer
		for data.Len() < sizeLimit && err == nil {
			_, err = io.CopyN(&data, response.Body, 64<<10)
			if silence.Reset(silenceLimit); progress != nil {
				progress(int64(data.Len()))
			}
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return data.Bytes(), err
	}}
}
