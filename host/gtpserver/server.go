// Package gtpserver serves a gke engine over GTP, to boards such as Sabaki,
// GoGui and Lizzie, and to game servers.
package gtpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync/atomic"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/host"
)

// A Config says which engine to serve, and how. Only Open is required.
type Config struct {
	// Open starts a copy of the engine, as host.Source.Open does. It is called again
	// after the engine has crashed or hung. Serve closes what it returns.
	Open func(ctx context.Context) (*host.Engine, error)
	// Name and Version replace the engine's own.
	Name, Version string

	Rules goban.Rules
	// Limits bound each move and each question, but not live analysis. The
	// controller's time settings come on top of them.
	Limits  gkeabi.Limits
	Threads int
	// Seed, if nil, is drawn anew for each game, so that games differ.
	Seed *uint32
	// Ponder lets the engine think on the opponent's time, if it can be stopped.
	Ponder bool
	// Analyze has reg_genmove and restricted_genmove name the best move of an
	// analysis, if the engine has best moves, in place of the move that it would play.
	Analyze bool
	// Warn, if set, is told what GTP has no way to say, such as that a count
	// contradicts the engine's own score.
	Warn func(message string)
	// Commands are added to the server's own, by name.
	Commands map[string]Command
}

// A Command returns the text of its reply. It may call analyze, which runs a job
// on the current position.
type Command func(args []string, analyze func() (host.Result, error)) (string, error)

// Serve answers commands until quit, the end of input or the end of ctx.
// A read of in that is under way then is left to finish by itself.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{config: config, out: out, input: make(chan input)}
	s.player = &host.Player{Open: config.Open, Warn: config.Warn}
	defer s.player.Close()
	defer s.endPonder()
	// Some engines know their features only once they are prepared.
	if err := s.player.Prepare(ctx); err != nil {
		return err
	}
	s.info, s.gameSeed = s.player.Info(), rand.Uint32()
	s.commands = s.commandTable()
	if err := s.addCommands(); err != nil {
		return err
	}
	s.resetClocks()
	side := min(max(19, s.info.MinSize), s.info.MaxSize)
	if err := s.start(goban.Position{Size: goban.Square(side), Rules: config.Rules, Komi: config.Rules.DefaultKomi(0)}); err != nil {
		return err
	}

	go s.read(ctx, in)
	for !s.quitting && s.writeErr == nil {
		next := s.next(ctx)
		if errors.Is(next.err, io.EOF) || ctx.Err() != nil {
			break
		} else if next.err != nil && !errors.Is(next.err, gtp.ErrTooLong) {
			return fmt.Errorf("reading commands: %w", next.err)
		}
		s.answer(ctx, next)
	}
	return s.writeErr
}

type server struct {
	config   Config
	commands map[string]command
	game     *goban.Game
	known    known
	clocks

	player     *host.Player
	info       host.Info
	gameSeed   uint32
	stopPonder func() // nil unless pondering

	input     chan input
	peeked    *input // what ended a stream
	interrupt atomic.Pointer[context.CancelFunc]
	quitting  bool

	out      io.Writer
	writeErr error
}

type input struct {
	line string
	err  error
}

// read runs ahead of the commands, since input ends a stream.
func (s *server) read(ctx context.Context, in io.Reader) {
	for lines := gtp.NewReader(in); ; {
		line, err := lines.ReadLine()
		if interrupt := s.interrupt.Load(); interrupt != nil && strings.TrimSpace(line) == "# interrupt" {
			(*interrupt)()
		}
		select {
		case s.input <- input{line, err}:
		case <-ctx.Done():
			return
		}
		if err != nil && !errors.Is(err, gtp.ErrTooLong) {
			return
		}
	}
}

func (s *server) next(ctx context.Context) (next input) {
	if s.peeked != nil {
		next, s.peeked = *s.peeked, nil
		return next
	}
	select {
	case next = <-s.input:
	case <-ctx.Done():
	}
	return next
}

// A call is a command that is being answered.
type call struct {
	gtp.Command
	line      string
	streaming bool // the reply's first line has gone out
}

func (s *server) answer(ctx context.Context, in input) {
	parsed, ok := gtp.ParseCommand(in.line)
	if !ok {
		return
	}
	c := &call{Command: parsed, line: in.line}
	text, err := "", in.err
	if err == nil {
		text, err = s.execute(ctx, c)
	}
	switch {
	case c.streaming && err != nil: // too late for a "?"
		s.write("error " + oneLine(err.Error()) + "\n\n")
	case c.streaming:
		s.write("\n")
	case err != nil:
		s.write(gtp.Reply{ID: c.ID, Failed: true, Text: err.Error()}.String())
	default:
		s.write(gtp.Reply{ID: c.ID, Text: text}.String())
	}
}

func (s *server) execute(ctx context.Context, c *call) (string, error) {
	command, ok := s.commands[strings.ToLower(c.Name)]
	if !ok {
		return "", errUnknownCommand
	}
	if err := command.check(c); err != nil {
		return "", err
	}
	if !command.quiet {
		s.endPonder()
	}
	job, interrupt := context.WithCancel(ctx)
	defer interrupt()
	s.interrupt.Store(&interrupt)
	text, err := command.run(job, c)
	if err == nil && command.ponders {
		s.ponder(ctx)
	}
	return text, err
}

// streamLine sends a line of a reply at once.
func (s *server) streamLine(c *call, line string) {
	if !c.streaming {
		c.streaming = true
		line = "=" + c.ID + "\n" + line
	}
	s.write(line + "\n")
}

func (s *server) write(text string) {
	if s.writeErr == nil {
		_, s.writeErr = io.WriteString(s.out, text)
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
