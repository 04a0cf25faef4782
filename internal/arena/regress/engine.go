package regress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/gtpserver"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/suspend"
)

// An Engine is what answers the problems.
type Engine struct {
	// Source is served as package gtpserver does, under Request's limits, threads and seed.
	Source  host.Source
	Request gkeabi.Request
	// Rules names the rule set, if it is not to be that of each record.
	Rules string
	// Dial, if set, starts the engine as a GTP program. If that knows loadsgf and
	// reg_genmove, it is sent the commands itself, and so can answer its own too.
	Dial func() (Program, error)
}

// A Program answers GTP commands. After an error it is only closed.
type Program interface {
	Ask(ctx context.Context, command string) (gtp.Reply, error)
	Close() error
}

// serve returns the engine as a Program whose server runs in this process.
func (e Engine) serve() Program {
	return gtpengine.Pipe(func(ctx context.Context, in io.Reader, out io.Writer) error {
		return gtpserver.Serve(ctx, in, out, gtpserver.Config{
			Rules: goban.Japanese, Limits: e.Request.Limits, Threads: max(e.Request.Threads, 1), Seed: &e.Request.Seed, Analyze: true,
			Open: func(opening context.Context) (*host.Engine, error) {
				engine, err := e.Source.Open(opening)
				if err == nil {
					context.AfterFunc(ctx, func() { engine.Close() }) // even one that hangs
				}
				return engine, err
			},
		})
	})
}

// A profile is what the first start of an engine has shown.
type profile struct {
	Engine
	name, version string
	direct        bool // it is asked through Dial
	knows         map[string]bool
	identity      host.Identity
	timeout       time.Duration
}

// identify finds out how to ask an engine, and what. It returns it running.
func identify(ctx context.Context, e Engine, timeout time.Duration) (p *profile, program Program, err error) {
	p = &profile{Engine: e, direct: e.Dial != nil, timeout: timeout}
	program, err = p.introduce(ctx)
	if err == nil && p.direct && (!p.knows["loadsgf"] || !p.knows["reg_genmove"]) {
		program.Close()
		p.direct = false
		program, err = p.introduce(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	if p.identity, err = e.Source.Identity(ctx); err != nil {
		program.Close()
		return nil, nil, err
	}
	return p, program, nil
}

func (p *profile) introduce(ctx context.Context) (Program, error) {
	program, commands, err := p.start(ctx)
	if err != nil {
		return nil, err
	}
	p.knows = map[string]bool{}
	for name := range strings.FieldsSeq(strings.ToLower(commands)) {
		p.knows[name] = true
	}
	name, errName := p.ask(ctx, program, "name")
	version, errVersion := p.ask(ctx, program, "version")
	if err := cmp.Or(errName, errVersion); err != nil {
		program.Close()
		return nil, err
	}
	p.name, p.version = name.Text, version.Text
	return program, nil
}

// start returns an engine that has shown that it runs, by listing its commands.
func (p *profile) start(ctx context.Context) (program Program, commands string, err error) {
	if err := arena.Unchanged(p.identity); err != nil {
		return nil, "", err
	}
	if !p.direct {
		program = p.serve()
	} else if program, err = p.Dial(); err != nil {
		return nil, "", err
	}
	reply, err := askWithin(ctx, program, "list_commands", max(p.timeout, defaultHangAfter))
	if err != nil {
		program.Close()
		return nil, "", fmt.Errorf("cannot start the engine: %w", err)
	}
	return program, reply.Text, nil
}

func (p *profile) ask(ctx context.Context, program Program, command string) (gtp.Reply, error) {
	return askWithin(ctx, program, command, p.timeout)
}

func askWithin(ctx context.Context, program Program, command string, timeout time.Duration) (gtp.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer suspend.AfterFunc(timeout, func() { cancel(fmt.Errorf("%w: no answer in %v", host.ErrHung, timeout)) }).Stop()
	reply, err := program.Ask(ctx, command)
	return reply, cmp.Or(context.Cause(ctx), err)
}

// can reports whether the engine has a command, or one that stands in for it.
func (p *profile) can(s *step) bool {
	return p.knows[s.name] || p.knows[map[string]string{"black": "play", "white": "play", "gg_genmove": "reg_genmove"}[s.name]]
}

// do sends a step in the engine's own terms, and returns the reply that counts.
func (p *profile) do(ctx context.Context, program Program, s *step) (gtp.Reply, error) {
	before, command, after := "", s.String(), []string(nil)
	switch {
	case s.load != nil && s.load.err != nil:
		return gtp.Reply{}, s.load.err
	case s.load != nil:
		path, remove, err := s.load.plainPath()
		if err != nil {
			return gtp.Reply{}, err
		}
		defer remove()
		if command = "loadsgf " + path; s.load.before > 0 {
			command += fmt.Sprint(" ", s.load.before)
		}
		if position, err := s.load.position(); err == nil && !p.direct {
			after = append(after, fmt.Sprint("komi ", position.Komi))
		}
	case s.name == "restricted_genmove" && !p.direct:
		command += " pass" // as GNU Go may, if none of the moves is any good
	case p.knows[s.name]:
	case s.name == "gg_genmove":
		if command = "reg_genmove " + s.args[0]; len(s.args) > 1 && !p.direct {
			before, after = "set_random_seed "+s.args[1], append(after, fmt.Sprint("set_random_seed ", p.Request.Seed))
		}
	default:
		command = "play " + command
	}
	if (s.load != nil || s.name == "boardsize") && !p.direct && p.Rules != "" {
		after = append(after, "kgs-rules "+p.Rules)
	}

	var answer gtp.Reply
	for _, line := range append([]string{before, command}, after...) {
		if line == "" {
			continue
		}
		reply, err := p.ask(ctx, program, line)
		if err != nil || reply.Failed {
			return reply, err
		} else if line == command {
			answer = reply
		}
	}
	return answer, nil
}

// plainPath returns a path of the record that is one word of GTP. If its own is
// not, or the game is not the file's first, that takes a copy.
func (l *load) plainPath() (path string, remove func(), err error) {
	if l.skipped == nil && !strings.ContainsFunc(l.path, func(r rune) bool { return r <= ' ' || r == '#' }) {
		return l.path, func() {}, nil
	}
	file, err := os.CreateTemp("", "gke-*.sgf")
	if err != nil {
		return "", nil, err
	}
	remove = func() { os.Remove(file.Name()) }
	_, err = file.Write(sgf.Marshal(l.game))
	if err = errors.Join(err, file.Close()); err != nil {
		remove()
	}
	return file.Name(), remove, err
}
