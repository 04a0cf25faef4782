// Package gofs is a 9P2000 file server for two-player, turn-based games.
//
// Making a directory in the root makes a room, which holds the files B and W.
// A write to one is a move, and a read waits for the next move and returns it.
// The server knows no game: its one rule is that the files take turns, until a
// player writes the result.
//
// 9P takes a user's name on trust, so the server asks the system who has connected.
// Its own user and root may take any name, and any other user only their own.
package gofs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gkekit/gkekit/internal/peer"
)

// MaxMove is the most bytes in one write. It is well below the size of a 9P
// message, so a longer move is refused whole and never cut in two.
const MaxMove = 2048

// The limits of a Server that sets none.
const (
	DefaultMaxRooms       = 1024
	DefaultMaxConnections = 4096
	DefaultMaxGame        = 256 << 10
)

const (
	// A client past the limit is kept for long enough to be told so.
	maxRefusals = 64
	refusalTime = 10 * time.Second

	acceptPause = 100 * time.Millisecond
)

// A Server serves game rooms. The zero value keeps them in memory, and uses the
// default limits.
type Server struct {
	MaxRooms       int
	MaxConnections int
	MaxGame        int // bytes in both files of a room together
	// Dir, if set, is a folder that keeps the rooms from one Serve to the next.
	// Each change is on disk before it is answered.
	Dir string
	// AllowRemote lets a client take any name if the system cannot tell who it is,
	// as for one on another machine. Otherwise such a client is refused.
	AllowRemote bool
}

// Serve serves rooms until ctx ends, and then returns nil.
// It closes the listener and every connection before it returns.
func (s Server) Serve(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	rooms := newLobby(cmp.Or(s.MaxRooms, DefaultMaxRooms), cmp.Or(s.MaxGame, DefaultMaxGame))
	if s.Dir != "" {
		unlock, err := rooms.restore(s.Dir)
		if err != nil {
			return err
		}
		defer unlock()
	}
	var sessions sync.WaitGroup
	defer sessions.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { listener.Close() })

	most := cmp.Or(s.MaxConnections, DefaultMaxConnections)
	admitted, refused := semaphore.NewWeighted(int64(most)), semaphore.NewWeighted(maxRefusals)
	for {
		conn, err := accept(ctx, listener)
		switch {
		case err != nil && ctx.Err() != nil:
			return nil
		case err != nil:
			return err
		case admitted.TryAcquire(1):
			sessions.Go(func() {
				defer admitted.Release(1)
				serveSession(ctx, conn, rooms, s.names(peer.Of(conn)))
			})
		case refused.TryAcquire(1):
			_ = conn.SetDeadline(time.Now().Add(refusalTime)) // fails only once closed
			sessions.Go(func() {
				defer refused.Release(1)
				serveSession(ctx, conn, rooms, func(string) error { return fmt.Errorf("too many connections: the limit is %d", most) })
			})
		default:
			conn.Close()
		}
	}
}

// names returns a function that says why a client may not take a name, if it may
// not. Its arguments are the results of peer.Of.
func (s Server) names(user peer.User, err error) func(name string) error {
	return func(name string) error {
		switch {
		case err != nil && s.AllowRemote, err == nil && user.IsSelfOrRoot():
			return nil
		case err != nil:
			return fmt.Errorf("permission denied: the server cannot tell whose connection this is: %w", err)
		case name != user.Name():
			return fmt.Errorf("permission denied: you are %s, and can take no other name", user.Name())
		}
		return nil
	}
}

// accept outlasts a shortage of file descriptors, which must not end the games
// under way.
func accept(ctx context.Context, listener net.Listener) (net.Conn, error) {
	for {
		conn, err := listener.Accept()
		var passing interface{ Temporary() bool }
		if !errors.As(err, &passing) || !passing.Temporary() || ctx.Err() != nil {
			return conn, err
		}
		time.Sleep(acceptPause)
	}
}
