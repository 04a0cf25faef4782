package gofs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/userdata"
)

// A room on disk is a journal: a header, and then each change.
const journalSuffix = ".room.jsonl"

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

// notSaved keeps the server's paths from its clients.
func notSaved(err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("not saved: %w", err)
}

// createJournal returns nil for a lobby without a folder. It names the file by
// number, since not every system takes every name.
func createJournal(dir string, h header) (*journal.Journal, error) {
	if dir == "" {
		return nil, nil
	}
	j := roomJournal(filepath.Join(dir, fmt.Sprint(h.ID, journalSuffix)))
	return j, notSaved(j.Create(h))
}

func roomJournal(path string) *journal.Journal {
	return &journal.Journal{Path: path, Durable: true}
}

// restore takes dir for this lobby alone, and reads its rooms. Limits that have
// been lowered since hold only for what is new.
func (l *lobby) restore(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, userdata.DirMode); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another server is using %s", dir)
	}
	unlock = func() { _ = lock.Close() }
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
	j := roomJournal(path)
	err := j.Resume("mend the file or move it away", func(text []byte) (err error) {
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
	r.journal = j
	l.rooms[r.name], l.lastID = r, max(l.lastID, r.dir.Qid.Path)
	return nil
}

func (l *lobby) roomFrom(firstLine []byte) (*room, error) {
	var h header
	switch err := json.Unmarshal(firstLine, &h); {
	case h.Format > journal.Version:
		return nil, journal.Newer(h.Format)
	case err != nil:
		return nil, err
	case h.Format < 1:
		return nil, errors.New("it is not a room's header")
	case l.rooms[h.Room] != nil:
		return nil, fmt.Errorf("room %q is also in %s", h.Room, l.rooms[h.Room].journal.Path)
	}
	return newRoom(l, h), errors.Join(checkName("room", h.Room), checkName("user", h.Creator))
}
