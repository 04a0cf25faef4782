package gofs

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"

	"9fans.net/go/plan9"
	"9fans.net/go/plan9/srv9p"
)

const maxFids = 4096 // on one connection

var (
	errNoAuth    = errors.New("authentication not required")
	errOnlyGroup = errors.New("permission denied: only the group of B or W can be changed")
	errOnlyRooms = errors.New("permission denied: only a whole room can be removed")
)

// A session answers the requests of one connection. Its gate runs them one at
// a time, except for reads that have stepped aside. It does not use srv9p.Tree,
// which changes and reads its files' stats without a lock.
type session struct {
	gate    *gate
	lobby   *lobby
	refusal error // why this client may not attach, if it may not
	fids    atomic.Int32
}

// A handle is what a fid stands for.
type handle struct {
	user string
	node node

	open    bool
	entries []node // a directory as it was when its listing began
	// position replaces the client's offset in a file that is open both ways,
	// since writes advance that offset too.
	position *int64
}

func serveSession(ctx context.Context, conn net.Conn, l *lobby, refusal error) {
	s := &session{gate: newGate(conn), lobby: l, refusal: refusal}
	defer s.gate.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	server := srv9p.Server{
		Msize: messageSize,
		Auth: func(context.Context, *srv9p.Fid, string, string) (plan9.Qid, error) {
			return plan9.Qid{}, errNoAuth
		},
		Attach: s.attach, Walk: s.walk, Clunk: s.clunk,
		Open: s.open, Create: s.create, Remove: s.remove,
		Read: s.read, Write: s.write, Stat: s.stat, Wstat: s.wstat,
	}
	server.Serve(s.gate, s.gate)
}

func handleOf(fid *srv9p.Fid) *handle { return fid.Aux().(*handle) }

// bind makes fid, new or not, stand for n.
func (s *session) bind(fid *srv9p.Fid, user string, n node) error {
	if fid.Aux() == nil {
		if s.fids.Load() >= maxFids {
			return fmt.Errorf("too many open files: the limit is %d on a connection", maxFids)
		}
		s.fids.Add(1)
	}
	fid.SetAux(&handle{user: user, node: n})
	return nil
}

func (s *session) clunk(fid *srv9p.Fid) {
	if fid.Aux() != nil {
		s.fids.Add(-1)
	}
}

func (s *session) attach(_ context.Context, fid, afid *srv9p.Fid, user, tree string) (plan9.Qid, error) {
	switch {
	case s.refusal != nil:
		return plan9.Qid{}, s.refusal
	case afid != nil:
		return plan9.Qid{}, errNoAuth
	case tree != "" && tree != "/":
		return plan9.Qid{}, srv9p.Ebadattach
	}
	if err := checkName("user", user); err != nil {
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
		if ok {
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
	if f, ok := h.node.(*file); ok && (mode&accessBits != plan9.OREAD || mode&plan9.OTRUNC != 0) {
		if err := f.mayWrite(h.user); err != nil {
			return err
		}
	}
	if mode&accessBits == plan9.ORDWR {
		h.position = new(int64)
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
	f, ok := h.node.(*file)
	if !ok {
		return readDirectory(fid, p, offset)
	}
	position := h.position
	if position == nil {
		position = &offset
	}
	n, news := f.read(p, position)
	if news == nil {
		return n, nil
	}
	ctx, err := s.gate.stepAside(ctx)
	if err != nil {
		return 0, err
	}
	for news != nil {
		select {
		case <-news:
			n, news = f.read(p, position)
		case <-ctx.Done():
			return 0, errors.New("interrupted")
		}
	}
	return n, nil
}

func readDirectory(fid *srv9p.Fid, p []byte, offset int64) (int, error) {
	h := handleOf(fid)
	if offset == 0 {
		h.entries = h.node.(directory).list()
	}
	more := false
	n, err := fid.ReadDir(p, offset, func(i int, d *plan9.Dir) bool {
		if more = i < len(h.entries); more {
			*d = h.entries[i].stat()
		}
		return more
	})
	if n == 0 && more {
		return 0, errors.New("read too short for a directory entry")
	}
	return n, err
}

// write appends, whatever the offset.
func (s *session) write(_ context.Context, fid *srv9p.Fid, p []byte, _ int64) (int, error) {
	h := handleOf(fid)
	return len(p), h.node.(*file).write(h.user, p)
}

func (s *session) stat(_ context.Context, fid *srv9p.Fid) (*plan9.Dir, error) {
	return new(handleOf(fid).node.stat()), nil
}

func (s *session) wstat(_ context.Context, fid *srv9p.Fid, change *plan9.Dir) error {
	h := handleOf(fid)
	rest := *change
	rest.Gid = ""
	if f, ok := h.node.(*file); ok && f != f.room.settings && rest.IsNull() {
		return f.invite(h.user, change.Gid)
	}
	return errOnlyGroup
}
