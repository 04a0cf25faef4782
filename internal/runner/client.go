package runner

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gkekit/gkekit/internal/child"
	"github.com/gkekit/gkekit/internal/driver"
	"github.com/gkekit/gkekit/internal/suspend"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/wire"
)

// How a runner can fail for good.
var (
	ErrCrashed = errors.New("the engine crashed")
	ErrHung    = errors.New("the engine hung")
)

// A Client has the methods of a driver.Driver that lives in a child process.
type Client struct {
	process *child.Process
	timeout time.Duration

	calling sync.Mutex // one call at a time, besides a job
	sending sync.Mutex
	encoder *gob.Encoder

	answers  chan reply
	results  chan reply
	stacks   chan string
	progress chan *wire.Report // holds only the newest

	abandon sync.Once
	gone    chan struct{}
	err     error // why, once gone is closed
}

// Start starts a runner on a library. Loading, and each call that should return
// at once, may take timeout before the engine counts as hung.
func Start(ctx context.Context, target toolchain.Target, path string, timeout time.Duration) (*Client, error) {
	c, err := start(ctx, target, path, timeout)
	if child.Dropped(err) {
		return start(ctx, target, path, timeout)
	}
	return c, err
}

func start(ctx context.Context, target toolchain.Target, path string, timeout time.Duration) (*Client, error) {
	process, err := child.Start(ctx, target, "serve", target.Path(path))
	if err != nil {
		return nil, err
	}
	c := &Client{
		process: process, timeout: timeout, encoder: gob.NewEncoder(process), gone: make(chan struct{}),
		answers: make(chan reply, 1), results: make(chan reply, 1), progress: make(chan *wire.Report, 1),
		stacks: make(chan string, 1),
	}
	go c.receive()
	stay := context.AfterFunc(ctx, func() { _ = c.Abandon(ctx.Err()) })
	hello, err := c.call(request{Op: opLoad})
	if !stay() {
		err = ctx.Err()
	}
	if err == nil && hello.Protocol != protocol {
		err = fmt.Errorf("the runner for %v is from another release of gkekit: replace it, or remove it to have one built", target)
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Client) receive() {
	for decoder := gob.NewDecoder(c.process); ; {
		var r reply
		if decoder.Decode(&r) != nil {
			c.process.Close(time.Second)
			_ = c.Abandon(fmt.Errorf("%w (%s)", ErrCrashed, c.process.Exit()))
			return
		}
		switch r.Op {
		case opProgress:
			offer(c.progress, r.Report)
		case opStacks:
			offer(c.stacks, r.Value)
		case opRun:
			offer(c.results, r)
		default:
			offer(c.answers, r)
		}
	}
}

// offer puts value in a channel of one, in place of any that is unread.
func offer[T any](c chan T, value T) {
	select {
	case <-c:
	default:
	}
	c <- value
}

// Abandon kills the runner. It returns the error that every call gives from
// now on: the first cause, with the engine's last output.
func (c *Client) Abandon(cause error) error {
	c.abandon.Do(func() {
		var stacks string
		if errors.Is(cause, ErrHung) {
			stacks = c.askForStacks()
		}
		c.process.Close(0)
		c.err = driver.WithStacks(cause, stacks)
		if output := c.process.Output(); output != "" && stacks != "" {
			c.err = fmt.Errorf("%w\n\nIts last output:\n%s", c.err, output)
		} else if output != "" {
			c.err = fmt.Errorf("%w; its last output:\n%s", cause, output)
		}
		close(c.gone)
	})
	return c.err
}

func (c *Client) askForStacks() string {
	go c.send(request{Op: opStacks}) // a runner that is frozen whole may not even read
	select {
	case stacks := <-c.stacks:
		return stacks
	case <-time.After(driver.StacksTime + time.Second):
		return ""
	}
}

// Close ends the runner, by force if need be.
func (c *Client) Close() error {
	c.process.Close(driver.CloseTime + time.Second)
	return nil
}

// send leaves errors to receive, which also learns that the runner has ended.
func (c *Client) send(r request) {
	c.sending.Lock()
	defer c.sending.Unlock()
	_ = c.encoder.Encode(r)
}

func (c *Client) call(r request) (reply, error) {
	c.calling.Lock()
	defer c.calling.Unlock()
	watchdog := suspend.AfterFunc(c.timeout, func() {
		_ = c.Abandon(fmt.Errorf("%w: a call that should return at once took over %v", ErrHung, c.timeout))
	})
	defer watchdog.Stop()
	if r.Op != opLoad {
		c.send(r)
	}
	select {
	case answer := <-c.answers:
		return answer, answer.err()
	case <-c.gone:
		return reply{}, c.err
	}
}

func (r reply) err() error {
	if r.Failure == nil {
		return nil
	}
	return r.Failure
}

// Describe is driver.Driver.Describe.
func (c *Client) Describe() (driver.Description, error) {
	answer, err := c.call(request{Op: opDescribe})
	if err != nil {
		return driver.Description{}, err
	}
	return *answer.Description, nil
}

// SetOption is driver.Driver.SetOption.
func (c *Client) SetOption(name, value string) error {
	_, err := c.call(request{Op: opSetOption, Name: name, Value: value})
	return err
}

// Option is driver.Driver.Option.
func (c *Client) Option(name string) (string, error) {
	answer, err := c.call(request{Op: opOption, Name: name})
	return answer.Value, err
}

// Judge is driver.Driver.Judge.
func (c *Client) Judge(job driver.Job) (wire.Ruling, error) {
	answer, err := c.call(request{Op: opJudge, Job: &job})
	if err != nil {
		return wire.Ruling{}, err
	}
	return *answer.Ruling, nil
}

// Run is driver.Driver.Run. It waits as long as the runner lives.
func (c *Client) Run(ctx context.Context, job driver.Job, progress func(*wire.Report)) (*wire.Report, error) {
	select {
	case <-c.progress: // of the last job
	default:
	}
	c.send(request{Op: opRun, Job: &job})
	for stop := ctx.Done(); ; {
		select {
		case <-stop:
			stop = nil
			c.send(request{Op: opStop})
		case report := <-c.progress:
			progress(report)
		case result := <-c.results:
			return result.Report, result.err()
		case <-c.gone:
			return nil, c.err
		}
	}
}
