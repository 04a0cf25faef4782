// Package journal keeps files of JSON lines that survive a kill at any moment:
// those of a room, a review, and a long run. A run's folder also has a manifest
// with its settings.
package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/userdata"
)

const maxLine = 1 << 20

// Version is that of each journal, manifest and summary. It changes only if an
// older reader would misread them; new keys and new values need none.
const Version = 1

var errNewer = errors.New("written by a newer gke")

// Newer is the error of a format that is newer than Version.
func Newer(version int) error {
	return fmt.Errorf("%w, in format %d; this one reads format %d, so upgrade it", errNewer, version, Version)
}

// Decode reads a versioned JSON object. The version comes first, as a newer
// one may give any other key a new type.
func Decode(data []byte, into any) error {
	var head struct{ Version int }
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return err
	case head.Version > Version:
		return Newer(head.Version)
	case head.Version < 1:
		return errors.New("it has no version")
	}
	return json.Unmarshal(data, into)
}

// byteOrderMark is what some Windows editors put before a file that they save.
var byteOrderMark = []byte("\uFEFF")

// A Journal is a file that only grows, by whole lines. It holds no descriptor
// between calls, and only its user may read it. The nil Journal keeps nothing.
type Journal struct {
	Path    string
	Durable bool // each change is on the disk before its call returns

	torn error // why a piece of a line is left, which no other may follow
}

// Read hands each line to take. A missing file has none. The advice follows the
// error of a line that take refuses, unless that is a last line that was cut short.
func (j *Journal) Read(advice string, take func(line []byte) error) error {
	_, _, err := j.read(advice, take)
	return err
}

// read returns how many bytes are whole lines, and whether the last lacks its line break.
func (j *Journal) read(advice string, take func(line []byte) error) (whole int64, open bool, err error) {
	file, err := os.Open(j.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, false, nil
	} else if err != nil {
		return 0, false, err
	}
	defer file.Close()
	lines := bufio.NewReaderSize(file, maxLine)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return 0, false, fmt.Errorf("cannot read %s, line %d: %w", j.Path, number, err)
		}
		if text := bytes.TrimSpace(bytes.TrimPrefix(line, byteOrderMark)); len(text) > 0 {
			switch err := take(text); {
			case errors.Is(err, errNewer):
				return 0, false, fmt.Errorf("cannot read %s, line %d: %w", j.Path, number, err)
			case err != nil && atEnd && isTorn(text):
				return whole, false, nil
			case err != nil:
				return 0, false, fmt.Errorf("cannot read %s, line %d: %w; %s", j.Path, number, err, advice)
			}
		}
		if whole += int64(len(line)); atEnd {
			return whole, len(line) > 0, nil
		}
	}
}

// isTorn reports whether a bad last line can be one that a crash cut short, or
// that is being written now. Anything else is not ours to cut off.
func isTorn(line []byte) bool { return !json.Valid(line) && !bytes.ContainsRune(line, '\r') }

// Resume is Read for a journal that is to grow. It makes a missing file, and
// drops a last line that was cut short.
func (j *Journal) Resume(advice string, take func(line []byte) error) error {
	whole, open, err := j.read(advice, take)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(j.Path, os.O_WRONLY|os.O_CREATE, userdata.FileMode)
	if err != nil {
		return err
	}
	if err = file.Truncate(whole); err == nil && open {
		_, err = file.WriteAt([]byte{'\n'}, whole)
	}
	return errors.Join(err, file.Close())
}

// Create begins a journal, which appears with its first line or not at all.
func (j *Journal) Create(first any) error {
	line, err := json.Marshal(first)
	if err == nil {
		err = atomicfile.WriteMode(j.Path, append(line, '\n'), userdata.FileMode)
	}
	j.syncFolder()
	return err
}

// Append adds a line, after Resume or Create. After an error the line is not there.
func (j *Journal) Append(value any) error {
	if j == nil {
		return nil
	} else if j.torn != nil {
		return j.torn
	}
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(j.Path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	before, err := file.Stat()
	if err != nil {
		return err
	}
	if _, err = file.Write(append(line, '\n')); err == nil && j.Durable {
		err = file.Sync()
	}
	if err != nil {
		j.torn = os.Truncate(j.Path, before.Size()) // by name: Windows cannot under O_APPEND
	}
	return err
}

// Remove deletes the file, if it is there.
func (j *Journal) Remove() error {
	if j == nil {
		return nil
	}
	if err := os.Remove(j.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	j.syncFolder()
	return nil
}

// syncFolder makes the file's coming or going outlast a power cut, where the system can.
func (j *Journal) syncFolder() {
	if !j.Durable {
		return
	}
	if dir, err := os.Open(filepath.Dir(j.Path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}
