package gtpengine

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/suspend"
)

const (
	overtimeOption = "overtime"
	// linkedStopGrace is short, since a Guest is quickly started again.
	linkedStopGrace = 50 * time.Millisecond
	// streamStopGrace is longer, since a stream can be interrupted, and its tree is worth keeping.
	streamStopGrace = time.Second
)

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
	// A program may use the whole second to which GTP rounds a limit up.
	d.Options = append(slices.Clone(d.Options), gkeabi.FloatOption(overtimeOption, 2, 0.01, 86400,
		"Seconds that the engine may think past a time limit, before it is cut off and the job has no answer."))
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
		if err == nil && idle && users.engine.program == nil { // after a panic it is new, and runs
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

// thinkInTime is think for a Guest, which is killed if it goes on for its overtime after
// ctx has ended. No move is made up for it: the job ends as stopped, with what it has said.
func (p *program) thinkInTime(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	overtime, kill := time.Duration(job.Options.Float(overtimeOption)*float64(time.Second)), p.process.kill
	late, cutOff := context.WithCancel(context.Background())
	defer cutOff()
	spare := context.AfterFunc(late, kill)
	cutOffAfter := func(grace time.Duration) {
		timer := suspend.NewTimer(grace)
		defer timer.Stop()
		select {
		case <-timer.C:
			cutOff()
		case <-late.Done():
		}
	}
	defer context.AfterFunc(ctx, func() { cutOffAfter(overtime) })()
	defer afterStop(ctx, func() { cutOffAfter(streamStopGrace) })()

	report, err := p.think(ctx, job)
	if spare() {
		return report, err
	}
	if p.quit(); err == nil || report.Move.Kind != goban.NoMove {
		return report, nil
	}
	if !stopped(ctx) {
		job.Log.Warn("the engine had no answer in time, and was cut off: raise the time limit or this option", overtimeOption, overtime.Seconds())
	}
	return gkeabi.Report{}, ctx.Err()
}
