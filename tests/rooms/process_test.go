//go:build linux

// Package rooms tests gke serve and gke join as the separate programs that
// they are.
package rooms

import (
	"bufio"
	"bytes"
	"context"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"9fans.net/go/plan9/client"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/host/gofs"
	"github.com/gkekit/gkekit/internal/kittest"
)

const timeout = 10 * time.Minute

// A process is a program that a test has started, and will end.
type process struct {
	*exec.Cmd
	t      testing.TB
	lines  *bufio.Scanner
	stderr bytes.Buffer
}

func start(t testing.TB, dir, input string, command ...string) *process {
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	p := &process{Cmd: exec.CommandContext(ctx, command[0], command[1:]...), t: t}
	p.Dir, p.Stdin, p.Stderr = dir, strings.NewReader(input), &p.stderr
	p.WaitDelay = time.Second // Wine's services may hold the pipes open
	stdout, err := p.StdoutPipe()
	require.NoError(t, err)
	p.lines = bufio.NewScanner(stdout)
	require.NoError(t, p.Start())
	t.Cleanup(func() {
		cancel()
		p.finish()
	})
	return p
}

// await returns the next line of output that holds text.
func (p *process) await(text string) string {
	for p.lines.Scan() {
		if strings.Contains(p.lines.Text(), text) {
			return p.lines.Text()
		}
	}
	p.finish()
	require.FailNow(p.t, "the output ended", "%v never printed %q: %s", p.Args, text, &p.stderr)
	return ""
}

// finish waits for the exit, and returns its status and the rest of the output.
func (p *process) finish() (status int, output string) {
	for p.lines.Scan() {
		output += p.lines.Text() + "\n"
	}
	_ = p.Wait() // the status tells
	return p.ProcessState.ExitCode(), output
}

// A server is a process that has printed where it listens.
type server struct {
	*process
	address gofs.Address
}

// serve keeps its rooms in memory, unless it is given a folder.
func serve(t testing.TB, listen string, flags ...string) server {
	if !slices.Contains(flags, "--dir") {
		flags = append(flags, "--memory")
	}
	return listening(start(t, "", "", append([]string{kittest.GKE(t), "serve", "--listen", listen}, flags...)...))
}

func listening(p *process) server {
	_, text, _ := strings.Cut(p.await(" at "), " at ")
	address, err := gofs.ParseAddress(text)
	require.NoError(p.t, err)
	return server{p, address}
}

func (s server) dial() net.Conn {
	conn, err := s.address.Dial(s.t.Context())
	require.NoError(s.t, err)
	require.NoError(s.t, conn.SetDeadline(time.Now().Add(timeout)))
	s.t.Cleanup(func() { conn.Close() })
	return conn
}

func (s server) attach(user string) *client.Fsys {
	conn, err := client.NewConn(s.dial())
	require.NoError(s.t, err)
	fs, err := conn.Attach(nil, user, "")
	require.NoError(s.t, err)
	return fs
}

func (s server) open(fs *client.Fsys, name string, mode uint8) *client.Fid {
	fid, err := fs.Open(name, mode)
	require.NoError(s.t, err)
	return fid
}

func (s server) join(dir, input string, args ...string) *process {
	return start(s.t, dir, input, append([]string{kittest.GKE(s.t), "join", "--server", s.address.String()}, args...)...)
}

func (s server) stop() {
	require.NoError(s.t, s.Process.Signal(os.Interrupt))
	status, _ := s.finish()
	require.Zero(s.t, status)
	require.Regexp(s.t, `^(They are kept in .*\n)?$`, s.stderr.String())
}
