package gtpengine

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
)

const (
	overtimeOption = "overtime"
	// linkedStopGrace is short, since a Guest is quickly started again.
	linkedStopGrace = 50 * time.Millisecond
)

var errOvertime = errors.New("the engine is out of time")

// A Guest is one run of a program that is linked into the library.
type Guest struct {
	Stdin          io.WriteCloser
	Stdout, Stderr io.Reader
	// Kill may be called at any time, and often. It unblocks the streams.
	Kill func()
	// Wait is called once, after Stderr has ended, and says why the run did.
	Wait func() string
}

// Linked completes d, which needs only a Name, as the engine of a program that can
// run only once in a process. Package guest is its user. All instances take turns
// with one run, which ends when the last of them is closed. Start is given the
// library's folder.
func Linked(d gkeabi.Descriptor, start func(dir string) (Guest, error)) gkeabi.Descriptor {
	d.Options = append(slices.Clone(d.Options), gkeabi.FloatOption(overtimeOption, 1, 0.01, 86400,
		"Seconds that the engine may think past a time limit, before it is cut off and passes."))
	d = complete(d, func(env gkeabi.Env) (*process, error) {
		guest, err := start(env.Dir)
		if err != nil {
			return nil, err
		}
		p := &process{stdin: guest.Stdin, stdout: io.NopCloser(guest.Stdout), kill: guest.Kill, exited: make(chan struct{}), linked: true}
		go func() {
			p.stderr.logLines(guest.Stderr)
			p.status = guest.Wait()
			close(p.exited)
		}()
		return p, nil
	})

	users, newEngine := new(users), d.New
	d.New = func(env gkeabi.Env) (gkeabi.Engine, error) {
		made, err := newEngine(env)
		users.engine, _ = made.(*engine)
		return made, err
	}
	d = gkeabi.Serialize(d)
	newUser := d.New
	d.New = func(env gkeabi.Env) (gkeabi.Engine, error) {
		users.Lock()
		defer users.Unlock()
		idle := users.engine != nil && users.count == 0
		made, err := newUser(env)
		if err == nil && idle {
			err = users.engine.prepare(env)
		}
		if err != nil {
			return nil, err
		}
		users.count++
		return user{made, users}, nil
	}
	return d
}

// users counts the instances, so that a program which ponders does not outlast them.
type users struct {
	sync.Mutex
	count  int
	engine *engine
}

type user struct {
	gkeabi.Engine
	*users
}

func (u user) Close() error {
	u.Lock()
	defer u.Unlock()
	if u.count--; u.count > 0 || u.engine == nil {
		return nil
	}
	return u.engine.Close()
}

// cutOffAfter kills a Guest that goes on for its overtime after ctx has ended. The
// function that it returns calls that off, and reports whether it came too late.
func (c *client) cutOffAfter(ctx context.Context) (wasCutOff func() bool) {
	if c.overtime == 0 {
		return func() bool { return false }
	}
	overtime, kill := c.overtime, c.process.kill
	done, killed := make(chan struct{}), make(chan bool, 1)
	go func() {
		select {
		case <-ctx.Done():
		case <-done:
		}
		select {
		case <-time.After(overtime):
			kill()
			killed <- true
		case <-done:
			killed <- false
		}
	}()
	return func() bool {
		close(done)
		return <-killed
	}
}

// outOfTime answers for a program that was cut off.
func outOfTime(job *gkeabi.Job) (gkeabi.Report, error) {
	job.Log.Warn("the engine had no answer in time, and was cut off", overtimeOption, job.Options.Float(overtimeOption))
	if job.Kind == gkeabi.KindScore {
		return gkeabi.Report{}, context.DeadlineExceeded
	}
	return gkeabi.Report{Move: lastResort(job), Explanation: "The engine had no move in time.\n"}, nil
}
