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

// A keeper makes, replaces and closes the engine of an instance.
type keeper struct {
	engine   gkeabi.Engine
	epoch    int
	log      logFile
	jobs     *joblog.Writer
	conclude []func()    // what observe has left to do at the job's end
	watched  atomic.Bool // a job with a log is under way
}

// engineFor returns an engine that was made with the job's options.
func (k *keeper) engineFor(j *job) (gkeabi.Engine, error) {
	library := j.in.library
	if err := k.observe(j); err != nil {
		return nil, err
	}
	if k.epoch != j.epoch {
		k.retire()
	}
	if k.engine != nil {
		return k.engine, nil
	}
	in, epoch, log := j.in, j.epoch, k.log.logger // Env outlives the job
	engine, err := library.descriptor.New(gkeabi.Env{
		Dir: library.dir, Options: maps.Clone(j.options), Log: log,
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
	k.engine, k.epoch = engine, epoch
	return engine, nil
}

// after logs a job's end, and drops an engine that a panic may have left
// half-changed.
func (k *keeper) after(failure error, panicked bool) {
	k.log.failure("the job failed", failure)
	for _, step := range k.conclude {
		step()
	}
	k.conclude = nil
	if panicked {
		k.retire()
	}
}

func (k *keeper) retire() {
	closer, ok := k.engine.(io.Closer)
	if k.engine = nil; ok {
		k.log.failure("Close failed", catch(closer.Close))
	}
}

func (k *keeper) close() {
	defer k.log.close()
	k.retire()
}
