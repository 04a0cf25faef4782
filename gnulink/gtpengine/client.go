package gtpengine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/internal/stop"
)

// stopGrace is how long a stopped job waits for an answer. GTP cannot
// interrupt a command, so after that the program is ended.
const stopGrace = 2 * time.Second

// A client is the controller's end of a conversation with a process.
type client struct {
	process *process
	replies *gtp.Reader
	timeout time.Duration
	log     *slog.Logger // may be nil
}

// ask sends a command that needs no thought, and returns the reply's text.
func (c *client) ask(ctx context.Context, format string, args ...any) (string, error) {
	return c.await(ctx, c.timeout, fmt.Sprintf(format, args...))
}

// tell is ask for a command whose reply is empty.
func (c *client) tell(ctx context.Context, format string, args ...any) error {
	_, err := c.ask(ctx, format, args...)
	return err
}

// await sends a command that needs thought, and waits for its reply up to limit,
// or with none, until the job is stopped.
func (c *client) await(ctx context.Context, limit time.Duration, command string) (text string, err error) {
	err = c.guard(ctx, limit, command, func(func()) error {
		if err := c.send(command); err != nil {
			return err
		}
		text, err = c.receive(command, nil)
		return err
	})
	return text, err
}

func (c *client) send(command string) error {
	if c.log != nil {
		c.log.Debug("gtp", "send", command)
	}
	_, err := io.WriteString(c.process.stdin, command+"\n")
	return err
}

func (c *client) receive(command string, stream func(line string)) (string, error) {
	reply, err := c.replies.ReadReply(stream)
	if c.log != nil && err == nil {
		c.log.Debug("gtp", "reply", reply.Text, "failed", reply.Failed)
	}
	if reply.Failed {
		return "", &refusal{command, reply.Text}
	}
	return reply.Text, err
}

// guard runs an exchange. It kills a program that is late, which ends the
// exchange too, and says why a program has ended. The timeout begins when ctx
// is out of time, or when the exchange calls due.
func (c *client) guard(ctx context.Context, limit time.Duration, command string, exchange func(due func()) error) error {
	watch, giveUp := context.WithCancelCause(context.Background())
	defer giveUp(nil)
	spare := context.AfterFunc(watch, c.process.kill)
	timeout, stopGrace := c.timeout, stopGrace
	if c.process.linked {
		stopGrace = linkedStopGrace
	}
	giveUpAfter := func(grace time.Duration, cause error) {
		// A ticker drops the ticks that it misses, so a suspension of ours is not
		// held against the program.
		const ticks = 20
		ticker := time.NewTicker(max(grace/ticks, 1))
		defer ticker.Stop()
		for range ticks {
			select {
			case <-ticker.C:
			case <-watch.Done():
				return
			}
		}
		giveUp(cause)
	}
	if limit > 0 {
		go giveUpAfter(limit, gtp.ErrHung)
	}
	defer afterStop(ctx, func() { giveUpAfter(stopGrace, context.Canceled) })()
	defer context.AfterFunc(ctx, func() {
		if !stopped(ctx) {
			giveUpAfter(timeout, gtp.ErrHung)
		}
	})()

	err := exchange(func() { go giveUpAfter(timeout, gtp.ErrHung) })
	killed := !spare()
	if !killed && (err == nil || refused(err)) {
		return err
	}
	process := c.process
	c.process = nil
	process.end(time.Second)
	switch cause := context.Cause(watch); {
	case killed && errors.Is(cause, context.Canceled):
		return cause
	case killed:
		err = gkeabi.FailureHang.Wrap(fmt.Errorf("%w: no answer to %.80q, even after the timeout of %v", gtp.ErrHung, command, timeout))
	case process.err != nil:
		err = process.err
	case errors.Is(err, gtp.ErrTooLong):
		err = fmt.Errorf("the GTP program's answer to %.80q is %w", command, err)
	default:
		err = gkeabi.FailureCrash.Wrap(fmt.Errorf("%w at %.80q: %s", gtp.ErrCrashed, command, process.status))
	}
	if output := process.stderr.String(); output != "" {
		err = fmt.Errorf("%w; its last output:\n%s", err, output)
	}
	return err
}

// ended reports whether the process is gone, after which nothing may be sent.
func (c *client) ended() bool { return c.process == nil }

// quit asks the program to leave, and sees to it that it does.
func (c *client) quit() {
	if c.ended() {
		return
	}
	go func(stdout io.Reader) { _, _ = io.Copy(io.Discard, stdout) }(c.process.stdout) // its last reply must not block
	defer time.AfterFunc(time.Second, c.process.kill).Stop()                           // if the write blocks
	_ = c.send("quit")                                                                 // it may have left already
	c.process.stdin.Close()
	c.process.end(time.Second)
	c.process = nil
}

// stopped tells a job that the host stopped from one that is only out of time.
func stopped(ctx context.Context) bool {
	return errors.Is(ctx.Err(), context.Canceled) || stop.Only(ctx).Err() != nil
}

// afterStop calls f once the job is stopped, even if it was out of time before.
func afterStop(ctx context.Context, f func()) (cancel func()) {
	once := sync.OnceFunc(f)
	late := context.AfterFunc(stop.Only(ctx), once)
	timely := context.AfterFunc(ctx, func() {
		if stopped(ctx) {
			once()
		}
	})
	return func() { late(); timely() }
}
