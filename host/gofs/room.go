package gofs

import (
	"errors"
	"fmt"
	"sync"

	"9fans.net/go/plan9"

	"github.com/gkekit/gkekit/internal/journal"
)

// The files that a room has besides B and W.
const (
	// TermsFile says what is being played. The room's creator may add it, in one
	// write before the first move.
	TermsFile = "terms"
	// ResultFile says how the game ended. Each player may write it once, and the
	// first write ends the game. A read waits for that and then, as with a pipe, for
	// whoever has opened the file to write and has not yet written.
	ResultFile = "result"

	playersFile = "players"
)

// pathsOfRoom is how many qid paths a room takes: its own, and those of its files.
const pathsOfRoom = 8

var (
	errExists   = errors.New("file already exists")
	errNotFound = errors.New("file does not exist")
	errRemoved  = errors.New("the room has been removed")
	errOver     = errors.New("the game is over")
)

// A room is the directory of one game. Its lock guards its files too.
type room struct {
	lobby                          *lobby
	name, creator                  string
	black, white, settings, result *file
	players                        players

	mu      sync.Mutex
	dir     plan9.Dir
	journal *journal.Journal // nil if the room lives in memory only
	last    *file            // the file that has the latest move
	judges  []string         // who has written the result
	owed    int              // how many have the result open, and are yet to write it
	removed bool
	emptied bool // removed so long ago that its moves are gone
}

func newRoom(l *lobby, h header) *room {
	path := h.ID
	entry := func(name string, mode plan9.Perm) plan9.Dir {
		path++
		return newDir(path-1, name, h.Creator, mode, h.Time)
	}
	r := &room{lobby: l, name: h.Room, creator: h.Creator, dir: entry(h.Room, plan9.DMDIR|0o755)}
	r.black = &file{room: r, dir: entry("B", 0o464)}
	r.white = &file{room: r, dir: entry("W", 0o464)}
	r.settings = &file{room: r, dir: entry(TermsFile, 0o444)}
	r.result = &file{room: r, dir: entry(ResultFile, 0o666)}
	r.players = players{r, entry(playersFile, 0o644)}
	return r
}

func (r *room) stat() plan9.Dir {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dir
}

func (r *room) file(name string) *file {
	switch name {
	case "B":
		return r.black
	case "W":
		return r.white
	case TermsFile:
		return r.settings
	case ResultFile:
		return r.result
	}
	return nil
}

func (r *room) find(name string) node {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch f := r.file(name); {
	case name == "..":
		return r.lobby
	case r.removed:
		return nil
	case name == playersFile:
		return r.players
	case f == nil || f == r.settings && len(f.data) == 0: // so that nobody finds the settings unwritten
		return nil
	default:
		return f
	}
}

// list shows only what the players have added to B and W.
func (r *room) list(after string) (nodes []node) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, f := range []*file{r.black, r.white, r.result, r.settings} {
		if !r.removed && f.dir.Name > after && (f.holdsMoves() || len(f.data) > 0) {
			nodes = append(nodes, f)
		}
	}
	return nodes
}

func (r *room) create(user, name string, perm plan9.Perm) (node, error) {
	switch {
	case name != ".." && r.find(name) != nil:
		return nil, errExists
	case name != TermsFile || perm&plan9.DMDIR != 0:
		return nil, errors.New("permission denied: the only file that can be added to a room is " + TermsFile)
	}
	return r.settings, r.settings.mayWrite(user)
}

func (r *room) close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := notSaved(r.journal.Remove()); err != nil {
		return err
	}
	r.removed = true
	r.wake()
	return nil
}

// empty frees the moves of a removed room, which open files would keep in memory.
func (r *room) empty() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.emptied = true
	for _, f := range []*file{r.black, r.white, r.result, r.settings} {
		f.data, f.ends = nil, nil
	}
}

func (r *room) expectResults(more int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.owed += more
	r.result.wake()
}

// These need the lock held.

func (r *room) over() bool { return len(r.result.data) > 0 }

func (r *room) wake() {
	r.black.wake()
	r.white.wake()
	r.result.wake()
}

// commit makes a change that the rules allow. Nobody sees it before it is on disk.
func (r *room) commit(c change) error {
	c.Time = now()
	if err := notSaved(r.journal.Append(c)); err != nil {
		return err
	}
	return r.apply(c)
}

func (r *room) apply(c change) error {
	f, data := r.file(c.File), c.data()
	switch {
	case f == nil:
		return fmt.Errorf("a room has no file %q", c.File)
	case c.Invite != "":
		f.dir.Gid = c.Invite
		return nil
	case len(data) == 0:
		return errors.New("it is neither a write nor an invitation")
	case f.holdsMoves():
		r.last = f
	case len(f.data) == 0:
		touch(&r.dir, c.User, c.Time) // the file now shows
	}
	f.data = append(f.data, data...)
	f.ends = append(f.ends, len(f.data))
	f.dir.Length = uint64(len(f.data))
	touch(&f.dir, c.User, c.Time)
	if f.wake(); f == r.result {
		r.judges = append(r.judges, c.User)
		r.wake()
	}
	return nil
}
