// Package child runs the runner of a target as a child process, with a private
// pipe each way. What the engine prints goes elsewhere, and the end of it is kept.
package child

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/gkekit/gkekit/internal/suspend"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// linger is how long a pipe is still read after the child has gone. Its end
// may never come, as Wine's services inherit pipes and outlive the child.
const linger = 200 * time.Millisecond

// A Process is a runner. Reading and writing it talk to the other end, which
// the runner gets from Stdio. It ends when this process does.
type Process struct {
	cmd              *exec.Cmd
	in, out, printed *os.File
	tail             tail
	exited, drained  chan struct{}
	closing          sync.Once
}

// Start starts the runner of a target. ctx bounds only the finding or building
// of the runner and the Wine prefix. Pass any file name through target.Path.
func Start(ctx context.Context, target toolchain.Target, args ...string) (*Process, error) {
	if target.OS == "windows" && runtime.GOOS != "windows" {
		if _, err := target.CheckWine(ctx); err != nil {
			return nil, err
		}
	}
	if target == toolchain.Wasm { // this machine's runner starts Node
		node, err := toolchain.NodeRunner(ctx)
		if err != nil {
			return nil, err
		}
		return Start(ctx, toolchain.Native(), append(args, node...)...)
	}
	runner, err := toolchain.Runner(ctx, target)
	if err != nil {
		return nil, err
	}
	cmd, err := toolchain.Command(context.WithoutCancel(ctx), target, runner, args...)
	if err != nil {
		return nil, err
	}
	stdin, in, err1 := os.Pipe()
	out, stdout, err2 := os.Pipe()
	printed, stderr, err3 := os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = stdin, stdout, stderr, attributes()

	p := &Process{cmd: cmd, in: in, out: out, printed: printed, exited: make(chan struct{}), drained: make(chan struct{})}
	if err = errors.Join(err1, err2, err3); err == nil {
		started := make(chan error)
		go p.run(started)
		err = <-started
	}
	if err != nil {
		closeAll(in, out, printed)
		return nil, err
	}
	go func() {
		defer close(p.drained)
		_, _ = io.Copy(&p.tail, printed)
	}()
	return p, nil
}

// Dropped reports whether an error, which holds a child's output, says that Wine's
// server left just as the child started. A second child then gets a new server.
func Dropped(err error) bool {
	return err != nil && strings.Contains(err.Error(), "wine client error:0:")
}

// run has a goroutine of its own, so its thread is never one that is pinned to
// a CPU, which the child would inherit. It keeps that thread, since Linux ends
// the child when the thread that started it ends.
func (p *Process) run(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := p.cmd.Start()
	started <- err
	if err != nil {
		return
	}
	await(p.cmd)
	close(p.exited)
	_ = p.out.SetReadDeadline(time.Now().Add(linger))
	_ = p.in.SetWriteDeadline(time.Now())
}

// Read gives io.EOF once the child has gone and all that it wrote is read.
func (p *Process) Read(data []byte) (int, error) {
	select {
	case <-p.exited:
		_ = p.out.SetReadDeadline(time.Now().Add(linger))
	default:
	}
	n, err := p.out.Read(data)
	if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, os.ErrClosed) {
		err = io.EOF
	}
	return n, err
}

func (p *Process) Write(data []byte) (int, error) { return p.in.Write(data) }

// Close ends the child's input, gives it timeout to leave, and
// then kills it. On return the child has gone. It may be called many times.
func (p *Process) Close(timeout time.Duration) {
	closeAll(p.in)
	timer := suspend.NewTimer(timeout)
	defer timer.Stop()
	select {
	case <-p.exited:
	case <-timer.C:
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
	p.closing.Do(func() {
		go func() {
			p.Output()
			closeAll(p.out, p.printed)
		}()
	})
}

// Exit says how the child ended, such as "exit status 3". It waits for that.
func (p *Process) Exit() string {
	<-p.exited
	return p.cmd.ProcessState.String()
}

// Output returns the last lines that the child printed, or the first ones of a
// Go crash.
func (p *Process) Output() string {
	select {
	case <-p.exited:
		select {
		case <-p.drained:
		case <-time.After(linger):
		}
	default:
	}
	return p.tail.String()
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // may be nil, or closed already
	}
}
