package gtpengine

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"
)

// A process is what answers commands: a child, with whatever it has started in
// turn, or a function.
type process struct {
	stdin  io.WriteCloser
	stdout io.ReadCloser
	stderr tail
	// kill may be called at any time, and often. It unblocks stdin and stdout.
	kill   func()
	exited chan struct{} // closed once status and stderr are complete
	status string
	err    error // that a function returned
	linked bool  // it is a Guest
}

// startNative runs a program of this operating system.
func startNative(command commandLine) (*process, error) {
	cmd := exec.Command(command.path, command.args...)
	cmd.Dir, cmd.WaitDelay = command.dir, time.Second
	p := &process{exited: make(chan struct{})}
	cmd.Stderr = &p.stderr
	// Wait would close a StdoutPipe before its last reply is read.
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childStdout.Close()
	p.stdout, cmd.Stdout = stdout, childStdout
	if p.stdin, err = cmd.StdinPipe(); err != nil {
		stdout.Close()
		return nil, err
	}

	started := make(chan error)
	go func() {
		// A child inherits the CPU that a lent thread is pinned to, and on Linux
		// it dies with the thread that made it. So it gets a thread of its own.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		killFamily, err := startFamily(cmd)
		if err != nil {
			stdout.Close()
			started <- err
			return
		}
		killFamily = sync.OnceFunc(killFamily)
		p.kill = func() {
			killFamily()
			stdout.Close()
		}
		started <- nil
		_ = cmd.Wait() // the state says it all
		killFamily()
		p.status = cmd.ProcessState.String()
		close(p.exited)
	}()
	return p, <-started
}

// end gives the child some time to exit, kills it, and waits until it is gone.
func (p *process) end(grace time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
	p.kill()
	<-p.exited
}

// A tail keeps the last bytes that were written to it.
type tail struct {
	mu   sync.Mutex
	last []byte
	log  *slog.Logger // of the newest job
}

func (t *tail) setLog(log *slog.Logger) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log = log
}

// logLines keeps what it reads, and logs each line.
func (t *tail) logLines(from io.Reader) {
	lines := bufio.NewReader(from)
	for err := error(nil); err == nil || errors.Is(err, bufio.ErrBufferFull); {
		var line []byte
		line, err = lines.ReadSlice('\n')
		_, _ = t.Write(line)
		t.mu.Lock()
		log := t.log
		t.mu.Unlock()
		if line = bytes.TrimRight(line, "\r\n"); log != nil && len(line) > 0 {
			log.Info("stderr", "line", string(line))
		}
	}
}

func (t *tail) Write(data []byte) (int, error) {
	const keep = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, data[max(len(data)-keep, 0):]...)
	t.last = t.last[max(len(t.last)-keep, 0):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.last), "?"))
}
