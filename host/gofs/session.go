package gofs

import (
	"cmp"
	"context"
	"errors"
	"net"
	"sync/atomic"

	"9fans.net/go/plan9"
	"9fans.net/go/plan9/srv9p"
)

const (
	ownFids    = 16
	maxFids    = 4096
	sharedFids = 1 << 16
)

var (
	errNoAuth    = errors.New("authentication not required")
	errOnlyGroup = errors.New("permission denied: only the group of B or W can be changed")
	errOnlyRooms = errors.New("permission denied: only a whole room can be removed")
)

// A session answers the requests of one connection. Its gate runs them one at
// a time, except for reads that have stepped aside. It does not use srv9p.Tree,
// which changes and reads its files' stats without a lock.
type session struct {
	gate  *gate
	lobby *lobby
	admit func(user string) error // says why this client may not attach under a name
	fids  quota
	reads quota
	// unwritten is the settings file that this client has last made. It may walk
	// there before anyone else can, as v9fs does to finish a create.
	unwritten *file
}

// A handle is what a fid stands for.
type handle struct {
	user string
	node node

	open   bool
	listed string // the last name of a directory's listing so far
	// position replaces the client's offset in a file that is open both ways,
	// since writes advance that offset too.
	position *int64
	// short says that the last read got less than it asked for.
	short atomic.Bool
	// owesResult says that this is the result file, open for writing and not yet written.
	owesResult bool
}

func serveSession(ctx context.Context, conn net.Conn, l *lobby, admit func(string) error) {
	s := &session{gate: newGate(conn), lobby: l, admit: admit, fids: quota{pool: l.fids}, reads: quota{pool: l.reads}}
	defer s.gate.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	server := srv9p.Server{
		Msize: messageSize,
		Auth: func(context.Context, *srv9p.Fid, string, string) (plan9.Qid, error) {
			return plan9.Qid{}, errNoAuth
		},
		Attach: s.attach, Walk: s.walk, Clunk: s.clunk,
		Open: s.open, Create: s.create, Remove: s.remove,
		Read: s.read, Write: s.write, Stat: s.stat, Wstat: s.wstat, Sync: s.sync,
	}
	server.Serve(s.gate, s.gate)
}

func handleOf(fid *srv9p.Fid) *handle { return fid.Aux().(*handle) }

// bind makes fid, new or not, stand for n.
func (s *session) bind(fid *srv9p.Fid, user string, n node) error {
	if fid.Aux() == nil {
		if err := s.fids.take(); err != nil {
			return err
		}
	}
	fid.SetAux(&handle{user: user, node: n})
	return nil
}

func (s *session) clunk(fid *srv9p.Fid) {
	if fid.Aux() != nil {
		handleOf(fid).settle()
		s.fids.release()
	}
}

// settle lets the readers of a result stop waiting for this handle.
func (h *handle) settle() {
	if h.owesResult {
		h.owesResult = false
		h.node.(*file).room.expectResults(-1)
	}
}

func (s *session) attach(_ context.Context, fid, afid *srv9p.Fid, user, tree string) (plan9.Qid, error) {
	switch {
	case afid != nil:
		return plan9.Qid{}, errNoAuth
	case tree == linuxTree:
		s.gate.linux.Store(true)
	case tree != "" && tree != "/":
		return plan9.Qid{}, srv9p.Ebadattach
	}
	if err := cmp.Or(s.admit(user), checkName("user", user)); err != nil {
		return plan9.Qid{}, err
	}
	return s.lobby.stat().Qid, s.bind(fid, user, s.lobby)
}

func (s *session) walk(_ context.Context, fid, newfid *srv9p.Fid, names []string) ([]plan9.Qid, error) {
	h := handleOf(fid)
	var qids []plan9.Qid
	at := h.node
	for _, name := range names {
		dir, ok := at.(directory)
		if f := s.unwritten; f != nil && at == f.room && name == TermsFile {
			at = f
		} else if ok {
			at = dir.find(name)
		}
		if !ok || at == nil {
			return qids, errNotFound // srv9p drops the error after a partial walk
		}
		qids = append(qids, at.stat().Qid)
	}
	if err := s.bind(newfid, h.user, at); err != nil {
		return nil, err
	}
	return qids, nil
}

// open takes OTRUNC as an append-only file does, so that a shell's > works.
func (s *session) open(_ context.Context, fid *srv9p.Fid, mode uint8) error {
	h := handleOf(fid)
	if err := checkMode(mode, h.node.stat().Mode); err != nil {
		return err
	}
	if f, ok := h.node.(leaf); ok && (mode&accessBits != plan9.OREAD || mode&plan9.OTRUNC != 0) {
		if err := f.mayWrite(h.user); err != nil {
			return err
		}
	}
	if mode&accessBits == plan9.ORDWR {
		h.position = new(int64)
	}
	if f, ok := h.node.(*file); ok && f == f.room.result && mode&accessBits == plan9.OWRITE {
		h.owesResult = true
		f.room.expectResults(+1)
	}
	h.open = true
	fid.SetQid(h.node.stat().Qid)
	return nil
}

func (s *session) create(_ context.Context, fid *srv9p.Fid, name string, perm plan9.Perm, mode uint8) (plan9.Qid, error) {
	h := handleOf(fid)
	if err := checkMode(mode, perm); err != nil {
		return plan9.Qid{}, err
	}
	made, err := h.node.(directory).create(h.user, name, perm)
	if err != nil {
		return plan9.Qid{}, err
	}
	h.node, h.open = made, true
	if f, ok := made.(*file); ok && s.gate.linux.Load() {
		s.unwritten = f
	}
	return made.stat().Qid, nil
}

// accessBits is the part of a mode that is OREAD, OWRITE, ORDWR or OEXEC.
const accessBits = 3

func checkMode(mode uint8, perm plan9.Perm) error {
	switch {
	case mode&plan9.ORCLOSE != 0:
		return errors.New("permission denied: nothing is removed on close")
	case mode&accessBits == plan9.OEXEC:
		return errors.New("permission denied: nothing can be executed")
	case perm&plan9.DMDIR != 0 && mode&(accessBits|plan9.OTRUNC) != plan9.OREAD:
		return errors.New("a directory can be opened only for reading")
	}
	return nil
}

func (s *session) remove(_ context.Context, fid *srv9p.Fid) error {
	h := handleOf(fid)
	if r, ok := h.node.(*room); ok {
		return s.lobby.remove(h.user, r)
	}
	return errOnlyRooms
}

func (s *session) read(ctx context.Context, fid *srv9p.Fid, p []byte, offset int64) (int, error) {
	h := handleOf(fid)
	if !h.open { // srv9p mistakes this for OEXEC
		return 0, errors.New("not open for read")
	}
	f, ok := h.node.(leaf)
	if !ok {
		return s.readDirectory(h, p, offset)
	}
	// v9fs holds back what it has read, and asks for more, until it gets nothing.
	// Only a read that comes after that may wait.
	if s.gate.linux.Load() && (h.short.Swap(false) || h.position == nil && offset > int64(f.stat().Length)) {
		return 0, nil
	}
	n, err := s.await(ctx, f, p, cmp.Or(h.position, &offset))
	h.short.Store(0 < n && n < len(p))
	return n, err
}

func (s *session) await(ctx context.Context, f leaf, p []byte, position *int64) (int, error) {
	n, news, err := f.read(p, position)
	if news == nil {
		return n, err
	}
	if err := s.reads.take(); err != nil {
		return 0, err
	}
	defer s.reads.release()
	ctx = s.gate.stepAside(ctx)
	for news != nil {
		select {
		case <-news:
			n, news, err = f.read(p, position)
		case <-ctx.Done():
			return 0, errors.New("interrupted")
		}
	}
	return n, err
}

// readDirectory goes on from a name, so that a removal cannot shift the listing.
func (s *session) readDirectory(h *handle, p []byte, offset int64) (n int, err error) {
	if offset == 0 {
		h.listed = ""
	}
	for _, entry := range h.node.(directory).list(h.listed) {
		d := s.describe(entry)
		encoded, err := d.Bytes()
		switch {
		case err != nil:
			return 0, err
		case len(encoded) <= len(p)-n:
			n, h.listed = n+copy(p[n:], encoded), d.Name
		case n == 0 && !s.gate.linux.Load(): // v9fs asks to fill the rest of its buffer
			return 0, errors.New("read too short for a directory entry")
		default:
			return n, nil
		}
	}
	return n, nil
}

// write appends, whatever the offset.
func (s *session) write(_ context.Context, fid *srv9p.Fid, p []byte, _ int64) (int, error) {
	h := handleOf(fid)
	defer h.settle()
	return len(p), h.node.(leaf).write(h.user, p)
}

func (s *session) describe(n node) *plan9.Dir {
	if s.gate.linux.Load() {
		return new(statForLinux(n.stat()))
	}
	return new(n.stat())
}

func (s *session) stat(_ context.Context, fid *srv9p.Fid) (*plan9.Dir, error) {
	return s.describe(handleOf(fid).node), nil
}

// wstat invites. Truncation and new times are ignored, as they come with a shell's >.
func (s *session) wstat(_ context.Context, fid *srv9p.Fid, change *plan9.Dir) error {
	h := handleOf(fid)
	rest := *change
	rest.Gid = ""
	if f, ok := h.node.(*file); ok && f.holdsMoves() && rest.IsNull() {
		return f.invite(h.user, change.Gid)
	}
	var truncation plan9.Dir
	truncation.Null()
	truncation.Length, truncation.Atime, truncation.Mtime = 0, change.Atime, change.Mtime
	f, ok := h.node.(leaf)
	if !ok || *change != truncation {
		return errOnlyGroup
	}
	// Linux 6.12 hides why a write fails, so refuse its move before that.
	if moves, ok := f.(*file); ok && moves.holdsMoves() && s.gate.linux.Load() {
		return moves.mayMove(h.user)
	}
	return f.mayWrite(h.user)
}

// sync answers a wstat that changes nothing. From v9fs, that is an fsync only if
// the file is open.
func (s *session) sync(_ context.Context, fid *srv9p.Fid) error {
	if s.gate.linux.Load() && !handleOf(fid).open {
		return errNoChgrp
	}
	return nil
}
