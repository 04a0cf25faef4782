package gofs

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"
	"weak"

	"9fans.net/go/plan9"

	"github.com/gkekit/gkekit/internal/journal"
)

const (
	maxName   = 64 // bytes in the name of a room or user
	rootOwner = "gofs"
)

// A node is the lobby, a room or a file.
type node interface{ stat() plan9.Dir }

// A directory is the lobby or a room.
type directory interface {
	node
	find(name string) node    // nil if there is none
	list(after string) []node // in the order of their names
	create(user, name string, perm plan9.Perm) (node, error)
}

// The lobby is the root directory.
type lobby struct {
	maxRooms, maxGame int
	store             string // the folder of the rooms' journals, if they have any
	fids, reads       *pool

	mu     sync.Mutex
	dir    plan9.Dir
	rooms  map[string]*room
	lastID uint64
	// The rooms that were removed last, whose readers may still catch up.
	removed []weak.Pointer[room]
}

func newLobby(maxRooms, maxGame int) *lobby {
	return &lobby{
		maxRooms: maxRooms, maxGame: maxGame,
		fids:  newPool("open files", ownFids, maxFids, sharedFids),
		reads: newPool("blocked reads", ownWaiting, maxWaiting, maxWaiting),
		dir:   newDir(0, "/", rootOwner, plan9.DMDIR|0o777, now()), rooms: make(map[string]*room),
	}
}

func (l *lobby) stat() plan9.Dir {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.dir
}

func (l *lobby) find(name string) node {
	l.mu.Lock()
	defer l.mu.Unlock()
	if name == ".." {
		return l
	}
	if r, ok := l.rooms[name]; ok {
		return r
	}
	return nil
}

func (l *lobby) list(after string) []node {
	l.mu.Lock()
	defer l.mu.Unlock()
	var rooms []node
	for _, name := range slices.Sorted(maps.Keys(l.rooms)) {
		if name > after {
			rooms = append(rooms, l.rooms[name])
		}
	}
	return rooms
}

func (l *lobby) create(user, name string, perm plan9.Perm) (node, error) {
	if perm&plan9.DMDIR == 0 {
		return nil, errors.New("the root holds only rooms: make a directory")
	}
	if err := checkName("room", name); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.rooms[name] != nil:
		return nil, errExists
	case len(l.rooms) >= l.maxRooms:
		return nil, fmt.Errorf("too many rooms: the limit is %d", l.maxRooms)
	}
	// By the clock, a room differs even from one that an earlier server lost.
	l.lastID = max(l.lastID+pathsOfRoom, uint64(time.Now().UnixMilli())*pathsOfRoom)
	h := header{Format: journal.Version, ID: l.lastID, Room: name, Creator: user, Time: now()}
	saved, err := createJournal(l.store, h)
	if err != nil {
		return nil, err
	}
	r := newRoom(l, h)
	r.journal, l.rooms[name] = saved, r
	touch(&l.dir, user, h.Time)
	return r, nil
}

func (l *lobby) remove(user string, r *room) error {
	if user != r.creator {
		return fmt.Errorf("permission denied: only %s, who made the room, removes it", r.creator)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rooms[r.name] != r {
		return errRemoved
	}
	if err := r.close(); err != nil {
		return err
	}
	delete(l.rooms, r.name)
	if l.removed = append(l.removed, weak.Make(r)); len(l.removed) > l.maxRooms {
		if oldest := l.removed[0].Value(); oldest != nil {
			oldest.empty()
		}
		l.removed = l.removed[1:]
	}
	touch(&l.dir, user, now())
	return nil
}

// checkName keeps out names that no path could hold, and those that would
// play tricks on a terminal that shows them.
func checkName(what, name string) error {
	switch {
	case name == "" || len(name) > maxName:
		return fmt.Errorf("bad %s name: it must have 1 to %d bytes", what, maxName)
	case name == "." || name == ".." || strings.Contains(name, "/"):
		return fmt.Errorf("bad %s name: it must not be . or .. or hold a slash", what)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("bad %s name: it must be UTF-8 without control characters", what)
	}
	return nil
}

func now() uint32 { return uint32(time.Now().Unix()) }

func newDir(path uint64, name, owner string, mode plan9.Perm, when uint32) plan9.Dir {
	return plan9.Dir{
		Qid:  plan9.Qid{Path: path, Type: uint8(mode >> 24)},
		Name: name, Mode: mode, Uid: owner, Gid: owner, Muid: owner, Atime: when, Mtime: when,
	}
}

// touch notes that user has changed the contents.
func touch(d *plan9.Dir, user string, when uint32) {
	d.Qid.Vers++
	d.Atime, d.Mtime, d.Muid = when, when, user
}
