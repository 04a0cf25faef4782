package gofs

import (
	"context"
	"net"
	"testing"
	"time"

	"9fans.net/go/plan9"
	"9fans.net/go/plan9/client"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const timeout = time.Minute

// A site is a server on a loopback port of its own.
type site struct {
	t    testing.TB
	addr string
	stop func()
}

func start(t testing.TB, server Server) site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		assert.NoError(t, server.Serve(ctx, listener))
	}()
	s := site{t, listener.Addr().String(), func() { cancel(); <-done }}
	t.Cleanup(s.stop)
	return s
}

func (s site) dial() net.Conn {
	conn, err := net.Dial("tcp", s.addr)
	require.NoError(s.t, err)
	require.NoError(s.t, conn.SetDeadline(time.Now().Add(timeout)))
	s.t.Cleanup(func() { conn.Close() })
	return conn
}

// A user is a connection of the 9P client library.
type user struct {
	*client.Fsys
	t    testing.TB
	conn net.Conn
}

func (s site) tryAttach(name string) (user, error) { return s.tryAttachTo(name, "") }

func (s site) tryAttachTo(name, tree string) (user, error) {
	conn := s.dial()
	session, err := client.NewConn(conn)
	if err != nil {
		return user{}, err
	}
	fs, err := session.Attach(nil, name, tree)
	if err != nil {
		conn.Close()
	}
	return user{fs, s.t, conn}, err
}

func (s site) attach(name string) user {
	u, err := s.tryAttach(name)
	require.NoError(s.t, err)
	return u
}

// withRoom returns the user, who has made the room "r".
func (s site) withRoom(name string) user {
	u := s.attach(name)
	require.NoError(s.t, u.mkdir("r"))
	return u
}

func (u user) mkdir(name string) error {
	fid, err := u.Create(name, plan9.OREAD, plan9.DMDIR|0o777)
	if err != nil {
		return err
	}
	return fid.Close()
}

func (u user) invite(file, guest string) error {
	return u.change(file, func(d *plan9.Dir) { d.Gid = guest })
}

func (u user) change(file string, edit func(*plan9.Dir)) error {
	var d plan9.Dir
	d.Null()
	edit(&d)
	return u.Wstat(file, &d)
}

func (u user) open(file string, mode uint8) *client.Fid {
	fid, err := u.Open(file, mode)
	require.NoError(u.t, err)
	return fid
}

func (u user) write(file, move string) error {
	fid, err := u.Open(file, plan9.OWRITE|plan9.OTRUNC)
	if err != nil {
		return err
	}
	defer fid.Close()
	_, err = fid.Write([]byte(move))
	return err
}

// play writes the moves to r/B and r/W in turn.
func (u user) play(moves ...string) {
	for i, move := range moves {
		require.NoError(u.t, u.write([]string{"r/B", "r/W"}[i%2], move))
	}
}

func (u user) list(dir string) (names []string) {
	entries, err := u.open(dir, plan9.OREAD).Dirreadall()
	require.NoError(u.t, err)
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

// read returns what one read gives, or else its error's text.
func read(fid *client.Fid) string {
	var buf [2 * MaxMove]byte
	n, err := fid.Read(buf[:])
	if err != nil {
		return err.Error()
	}
	return string(buf[:n])
}

// A wire is a client that sends single messages, as the library cannot: it has
// no flush, and does not tell when a read has reached the server.
type wire struct {
	t    testing.TB
	conn net.Conn
}

const (
	rootFid = 0
	fileFid = 1
)

func (s site) wire() wire {
	w := wire{s.t, s.dial()}
	w.ok(plan9.Fcall{Type: plan9.Tversion, Tag: plan9.NOTAG, Msize: 8192, Version: "9P2000"})
	w.ok(plan9.Fcall{Type: plan9.Tattach, Fid: rootFid, Afid: plan9.NOFID, Uname: "alice"})
	return w
}

// reader returns a wire that has r/B open as fileFid.
func (s site) reader() wire {
	w := s.wire()
	w.ok(plan9.Fcall{Type: plan9.Twalk, Fid: rootFid, Newfid: fileFid, Wname: []string{"r", "B"}})
	w.ok(plan9.Fcall{Type: plan9.Topen, Fid: fileFid})
	return w
}

func (w wire) send(request plan9.Fcall) { require.NoError(w.t, plan9.WriteFcall(w.conn, &request)) }

func (w wire) receive() *plan9.Fcall {
	reply, err := plan9.ReadFcall(w.conn)
	require.NoError(w.t, err)
	return reply
}

func (w wire) call(request plan9.Fcall) *plan9.Fcall {
	w.send(request)
	reply := w.receive()
	require.Equal(w.t, request.Tag, reply.Tag, "%v", reply)
	return reply
}

func (w wire) ok(request plan9.Fcall) *plan9.Fcall {
	reply := w.call(request)
	require.Equal(w.t, request.Type+1, reply.Type, "%v", reply)
	return reply
}

func readRequest(tag uint16, offset int) plan9.Fcall {
	return plan9.Fcall{Type: plan9.Tread, Tag: tag, Fid: fileFid, Offset: uint64(offset), Count: 100}
}

// block sends a read, and proves that it waits: a later request overtakes it.
func (w wire) block(tag uint16, offset int) {
	w.send(readRequest(tag, offset))
	w.ok(plan9.Fcall{Type: plan9.Tstat, Fid: rootFid})
}
