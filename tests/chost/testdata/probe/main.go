// Probe is an engine whose lent threads do the chore that an option names.
package main

import (
	"context"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/tests/chost/testdata/chore"
)

type engine struct{}

func (engine) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	job.Parallel(func(int) { chore.Do(job.Options.Text("chore")) })
	return gkeabi.Report{Move: goban.Move{Kind: goban.Pass}}, nil
}

func init() {
	shim.Register(gkeabi.Descriptor{
		Name:       "Probe",
		MaxThreads: 256,
		Options:    []gkeabi.Option{gkeabi.TextOption("chore", "", "What each lent thread does.")},
		New:        func(gkeabi.Env) (gkeabi.Engine, error) { return engine{}, nil },
	})
}

func main() {}
