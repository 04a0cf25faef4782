// Package journal keeps the folder of a long run: a manifest with its settings,
// and a file with a JSON line for each result. A run that is killed at any
// moment can take the folder up again.
package journal

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gkekit/gkekit/internal/filelock"
)

const (
	// Results is the name of the file of lines.
	Results = "results.jsonl"

	// SignalDelay is how long a crash, hang or loss on time waits before it is
	// written down: the signal that caused it may reach us later than its effect.
	SignalDelay = 200 * time.Millisecond

	lockFile = ".lock"
	// lockWait gives a run that has just been killed the time to go.
	lockWait = time.Second
	maxLine  = 1 << 20
)

// byteOrderMark is what some Windows editors put before a file that they save.
var byteOrderMark = []byte("\uFEFF")

// Lock makes a folder if need be, and keeps other runs out of it. The kind of
// run, such as "match", is for the error.
func Lock(dir, kind string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	switch unlock, err = filelock.Wait(ctx, filepath.Join(dir, lockFile)); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("another %s is running in %s", kind, dir)
	case errors.Is(err, errors.ErrUnsupported): // as on some cluster file systems
		return func() {}, nil
	}
	return unlock, err
}

// ReadLines hands each line of a file to take, and returns how many bytes are
// whole lines. A missing file has none. The advice follows the error of a line
// that take refuses, unless that is a last line that was cut short.
func ReadLines(path, advice string, take func(line []byte) error) (whole int64, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer file.Close()
	lines := bufio.NewReaderSize(file, maxLine)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return 0, fmt.Errorf("cannot read %s, line %d: %w", path, number, err)
		}
		if text := bytes.TrimSpace(bytes.TrimPrefix(line, byteOrderMark)); len(text) > 0 {
			switch err := take(text); {
			case errors.Is(err, ErrNewer):
				return 0, fmt.Errorf("cannot read %s, line %d: %w", path, number, err)
			case err != nil && atEnd && isTorn(text):
				return whole, nil
			case err != nil:
				return 0, fmt.Errorf("cannot read %s, line %d: %w; %s", path, number, err, advice)
			}
		}
		if whole += int64(len(line)); atEnd {
			return whole, nil
		}
	}
}

// isTorn reports whether a bad last line can be one that a crash cut short, or
// that is being written now. Anything else is not ours to cut off.
func isTorn(line []byte) bool { return !json.Valid(line) && !bytes.ContainsRune(line, '\r') }

// Append opens a file for more lines, after the whole ones that ReadLines found.
func Append(path string, whole int64) (*os.File, error) {
	// Not O_APPEND, under which Windows cannot truncate.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err = file.Truncate(whole); err == nil {
		_, err = file.Seek(max(whole-1, 0), io.SeekStart)
	}
	var last [1]byte
	if n, _ := file.Read(last[:]); err == nil && n == 1 && last[0] != '\n' {
		_, err = file.WriteString("\n")
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
