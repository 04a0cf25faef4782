package gtpengine

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"sync"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban/gtp"
)

// Func completes d, which needs only a Name, as the engine that serve speaks for.
// Its features, and the version and board sizes unless d has them, are learnt as
// from a program.
//
// Each instance calls serve on a goroutine of its own, to read commands from in and
// write replies to out until the input or ctx ends. If it panics or returns early,
// one job fails and the next calls it afresh. If it is late, it is cut off from in
// and out and abandoned, since Go cannot end a goroutine.
func Func(d gkeabi.Descriptor, serve func(ctx context.Context, in io.Reader, out io.Writer) error) gkeabi.Descriptor {
	return complete(d, func(gkeabi.Env) (*process, error) {
		return startFunc(func(ctx context.Context, in io.Reader, out io.Writer) error {
			if err := serve(ctx, in, out); err != nil {
				return crashed(err)
			}
			return nil
		}), nil
	})
}

func crashed(cause error) error {
	return gkeabi.FailureCrash.Wrap(fmt.Errorf("%w: %w", gtp.ErrCrashed, cause))
}

// startFunc runs a function as if it were a program.
func startFunc(serve func(ctx context.Context, in io.Reader, out io.Writer) error) *process {
	in, stdin := io.Pipe()
	stdout, out := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	p := &process{stdin: newQueue(ctx, stdin), stdout: stdout, exited: make(chan struct{}), status: "it returned"}
	var once sync.Once
	finish := func(err error) {
		once.Do(func() {
			p.err = err
			cancel()
			stdin.Close()
			out.Close()
			close(p.exited)
		})
	}
	p.kill = func() { finish(nil) }
	go func() {
		var err error
		defer func() {
			if r := recover(); r != nil {
				err = crashed(fmt.Errorf("panic: %v\n%s", r, debug.Stack()))
			}
			finish(err)
		}()
		err = serve(ctx, in, out)
	}()
	return p
}

// A queue takes a command while the function is still writing, say a greeting or
// a spare empty line, as a system's pipe would. A nil entry ends the input.
type queue struct {
	entries chan []byte
	ended   <-chan struct{}
}

func newQueue(ctx context.Context, to io.WriteCloser) queue {
	q := queue{make(chan []byte, 16), ctx.Done()}
	go func() {
		defer to.Close()
		for {
			select {
			case data := <-q.entries:
				if data == nil {
					return
				}
				_, _ = to.Write(data) // it fails only once ctx has ended
			case <-q.ended:
				return
			}
		}
	}()
	return q
}

func (q queue) Write(data []byte) (int, error) {
	select {
	case q.entries <- bytes.Clone(data):
		return len(data), nil
	case <-q.ended:
		return 0, io.ErrClosedPipe
	}
}

func (q queue) Close() error {
	_, err := q.Write(nil)
	return err
}
