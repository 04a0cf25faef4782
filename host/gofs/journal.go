package gofs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	jsonl "github.com/gkekit/gkekit/host/internal/journal"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/filelock"
)

const (
	journalFormat = 1
	journalSuffix = ".room.jsonl"
)

// A journal is a room on disk, as JSON lines: a header, and then each change.
// The nil journal keeps nothing.
type journal struct {
	path string
	size int64 // of the lines that count; a crash may have left a piece of another
}

type header struct {
	Format  int    `json:"format"`
	ID      uint64 `json:"id"` // the room's qid path
	Room    string `json:"room"`
	Creator string `json:"creator"`
	Time    uint32 `json:"time"`
}

// A change is a write to a file, or an invitation to it.
type change struct {
	File   string `json:"file"`
	User   string `json:"user"`
	Text   string `json:"text,omitempty"`
	Bytes  []byte `json:"bytes,omitempty"` // in place of text that is not UTF-8
	Invite string `json:"invite,omitempty"`
	Time   uint32 `json:"time"`
}

func writing(file, user string, data []byte) change {
	if utf8.Valid(data) {
		return change{File: file, User: user, Text: string(data)}
	}
	return change{File: file, User: user, Bytes: data}
}

func (c change) data() []byte { return append([]byte(c.Text), c.Bytes...) }

func line(value any) []byte {
	text, _ := json.Marshal(value) // of strings and numbers
	return append(text, '\n')
}

// notSaved keeps the server's paths from its clients.
func notSaved(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("not saved: %w", err)
}

// createJournal names the file by number, since not every system takes every name.
func createJournal(dir string, h header) (*journal, error) {
	if dir == "" {
		return nil, nil
	}
	first := line(h)
	j := &journal{filepath.Join(dir, fmt.Sprint(h.ID, journalSuffix)), int64(len(first))}
	if err := atomicfile.Write(j.path, first); err != nil {
		return nil, notSaved(err)
	}
	syncDir(dir)
	return j, nil
}

// append opens the file each time, so that rooms take no descriptors from clients.
func (j *journal) append(c change) error {
	if j == nil {
		return nil
	}
	file, err := os.OpenFile(j.path, os.O_WRONLY, 0)
	if err != nil {
		return notSaved(err)
	}
	defer file.Close()
	next := line(c)
	if _, err = file.WriteAt(next, j.size); err == nil {
		err = file.Sync()
	}
	if err != nil {
		_ = file.Truncate(j.size) // a change that was refused must not come back
		return notSaved(err)
	}
	j.size += int64(len(next))
	return nil
}

func (j *journal) remove() error {
	if j == nil {
		return nil
	}
	if err := os.Remove(j.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return notSaved(err)
	}
	syncDir(filepath.Dir(j.path))
	return nil
}

// syncDir makes a file's coming or going outlast a power cut, where the system can.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// restore takes dir for this lobby alone, and reads its rooms. Limits that have
// been lowered since hold only for what is new.
func (l *lobby) restore(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	unlock, err = filelock.Try(filepath.Join(dir, "lock"))
	if errors.Is(err, filelock.ErrHeld) {
		return nil, fmt.Errorf("another server is using %s", dir)
	} else if err != nil {
		return nil, err
	}
	l.store = dir
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); err == nil && strings.HasSuffix(name, journalSuffix) && !strings.HasPrefix(name, ".") {
			err = l.restoreRoom(filepath.Join(dir, name))
		}
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func (l *lobby) restoreRoom(path string) error {
	var r *room
	whole, err := jsonl.ReadLines(path, "mend the file or move it away", func(text []byte) (err error) {
		if r == nil {
			r, err = l.roomFrom(text)
			return err
		}
		var c change
		if err := json.Unmarshal(text, &c); err != nil {
			return err
		}
		return r.apply(c)
	})
	if err != nil {
		return err
	} else if r == nil {
		return fmt.Errorf("%s is empty; move it away", path)
	}
	file, err := jsonl.Append(path, whole) // drops a last line that was cut short
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	r.journal = &journal{path, size}
	l.rooms[r.name], l.lastID = r, max(l.lastID, r.dir.Qid.Path)
	return nil
}

func (l *lobby) roomFrom(firstLine []byte) (*room, error) {
	var h header
	switch err := json.Unmarshal(firstLine, &h); {
	case h.Format > journalFormat:
		return nil, fmt.Errorf("format %d is from a later gke, and this one reads %d", h.Format, journalFormat)
	case err != nil:
		return nil, err
	case h.Format < 1:
		return nil, errors.New("it is not a room's header")
	case l.rooms[h.Room] != nil:
		return nil, fmt.Errorf("room %q is also in %s", h.Room, l.rooms[h.Room].journal.path)
	}
	return newRoom(l, h), errors.Join(checkName("room", h.Room), checkName("user", h.Creator))
}
