package instance_test

import (
	"context"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/wire"
)

func TestGoexitFailsTheJob(t *testing.T) {
	s := open(t, descriptor(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		job.Parallel(func(worker int) {
			if worker == 0 {
				<-ctx.Done()
			}
			runtime.Goexit()
		})
		return pass, nil
	}))
	job := s.start(moveRequest())
	first, second := s.lend(job), s.lend(job)
	<-first
	<-second
	report := s.report(job)
	assert.EqualValues(t, wire.StateFailed, report.State)
	assert.Contains(t, report.Text, "the engine called runtime.Goexit at ending_test.go:")
}

func TestAnAnalysisOutOfTimeIsDoneOnlyWithWhatItPromises(t *testing.T) {
	for want, score := range map[int32]*float64{wire.StateStopped: nil, wire.StateDone: new(1.5)} {
		d := descriptor(func(ctx context.Context, _ *gkeabi.Job) (gkeabi.Report, error) {
			<-ctx.Done()
			return gkeabi.Report{Move: pass.Move, Score: score}, nil
		})
		d.Features = []gkeabi.Feature{gkeabi.FeatureScore}
		request := moveRequest()
		request.Kind, request.Limits.Time = gkeabi.KindAnalyze, time.Millisecond
		report := open(t, d).run(request)
		assert.Equal(t, want, report.State)
		assert.NotZero(t, report.Move, "what it has is kept")
	}
}
