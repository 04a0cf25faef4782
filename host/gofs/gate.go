package gofs

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"

	"9fans.net/go/plan9"
)

const (
	messageSize = 4096 // both the least that a client may ask for and what it gets
	headerSize  = 7    // size[4] type[1] tag[2]

	// A blocked read takes 10 KiB.
	ownWaiting = 4
	maxWaiting = 4096
)

// A gate stands between a connection and srv9p, which trusts its client too
// far. Left alone, srv9p
//
//   - starts a goroutine for each request, without limit and in no order, so
//     that a fid reused straight after its clunk may be a "duplicate", and two
//     flushes can wait for each other for ever;
//   - never cancels the blocked reads of a connection that has gone;
//   - allocates up to 2 GiB for a read, if the message size is tiny or the
//     connection has just dropped, and silently drops replies that do not fit.
//
// The gate lets in one request at a time: the next enters when the last has
// been answered, or is a read that has stepped aside to wait.
type gate struct {
	conn   net.Conn
	in     *bufio.Reader
	unread []byte // the part of current that srv9p has yet to read

	current message
	vacant  chan struct{} // holds a token while no request is current
	agreed  bool          // a version request has come
	begun   bool          // and another request after it
	linux   atomic.Bool   // the client is v9fs

	mu      sync.Mutex
	waiting map[uint16]waiter // by tag
}

// A waiter is a blocked read.
type waiter struct {
	fid    uint32
	cancel context.CancelFunc
}

// A message is 9P as it travels, at least headerSize long.
type message []byte

func (m message) kind() uint8 { return m[4] }
func (m message) tag() uint16 { return binary.LittleEndian.Uint16(m[5:]) }

// argument returns the first field: a fid, or the size that a version offers.
func (m message) argument() uint32 {
	if len(m) < headerSize+4 {
		return 0
	}
	return binary.LittleEndian.Uint32(m[headerSize:])
}

func newGate(conn net.Conn) *gate {
	g := &gate{
		conn: conn, in: bufio.NewReaderSize(conn, messageSize),
		vacant: make(chan struct{}, 1), waiting: make(map[uint16]waiter),
	}
	g.vacant <- struct{}{}
	return g
}

// Read gives srv9p the requests that may enter.
func (g *gate) Read(p []byte) (int, error) {
	for len(g.unread) == 0 {
		request, err := g.receive()
		<-g.vacant // after an error too: srv9p must not wind up under a request
		if err != nil {
			return 0, err
		}
		if err := g.admit(request); err != nil {
			g.refuse(request, err)
			continue
		}
		g.current, g.unread = request, request
	}
	n := copy(p, g.unread)
	g.unread = g.unread[n:]
	return n, nil
}

func (g *gate) receive() (message, error) {
	header, err := g.in.Peek(4)
	if err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(header)
	if size < headerSize || size > messageSize {
		return nil, plan9.ProtocolError("invalid length")
	}
	request := make(message, size)
	_, err = io.ReadFull(g.in, request)
	return request, err
}

func (g *gate) admit(request message) error {
	isVersion := request.kind() == plan9.Tversion
	switch {
	case isVersion && g.begun:
		return errors.New("the session has begun: connect again for a new one")
	case isVersion && request.argument() < messageSize:
		return fmt.Errorf("msize too small: the least is %d", messageSize)
	case !isVersion && !g.agreed:
		return errors.New("the first request must be version")
	}
	if g.agreed, g.begun = true, !isVersion; isVersion {
		g.linux.Store(asksForLinux(request))
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	if _, taken := g.waiting[request.tag()]; taken {
		return errors.New("duplicate tag")
	}
	if request.kind() == plan9.Tclunk || request.kind() == plan9.Tremove {
		for _, w := range g.waiting {
			if w.fid == request.argument() {
				w.cancel()
			}
		}
	}
	return nil
}

func (g *gate) refuse(request message, reason error) {
	if plan9.WriteFcall(g.conn, &plan9.Fcall{Type: plan9.Rerror, Tag: request.tag(), Ename: reason.Error()}) != nil {
		g.conn.Close()
	}
	g.vacant <- struct{}{}
}

// stepAside lets later requests pass the current one, a read that must wait.
// The context ends with a flush of the read, its fid or the connection.
func (g *gate) stepAside(ctx context.Context) context.Context {
	g.mu.Lock()
	defer g.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	g.waiting[g.current.tag()] = waiter{g.current.argument(), cancel}
	g.vacant <- struct{}{}
	return ctx
}

// Write sends one reply of srv9p's. It reports no error, which srv9p would
// only log, and hangs up instead.
func (g *gate) Write(reply []byte) (int, error) {
	tag := message(reply).tag()
	g.mu.Lock()
	_, waited := g.waiting[tag]
	delete(g.waiting, tag) // before the client can use the tag again
	g.mu.Unlock()

	sent := message(reply)
	if sent.kind() == plan9.Rerror && g.linux.Load() {
		sent = errorForLinux(sent)
	}
	if _, err := g.conn.Write(sent); err != nil {
		g.conn.Close()
	}
	if !waited {
		g.vacant <- struct{}{}
	}
	return len(reply), nil
}

// Close hangs up, and ends the blocked reads.
func (g *gate) Close() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, w := range g.waiting {
		w.cancel()
	}
	return g.conn.Close()
}
