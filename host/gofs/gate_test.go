package gofs

import (
	"bytes"
	"context"
	"io"
	"net"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"9fans.net/go/plan9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// requireIdle waits until no goroutine is in srv9p, where all sessions and
// requests run.
func requireIdle(t *testing.T) {
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		var stacks strings.Builder
		require.NoError(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
		require.NotContains(t, stacks.String(), "srv9p")
	}, timeout, 10*time.Millisecond)
}

func TestFlushLosesNothing(t *testing.T) {
	s := start(t, Server{})
	alice, w := s.withRoom("alice"), s.reader()
	w.block(1, 0)
	w.send(plan9.Fcall{Type: plan9.Tflush, Tag: 2, Oldtag: 1})
	assert.Equal(t, "interrupted", w.receive().Ename)
	assert.EqualValues(t, plan9.Rflush, w.receive().Type)

	// Now the flush races with the move, and the client ignores what it flushed.
	for i := range 100 {
		move := string(rune('!' + i%90))
		w.block(1, i)
		var moved sync.WaitGroup
		moved.Go(func() { assert.NoError(t, alice.write("r/B", move)) })
		w.send(plan9.Fcall{Type: plan9.Tflush, Tag: 2, Oldtag: 1})
		require.EqualValues(t, []uint16{1, 2}, []uint16{w.receive().Tag, w.receive().Tag})
		require.Equal(t, move, string(w.ok(readRequest(1, i)).Data))
		moved.Wait()
		require.NoError(t, alice.write("r/W", "-"))
	}
}

func TestFlushesOfEachOther(t *testing.T) {
	w := start(t, Server{}).wire()
	for range 100 {
		w.send(plan9.Fcall{Type: plan9.Tflush, Tag: 1, Oldtag: 2})
		w.send(plan9.Fcall{Type: plan9.Tflush, Tag: 2, Oldtag: 1})
		require.EqualValues(t, []uint16{1, 2}, []uint16{w.receive().Tag, w.receive().Tag})
	}
}

func TestDroppedConnectionLeaksNothing(t *testing.T) {
	s := start(t, Server{})
	alice := s.withRoom("alice")
	alice.play("D4", "Q16")
	alice.conn.Close()
	for range 20 {
		w := s.reader()
		w.block(1, 2)
		w.block(2, 2)
		w.send(plan9.Fcall{Type: plan9.Tread, Tag: 3, Fid: fileFid, Offset: 2, Count: 1<<31 - 1})
		w.conn.Close()
	}
	requireIdle(t)
	s.attach("alice").play("C3")
	assert.Equal(t, "C3", string(s.reader().ok(readRequest(1, 2)).Data))
}

func TestShutdownEndsEverything(t *testing.T) {
	s := start(t, Server{})
	s.withRoom("alice")
	w := s.reader()
	w.block(1, 0)
	s.stop()
	_, err := plan9.ReadFcall(w.conn)
	assert.ErrorIs(t, err, io.EOF)
	requireIdle(t)
}

func TestClunkEndsItsReads(t *testing.T) {
	s := start(t, Server{})
	s.withRoom("alice")
	w := s.reader()
	w.block(1, 0)
	w.send(plan9.Fcall{Type: plan9.Tclunk, Tag: 2, Fid: fileFid})
	assert.ElementsMatch(t, []uint8{plan9.Rerror, plan9.Rclunk}, []uint8{w.receive().Type, w.receive().Type})
}

// The client library hands out a fid again as soon as it has sent the clunk.
func TestFidReusedBeforeItsClunkIsAnswered(t *testing.T) {
	w := start(t, Server{}).wire()
	var batch bytes.Buffer
	for tag := uint16(0); tag < 400; tag += 2 {
		require.NoError(t, plan9.WriteFcall(&batch, &plan9.Fcall{Type: plan9.Twalk, Tag: tag, Newfid: fileFid}))
		require.NoError(t, plan9.WriteFcall(&batch, &plan9.Fcall{Type: plan9.Tclunk, Tag: tag + 1, Fid: fileFid}))
	}
	_, err := batch.WriteTo(w.conn)
	require.NoError(t, err)
	for range 400 {
		require.Empty(t, w.receive().Ename)
	}
}

func TestBadRequests(t *testing.T) {
	s := start(t, Server{})
	s.withRoom("alice")
	version := plan9.Fcall{Type: plan9.Tversion, Tag: plan9.NOTAG, Msize: 23, Version: "9P2000"}
	w := wire{t, s.dial()}
	assert.Contains(t, w.call(version).Ename, "msize too small")
	assert.Contains(t, w.call(plan9.Fcall{Type: plan9.Tattach, Afid: plan9.NOFID}).Ename, "must be version")
	version.Msize, version.Version = 1<<20, "9P2000.L"
	assert.Equal(t, "9P2000", w.ok(version).Version)

	w = s.reader()
	assert.Contains(t, w.call(version).Ename, "session has begun")
	assert.Contains(t, w.call(plan9.Fcall{Type: plan9.Tauth, Afid: 9}).Ename, "not required")
	assert.Contains(t, w.call(plan9.Fcall{Type: plan9.Tread, Fid: rootFid, Count: 100}).Ename, "not open")
	w.block(1, 0)
	assert.Equal(t, "duplicate tag", w.call(readRequest(1, 0)).Ename)

	_, err := w.conn.Write([]byte("GET / HTTP/1.1\r\n\r\n"))
	require.NoError(t, err)
	_, err = plan9.ReadFcall(w.conn)
	assert.ErrorIs(t, err, io.EOF)
}

func TestLimitOfConnections(t *testing.T) {
	s := start(t, Server{MaxConnections: 2})
	alice := s.withRoom("alice")
	bob := s.attach("bob")
	_, err := s.tryAttach("carol")
	assert.EqualError(t, err, "too many connections: the limit is 2")
	alice.play("D4")
	bob.conn.Close()
	assert.Eventually(t, func() bool {
		_, err := s.tryAttach("carol")
		return err == nil
	}, timeout, 10*time.Millisecond)
}

func TestLimitsOfAConnection(t *testing.T) {
	s := start(t, Server{})
	s.withRoom("alice")
	w := s.reader()
	for tag := range uint16(maxWaiting) {
		w.send(readRequest(tag+1, 0))
	}
	assert.Contains(t, w.call(readRequest(0, 0)).Ename, "too many blocked reads")

	w = s.wire()
	for fid := uint32(1); fid < maxFids; fid++ {
		w.ok(plan9.Fcall{Type: plan9.Twalk, Newfid: fid})
	}
	extra := plan9.Fcall{Type: plan9.Twalk, Newfid: maxFids}
	assert.Contains(t, w.call(extra).Ename, "too many open files")
	w.ok(plan9.Fcall{Type: plan9.Tclunk, Fid: 1})
	w.ok(extra)
}

func TestConnectionsShareTheBlockedReads(t *testing.T) {
	s := start(t, Server{})
	s.withRoom("alice")
	greedy, modest := s.reader(), s.reader()
	for tag := range uint16(maxWaiting) {
		greedy.send(readRequest(tag+1, 0))
	}
	greedy.ok(plan9.Fcall{Type: plan9.Tstat, Fid: rootFid})
	for tag := range uint16(2 * ownWaiting) { // its own, and what the other has left
		modest.block(tag+1, 0)
	}
	assert.Contains(t, modest.call(readRequest(0, 0)).Ename, "too many blocked reads: the limit is 4096 on the server")
	s.reader().block(1, 0)

	greedy.conn.Close()
	assert.Eventually(t, func() bool {
		modest.send(readRequest(100, 0))
		modest.send(plan9.Fcall{Type: plan9.Tflush, Tag: 101, Oldtag: 100})
		refusal, _ := modest.receive(), modest.receive()
		return refusal.Ename == "interrupted"
	}, timeout, 10*time.Millisecond)
}

// A pipe has no buffer, so this client's first reply already jams.
func TestClientThatNeverReadsStallsOnlyItself(t *testing.T) {
	l := newLobby(1, 100)
	made, err := l.create("alice", "r", plan9.DMDIR)
	require.NoError(t, err)
	near, far := net.Pipe()
	go serveSession(t.Context(), far, l, func(string) error { return nil })
	w := wire{t, near}
	w.ok(plan9.Fcall{Type: plan9.Tversion, Msize: messageSize, Version: "9P2000"})
	w.ok(plan9.Fcall{Type: plan9.Tattach, Afid: plan9.NOFID, Uname: "carol"})
	w.ok(plan9.Fcall{Type: plan9.Twalk, Newfid: fileFid, Wname: []string{"r", "B"}})
	w.ok(plan9.Fcall{Type: plan9.Topen, Fid: fileFid})
	w.block(1, 0)
	for _, f := range []*file{made.(*room).black, made.(*room).white, made.(*room).black} {
		require.NoError(t, f.write("alice", []byte("move")))
	}
	near.Close()
	requireIdle(t)
}

// Whatever a client asks, in whatever order, the server lives, and answers each
// request once.
func TestAnyRequests(t *testing.T) {
	fids := rapid.Uint32Range(0, 3)
	names := rapid.SampledFrom([]string{"r", "r", "B", "W", "..", TermsFile, ResultFile, playersFile, "x"})
	requests := rapid.Custom(func(t *rapid.T) plan9.Fcall {
		var change plan9.Dir
		change.Null()
		change.Gid = names.Draw(t, "group")
		stat, _ := change.Bytes()
		return plan9.Fcall{
			Type: rapid.SampledFrom([]uint8{
				plan9.Twalk, plan9.Twalk, plan9.Topen, plan9.Tread, plan9.Twrite, plan9.Tcreate, plan9.Tflush, plan9.Tstat,
				plan9.Twstat, plan9.Tclunk, plan9.Tremove, plan9.Tattach, plan9.Tauth, plan9.Tversion, plan9.Rread,
			}).Draw(t, "type"),
			Fid: fids.Draw(t, "fid"), Newfid: fids.Draw(t, "newfid"), Oldtag: rapid.Uint16Max(9).Draw(t, "oldtag"),
			Afid: rapid.SampledFrom([]uint32{plan9.NOFID, 0, 3}).Draw(t, "afid"), Uname: "alice",
			Wname: rapid.SliceOfN(names, 0, 3).Draw(t, "path"), Name: names.Draw(t, "name"),
			Mode: rapid.Byte().Draw(t, "mode"), Perm: rapid.SampledFrom([]plan9.Perm{0, plan9.DMDIR}).Draw(t, "perm"),
			Offset: rapid.Uint64().Draw(t, "offset"), Count: rapid.Uint32().Draw(t, "count"),
			Data: []byte("move"), Stat: stat,
		}
	})
	scripts := rapid.SliceOfN(requests, 30, 60)
	for seed := range 60 {
		s := start(t, Server{})
		s.withRoom("alice")
		w, script := s.reader(), scripts.Example(seed)
		var want, got []uint16
		for i, request := range script {
			request.Tag = uint16(i)
			w.send(request)
		}
		for i := range uint16(len(script)) {
			w.send(plan9.Fcall{Type: plan9.Tflush, Tag: 1000 + i, Oldtag: i})
			want = append(want, i, 1000+i)
		}
		for range want {
			got = append(got, w.receive().Tag)
		}
		require.ElementsMatch(t, want, got, "seed %d", seed)
		s.stop()
	}
	requireIdle(t)
}

type flakyListener struct {
	net.Listener
	errs []error
}

func (l *flakyListener) Accept() (_ net.Conn, err error) {
	err, l.errs = l.errs[0], l.errs[1:]
	return nil, err
}

func TestAcceptOutlastsTemporaryErrors(t *testing.T) {
	listener := &flakyListener{errs: []error{&net.OpError{Err: context.DeadlineExceeded}, net.ErrWriteToConnected}}
	_, err := accept(t.Context(), listener)
	assert.ErrorIs(t, err, net.ErrWriteToConnected)
}
