package instance

import (
	"context"
	"fmt"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/joblog"
)

// overdue is how long after its stop or time limit a job's stacks are logged.
const overdue = 3 * time.Second

// observe starts the log and the profiles that a job's options ask for. What it
// leaves in l.conclude ends them.
func (l *lifecycle) observe(j *job) error {
	library := j.in.library
	opened, err := l.log.use(j.options[gkeabi.LogFile], library.Hooks.Log)
	if err != nil {
		return err
	}
	if opened {
		l.jobs = joblog.Begin(l.log.logger, j.in.handle, library.descriptor, j.options)
	}
	if l.log.path != "" {
		l.conclude = append(l.conclude, l.logJob(j))
	}
	cpuPath, memoryPath := j.profilePath(gkeabi.CPUProfile), j.profilePath(gkeabi.MemoryProfile)
	if cpuPath == "" && memoryPath == "" {
		return nil
	}
	write, err := startProfiles(cpuPath, memoryPath)
	if err == nil {
		l.conclude = append(l.conclude, func() {
			if err := write(); err != nil {
				j.fail(err)
			}
		})
	}
	return err
}

// profilePath leaves an option of that name to an engine that declares its own.
func (j *job) profilePath(name string) string {
	if j.options[name] == "" {
		return ""
	}
	declared, _ := findOption(j.in.library.descriptor.Options, name)
	if standard, _ := findOption(standardOptions, name); declared.Help != standard.Help {
		return ""
	}
	return j.options[name]
}

// logJob logs a request, and returns the function that logs its result. If that
// is long in coming, the log gets the engine's stacks.
func (l *lifecycle) logJob(j *job) (done func()) {
	l.jobs.Request(j.request, j.options)
	l.watched.Store(true)
	returned := make(chan struct{})
	unwatch := context.AfterFunc(j.ctx, func() {
		select {
		case <-returned:
		case <-time.After(overdue):
			l.log.stacks(fmt.Sprintf("the job goes on %v after its stop or time limit", overdue), j.in.library.stacks())
		}
	})
	return func() {
		unwatch()
		close(returned)
		l.watched.Store(false)
		var move string
		var nodes int64
		var stopped bool
		j.locked(func() {
			move, nodes, stopped = j.request.Position.Size.MoveName(j.report.Move.Decode()), j.report.Nodes.Int64(), j.stopped
		})
		l.jobs.Result(move, nodes, stopped, time.Since(j.started))
	}
}
