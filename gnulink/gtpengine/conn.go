package gtpengine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gkekit/gkekit/goban/gtp"
)

// A Conn is a GTP program that is sent commands as they are, for those that the
// engine's jobs have no place for. Use it from one goroutine at a time.
type Conn struct{ client }

// Dial starts a program from a command line such as the option command takes.
func Dial(line string) (*Conn, error) {
	if strings.TrimSpace(line) == "" {
		return nil, errors.New("no GTP program to run")
	}
	command, err := findCommand(line, "")
	if err != nil {
		return nil, err
	}
	process, err := start(command)
	if err != nil {
		return nil, fmt.Errorf("cannot start the GTP program: %w", err)
	}
	return &Conn{client{process: process, replies: gtp.NewReader(process.stdout)}}, nil
}

// Pipe returns a Conn to a function that reads commands from in and writes replies
// to out. It is to return at the end of its input, or of ctx.
func Pipe(serve func(ctx context.Context, in io.Reader, out io.Writer) error) *Conn {
	process := startFunc(serve)
	return &Conn{client{process: process, replies: gtp.NewReader(process.stdout)}}
}

// Ask sends one command. A refusal is a reply too. After an error, which the end
// of ctx is one cause of, the program is gone.
func (c *Conn) Ask(ctx context.Context, command string) (gtp.Reply, error) {
	if c.ended() {
		return gtp.Reply{}, gtp.ErrCrashed
	}
	text, err := c.await(ctx, 0, command)
	if r, ok := errors.AsType[*refusal](err); ok {
		return gtp.Reply{Failed: true, Text: r.reason}, nil
	}
	return gtp.Reply{Text: text}, err
}

// Close ends the program.
func (c *Conn) Close() error {
	c.quit()
	return nil
}
