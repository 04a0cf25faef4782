package instance

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"sync/atomic"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/joblog"
)

// A lifecycle makes, replaces and closes the engine of an instance.
type lifecycle struct {
	engine   gkeabi.Engine
	epoch    int
	log      logFile
	jobs     *joblog.Writer
	conclude []func()    // what observe has left to do at the job's end
	watched  atomic.Bool // a job with a log is under way
}

// engineFor returns an engine that was made with the job's options.
func (l *lifecycle) engineFor(j *job) (gkeabi.Engine, error) {
	library := j.in.library
	if err := l.observe(j); err != nil {
		return nil, err
	}
	if l.epoch != j.epoch {
		l.retire()
	}
	if l.engine != nil {
		return l.engine, nil
	}
	in, epoch, log := j.in, j.epoch, l.log.logger // Env outlives the job
	engine, err := library.descriptor.New(gkeabi.Env{
		Context: j.ctx, Dir: library.dir, Options: maps.Clone(j.options), Log: log,
		Describe: func(d gkeabi.Descriptor) {
			if err := in.learn(epoch, d); err != nil {
				log.Error("Describe is ignored", "error", err)
			}
		},
	})
	if err == nil && engine == nil {
		err = errors.New("its New returned no engine")
	}
	if err != nil {
		return nil, gkeabi.FailureStart.Wrap(fmt.Errorf("%s could not start: %w", library.descriptor.Name, err))
	}
	l.engine, l.epoch = engine, epoch
	return engine, nil
}

// after logs a job's end, and drops an engine that a panic may have left
// half-changed.
func (l *lifecycle) after(failure error, panicked bool) {
	l.log.failure("the job failed", failure)
	for _, step := range l.conclude {
		step()
	}
	l.conclude = nil
	if panicked {
		l.retire()
	}
}

func (l *lifecycle) retire() {
	closer, ok := l.engine.(io.Closer)
	if l.engine = nil; ok {
		l.log.failure("Close failed", catch(closer.Close))
	}
}

func (l *lifecycle) close() {
	defer l.log.close()
	l.retire()
}
