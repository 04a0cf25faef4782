package gofs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"9fans.net/go/plan9"
)

// A leaf is any file of a room.
type leaf interface {
	node
	mayWrite(user string) error
	write(user string, data []byte) error
	// read copies from *offset, and advances it. If the data is still to come, it
	// returns a channel to wait on instead.
	read(p []byte, offset *int64) (n int, news <-chan struct{}, err error)
}

// A file holds one player's moves, the settings or the result. It only grows, so
// an offset is all that a reader needs, and no read can take anything away.
type file struct {
	room *room
	dir  plan9.Dir
	data []byte
	ends []int         // where each write ends in data
	news chan struct{} // closed when there is more to read; nil if nobody waits
}

func (f *file) holdsMoves() bool { return f == f.room.black || f == f.room.white }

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
	case f == r.result:
		if user != r.black.dir.Gid && user != r.white.dir.Gid {
			return errors.New("permission denied: only the players write the result")
		}
	case user != f.dir.Gid:
		return fmt.Errorf("permission denied: only %s writes %s", f.dir.Gid, f.dir.Name)
	case f == r.settings && (len(f.data) > 0 || r.last != nil || r.over()):
		return errors.New("permission denied: the settings are written once, before the first move")
	}
	return nil
}

// write checks the writer each time, not only at open as 9P usually does: an
// invitation must shut out a creator who already has the file open.
func (f *file) write(user string, data []byte) error {
	r := f.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := f.checkWriter(user); err != nil {
		return err
	}
	switch {
	case len(data) == 0:
		return nil // readers would take it for the end of the file
	case len(data) > MaxMove:
		return fmt.Errorf("move too large: the limit is %d bytes", MaxMove)
	case f == r.result:
		return f.judge(user, data)
	}
	if err := f.checkTurn(); err != nil {
		return err
	}
	if len(r.black.data)+len(r.white.data)+len(data) > r.lobby.maxGame {
		return fmt.Errorf("game too large: the limit is %d bytes", r.lobby.maxGame)
	}
	return r.commit(writing(f.dir.Name, user, data))
}

func (f *file) mayMove(user string) error {
	f.room.mu.Lock()
	defer f.room.mu.Unlock()
	return cmp.Or(f.checkWriter(user), f.checkTurn())
}

func (f *file) checkTurn() error {
	switch {
	case f.room.over():
		return errOver
	case f.room.last == f:
		return fmt.Errorf("not your turn: %s has the last move", f.dir.Name)
	}
	return nil
}

// judge adds one side's result. Saying again what stands there changes nothing.
func (f *file) judge(user string, result []byte) error {
	r, start := f.room, 0
	for _, end := range f.ends {
		if bytes.Equal(f.data[start:end], result) {
			return nil
		}
		start = end
	}
	if len(r.judges) == 2 || slices.Contains(r.judges, user) && r.black.dir.Gid != r.white.dir.Gid {
		return errors.New("permission denied: each side writes the result once")
	}
	return r.commit(writing(ResultFile, user, result))
}

// read stops at the end of the write that holds *offset.
func (f *file) read(p []byte, offset *int64) (n int, news <-chan struct{}, err error) {
	r := f.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.emptied {
		return 0, nil, errRemoved
	}
	if *offset < int64(len(f.data)) {
		move, _ := slices.BinarySearch(f.ends, int(*offset)+1)
		n = copy(p, f.data[*offset:f.ends[move]])
		*offset += int64(n)
		return n, nil, nil
	}
	if r.removed || r.over() && (f != r.result || r.owed == 0) || f == r.settings || len(p) == 0 {
		return 0, nil, nil
	}
	if f.news == nil {
		f.news = make(chan struct{})
	}
	return 0, f.news, nil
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
	switch err := r.checkHost(user); {
	case err != nil:
		return err
	case guest == f.dir.Gid:
		return nil
	case r.over():
		return errOver
	case f.dir.Muid != r.creator:
		return fmt.Errorf("permission denied: %s has begun to play %s", f.dir.Gid, f.dir.Name)
	}
	return r.commit(change{File: f.dir.Name, User: user, Invite: guest})
}

func (r *room) checkHost(user string) error {
	switch {
	case r.removed:
		return errRemoved
	case user != r.creator:
		return fmt.Errorf("permission denied: only %s, who made the room, invites", r.creator)
	}
	return nil
}

// players is the groups of B and W as text, for clients that can neither see nor
// change a group's name. Writing "W bob" invites.
type players struct {
	room *room
	dir  plan9.Dir
}

func (p players) text() string {
	return fmt.Sprintf("B %s\nW %s\n", p.room.black.stat().Gid, p.room.white.stat().Gid)
}

func (p players) stat() plan9.Dir {
	p.dir.Length = uint64(len(p.text()))
	return p.dir
}

func (p players) mayWrite(user string) error {
	p.room.mu.Lock()
	defer p.room.mu.Unlock()
	return p.room.checkHost(user)
}

func (p players) write(user string, line []byte) error {
	side, guest, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
	if f := p.room.file(strings.ToUpper(side)); f != nil && f.holdsMoves() {
		return f.invite(user, strings.TrimSpace(guest))
	}
	return errors.New(`bad invitation: write a side and a user, such as "W bob"`)
}

func (p players) read(to []byte, offset *int64) (int, <-chan struct{}, error) {
	n, _ := strings.NewReader(p.text()).ReadAt(to, *offset) // its error is only the end
	*offset += int64(n)
	return n, nil, nil
}
