package gofs

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"9fans.net/go/plan9"
)

// TermsFile names the one file that a room's creator may add, in one write
// before the first move, to say what is being played.
const TermsFile = "terms"

var (
	errExists   = errors.New("file already exists")
	errNotFound = errors.New("file does not exist")
	errRemoved  = errors.New("the room has been removed")
)

// A room is the directory of one game. Its lock guards its files too.
type room struct {
	lobby                  *lobby
	name, creator          string
	black, white, settings *file

	mu      sync.Mutex
	dir     plan9.Dir
	last    *file // the file that has the latest move
	removed bool
}

// A file holds one player's moves, or the settings. It only grows, so an offset
// is all that a reader needs, and no read can take anything away.
type file struct {
	room *room
	dir  plan9.Dir
	data []byte
	ends []int         // where each write ends in data
	news chan struct{} // closed when there is more to read; nil if nobody waits
}

func newRoom(l *lobby, name, creator string, nextPath func() uint64) *room {
	r := &room{lobby: l, name: name, creator: creator, dir: newDir(nextPath(), name, creator, plan9.DMDIR|0o755)}
	r.black = &file{room: r, dir: newDir(nextPath(), "B", creator, 0o464)}
	r.white = &file{room: r, dir: newDir(nextPath(), "W", creator, 0o464)}
	r.settings = &file{room: r, dir: newDir(nextPath(), TermsFile, creator, 0o444)}
	return r
}

func (r *room) stat() plan9.Dir {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dir
}

func (r *room) find(name string) node {
	if name == ".." {
		return r.lobby
	}
	for _, f := range r.list() {
		if f.stat().Name == name {
			return f
		}
	}
	return nil
}

func (r *room) list() []node {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.removed:
		return nil
	case len(r.settings.data) == 0: // so that nobody finds the settings unwritten
		return []node{r.black, r.white}
	}
	return []node{r.black, r.white, r.settings}
}

func (r *room) create(user, name string, perm plan9.Perm) (node, error) {
	switch {
	case name != ".." && r.find(name) != nil:
		return nil, errExists
	case name != TermsFile || perm&plan9.DMDIR != 0:
		return nil, errors.New("permission denied: a room holds only the files B, W and " + TermsFile)
	}
	return r.settings, r.settings.mayWrite(user)
}

func (r *room) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.removed = true
	r.black.wake()
	r.white.wake()
}

func (f *file) stat() plan9.Dir {
	f.room.mu.Lock()
	defer f.room.mu.Unlock()
	return f.dir
}

func (f *file) mayWrite(user string) error {
	f.room.mu.Lock()
	defer f.room.mu.Unlock()
	return f.checkWriter(user)
}

func (f *file) checkWriter(user string) error {
	switch r := f.room; {
	case r.removed:
		return errRemoved
	case user != f.dir.Gid:
		return fmt.Errorf("permission denied: only %s writes %s", f.dir.Gid, f.dir.Name)
	case f == r.settings && (len(f.data) > 0 || r.last != nil):
		return errors.New("permission denied: the settings are written once, before the first move")
	}
	return nil
}

// write checks the writer each time, not only at open as 9P usually does: an
// invitation must shut out a creator who already has the file open.
func (f *file) write(user string, move []byte) error {
	r := f.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := f.checkWriter(user); err != nil {
		return err
	}
	switch {
	case len(move) == 0:
		return nil // readers would take it for the end of the file
	case len(move) > MaxMove:
		return fmt.Errorf("move too large: the limit is %d bytes", MaxMove)
	case r.last == f:
		return fmt.Errorf("not your turn: %s has the last move", f.dir.Name)
	case len(r.black.data)+len(r.white.data)+len(move) > r.lobby.maxGame:
		return fmt.Errorf("game too large: the limit is %d bytes", r.lobby.maxGame)
	}
	if f == r.settings {
		touch(&r.dir, user)
	} else {
		r.last = f
	}
	f.data = append(f.data, move...)
	f.ends = append(f.ends, len(f.data))
	f.dir.Length = uint64(len(f.data))
	touch(&f.dir, user)
	f.wake()
	return nil
}

// read copies from *offset to the end of the move there, and advances *offset.
// If that move is still to come, it returns a channel to wait on instead.
func (f *file) read(p []byte, offset *int64) (n int, news <-chan struct{}) {
	f.room.mu.Lock()
	defer f.room.mu.Unlock()
	if *offset < int64(len(f.data)) {
		move, _ := slices.BinarySearch(f.ends, int(*offset)+1)
		n = copy(p, f.data[*offset:f.ends[move]])
		*offset += int64(n)
		return n, nil
	}
	if f.room.removed || f == f.room.settings || len(p) == 0 {
		return 0, nil
	}
	if f.news == nil {
		f.news = make(chan struct{})
	}
	return 0, f.news
}

func (f *file) wake() {
	if f.news != nil {
		close(f.news)
		f.news = nil
	}
}

// invite gives the file to guest. The creator can correct an invitation, but
// cannot unseat a guest who has moved.
func (f *file) invite(user, guest string) error {
	if err := checkName("user", guest); err != nil {
		return err
	}
	r := f.room
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.removed:
		return errRemoved
	case user != r.creator:
		return fmt.Errorf("permission denied: only %s, who made the room, invites", r.creator)
	case guest != f.dir.Gid && f.dir.Muid != r.creator:
		return fmt.Errorf("permission denied: %s has begun to play %s", f.dir.Gid, f.dir.Name)
	}
	f.dir.Gid = guest
	return nil
}
