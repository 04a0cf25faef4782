package seat

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"path"
	"strings"
	"time"

	"9fans.net/go/plan9"
	"9fans.net/go/plan9/client"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host/gofs"
)

const connectTime = 20 * time.Second

var errLost = errors.New("lost the connection to the server")

// A room is a gofs room, seen from a client. It makes one request at a time:
// when a connection breaks, the 9P client wakes only one of those that wait.
type room struct {
	name, user string
	id         uint64 // tells it from another room of its name
	fs         *client.Fsys
	close      func()
	sides      [goban.White + 1]side
	out        *client.Fid
	verdict    *client.Fid // the result, open for writing: until we write it, the other seat waits
	result     *client.Fid
}

// A side is the file B or W.
type side struct {
	in     *client.Fid
	user   string // who may write it
	read   int    // moves that we have had
	offset int64  // and their bytes
}

// connect reaches the server, where the room need not exist. When ctx ends,
// every request fails.
func connect(ctx context.Context, server gofs.Address, user, name string) (*room, error) {
	if name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
		return nil, fmt.Errorf("%q is not the name of a room", name)
	}
	greeting, cancel := context.WithTimeout(ctx, connectTime)
	defer cancel()
	conn, err := server.Dial(greeting)
	if err != nil {
		return nil, fmt.Errorf("no server answers at %v: %w", server, err)
	}
	hangUp := func() { conn.Close() }
	defer context.AfterFunc(greeting, hangUp)()

	r := &room{name: name, user: user}
	session, err := client.NewConn(&wary{Conn: conn})
	if err == nil {
		r.fs, err = session.Attach(nil, user, "")
	}
	if err != nil {
		hangUp()
		return nil, fmt.Errorf("no 9P session with %v: %w", server, cmp.Or(greeting.Err(), err))
	}
	stop := context.AfterFunc(ctx, hangUp)
	r.close = func() { stop(); hangUp() }
	return r, nil
}

// wary stops the greeting of some other service, on a mistaken port, from being
// taken for the length of a message of a gigabyte or two.
type wary struct {
	net.Conn
	greeted bool
}

func (w *wary) Read(p []byte) (int, error) {
	if w.greeted || len(p) < 4 {
		return w.Conn.Read(p)
	}
	w.greeted = true
	n, err := io.ReadFull(w.Conn, p[:4])
	if err == nil && binary.LittleEndian.Uint32(p) > math.MaxUint16 {
		return 0, fmt.Errorf("it speaks something else, and began %q", p[:4])
	}
	return n, err
}

// refused tells an answer of the server's from a failure to reach it.
func refused(err error) bool { return errors.As(err, new(client.Error)) }

func (r *room) explain(doing string, err error) error {
	switch {
	case err == nil:
		return nil
	case refused(err):
		return fmt.Errorf("%s room %q: %w", doing, r.name, err)
	}
	return fmt.Errorf("%w: %w", errLost, err)
}

// creator returns who made the room, or "" if there is no such room.
func (r *room) creator() (string, error) {
	dir, err := r.fs.Stat(r.name)
	switch {
	case refused(err):
		return "", nil
	case err != nil:
		return "", r.explain("finding", err)
	}
	return dir.Uid, nil
}

// settings returns the text of the room's settings, or nil if it states none.
func (r *room) settings() ([]byte, error) {
	fid, err := r.fs.Open(path.Join(r.name, gofs.TermsFile), plan9.OREAD)
	if refused(err) {
		return nil, nil
	}
	var text []byte
	if err == nil {
		defer fid.Close()
		text, err = io.ReadAll(io.LimitReader(fid, gofs.MaxMove))
	}
	return text, r.explain("reading the settings of", err)
}

func (r *room) create() error {
	fid, err := r.fs.Create(r.name, plan9.OREAD, plan9.DMDIR|0o755)
	if err == nil {
		err = fid.Close()
	} else if creator, _ := r.creator(); creator == r.user {
		return nil // the user's other seat was quicker
	}
	return r.explain("creating", err)
}

// state writes the settings, unless the room has some or a game has begun.
func (r *room) state(settings []byte) error {
	fid, err := r.fs.Create(path.Join(r.name, gofs.TermsFile), plan9.OWRITE, 0o444)
	if err == nil {
		defer fid.Close()
		_, err = fid.Write(settings)
	}
	if refused(err) {
		return nil
	}
	return r.explain("writing the settings of", err)
}

// announce writes the result, if the server takes it: the room may have gone.
func (r *room) announce(result string) error {
	if r.verdict == nil {
		return nil
	}
	_, err := r.verdict.Write([]byte(result[:min(len(result), gofs.MaxMove-1)] + "\n"))
	if err == nil || refused(err) {
		r.verdict = nil
	}
	if refused(err) {
		return nil
	}
	return r.explain("ending the game in", err)
}

// results returns what the players have written as the result. It waits for a
// seat that is still counting.
func (r *room) results() ([]string, error) {
	if r.result == nil {
		return nil, nil
	}
	var results []string
	text := make([]byte, gofs.MaxMove)
	_, _ = r.result.Seek(0, io.SeekStart) // asks nothing of the server
	for {
		n, err := r.result.Read(text)
		if n > 0 {
			results = append(results, strings.TrimSpace(string(text[:n])))
			continue
		} else if errors.Is(err, io.EOF) { // or a broken connection, until the server is asked again
			_, err = r.result.Stat()
		}
		return results, r.explain("reading the result of", err)
	}
}

// whyEnded explains an end of file where a move was due.
func (r *room) whyEnded() error {
	var text [gofs.MaxMove]byte
	if n, _ := r.result.Read(text[:]); n > 0 {
		return fmt.Errorf("a player has ended the game in room %q, with the result %.200q", r.name, strings.TrimSpace(string(text[:n])))
	}
	return fmt.Errorf("room %q was removed before the game ended", r.name)
}

func (r *room) remove() error { return r.explain("removing", r.fs.Remove(r.name)) }

func (r *room) file(c goban.Color) string { return path.Join(r.name, c.Letter()) }

func (r *room) invite(c goban.Color, guest string) error {
	var change plan9.Dir
	change.Null()
	change.Gid = guest
	return r.explain("inviting to", r.fs.Wstat(r.file(c), &change))
}

func (r *room) open(own goban.Color) (err error) {
	for _, c := range []goban.Color{goban.Black, goban.White} {
		if r.sides[c].in, err = r.fs.Open(r.file(c), plan9.OREAD); err != nil {
			return r.explain("opening", err)
		}
	}
	r.id = r.sides[goban.Black].in.Qid().Path
	if r.result, err = r.fs.Open(path.Join(r.name, gofs.ResultFile), plan9.OREAD); err != nil {
		return r.explain("opening", err)
	}
	r.verdict, _ = r.fs.Open(path.Join(r.name, gofs.ResultFile), plan9.OWRITE)
	r.out, err = r.fs.Open(r.file(own), plan9.OWRITE)
	return r.explain(fmt.Sprintf("%s cannot play %v in", r.user, own), err)
}

// resume goes on where an earlier connection to the same room was.
func (r *room) resume(old *room, own goban.Color) error {
	dir, err := r.fs.Stat(r.file(goban.Black))
	if refused(err) || err == nil && dir.Qid.Path != old.id {
		return fmt.Errorf("%w: the server no longer has room %q as it was; gke serve --memory keeps no rooms", errGone, r.name)
	}
	r.sides = old.sides
	return r.open(own)
}

// written returns how many moves c has made, and notes who plays c.
func (r *room) written(c goban.Color) (int, error) {
	dir, err := r.sides[c].in.Stat()
	if err != nil {
		return 0, r.explain("watching", err)
	}
	r.sides[c].user = dir.Gid
	return int(dir.Qid.Vers), nil
}

func (r *room) movesRead() int { return r.sides[goban.Black].read + r.sides[goban.White].read }

// read waits for c's next move.
func (r *room) read(c goban.Color) (string, error) {
	var move [gofs.MaxMove]byte
	_, _ = r.sides[c].in.Seek(r.sides[c].offset, io.SeekStart) // asks nothing of the server
	n, err := r.sides[c].in.Read(move[:])
	if err != nil && !errors.Is(err, io.EOF) {
		return "", r.explain("reading", err)
	}
	// The first move tells us who has come. And a broken connection looks like
	// the end of the file, until the server is asked again.
	if r.sides[c].read == 0 || n == 0 {
		if _, err := r.written(c); err != nil {
			return "", err
		}
	}
	if n == 0 {
		return "", r.whyEnded()
	}
	r.sides[c].read++
	r.sides[c].offset += int64(n)
	return strings.TrimSpace(string(move[:n])), nil
}

// write sends c's next move. If it is sent again, it may have arrived before.
func (r *room) write(c goban.Color, move string, again bool) error {
	// If a twin has moved and been answered while we thought, the turn rule
	// would let our stale move through.
	n, err := r.written(c)
	if err != nil {
		return err
	}
	if again && n == r.sides[c].read+1 {
		return nil
	}
	if n != r.sides[c].read {
		return fmt.Errorf("another client is playing %v in room %q", c, r.name)
	}
	_, err = r.out.Write([]byte(move + "\n"))
	return r.explain("moving in", err)
}
