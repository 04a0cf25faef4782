package instance_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

type closer struct {
	thinker
	close func() error
}

func (c closer) Close() error { return c.close() }

func TestNoEngineCodeRunsBeforeAThreadComes(t *testing.T) {
	d := descriptor(nil)
	d.New = func(gkeabi.Env) (gkeabi.Engine, error) {
		t.Error("New ran")
		return nil, nil
	}
	s := open(t, d)
	job := s.start(moveRequest())
	assert.EqualValues(t, wire.StateWaiting, s.report(job).State)
	assert.Equal(t, wire.OK, s.Stop(s.h, job))
	assert.EqualValues(t, wire.StateStopped, s.report(job).State)
	assert.Equal(t, wire.OK, s.Work(s.h, job))
}

func TestAJobEndsOnlyWhenAllItsCodeHasReturned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		linger := make(chan struct{})
		s := open(t, descriptor(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
			job.Go(func() {
				<-ctx.Done()
				<-linger
				job.Publish(gkeabi.Report{Explanation: "too late"})
			})
			return pass, nil
		}))
		job := s.start(moveRequest())
		back := s.lend(job)
		synctest.Wait()
		assert.EqualValues(t, wire.StateRunning, s.report(job).State)
		request, _ := wire.EncodeRequest(moveRequest())
		assert.Equal(t, wire.EBusy, s.Start(s.h, &request, nil, 0, new(wire.Job)))

		close(linger)
		<-back
		report := s.report(job)
		assert.EqualValues(t, wire.StateDone, report.State)
		assert.Equal(t, goban.Black.Pass(), report.Move.Decode())
		assert.Empty(t, report.Text)
	})
}

func TestLateAndSurplusThreads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var workers sync.Map
		s := open(t, descriptor(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
			job.Parallel(func(worker int) {
				_, twice := workers.LoadOrStore(worker, true)
				assert.False(t, twice)
				job.Parallel(func(inner int) { assert.Zero(t, inner) })
				<-ctx.Done()
			})
			return pass, nil
		}))
		job := s.start(moveRequest())
		var lent []<-chan struct{}
		for worker := range 3 {
			lent = append(lent, s.lend(job))
			synctest.Wait()
			_, joined := workers.Load(worker)
			assert.True(t, joined)
		}
		<-s.lend(job)
		s.Stop(s.h, job)
		for _, back := range lent {
			<-back
		}
		assert.EqualValues(t, wire.StateStopped, s.report(job).State)
	})
}

func TestLimitsBecomeTheDeadline(t *testing.T) {
	clock := &gkeabi.Clock{Period: 10 * time.Second, Periods: 1}
	for name, c := range map[string]struct {
		limits   gkeabi.Limits
		features []gkeabi.Feature
		want     time.Duration
	}{
		"time":                {gkeabi.Limits{Time: 3 * time.Second}, nil, 3 * time.Second},
		"the kit's budget":    {gkeabi.Limits{Time: time.Minute, Clock: clock}, nil, 9 * time.Second},
		"the engine's budget": {gkeabi.Limits{Time: time.Minute, Clock: clock}, []gkeabi.Feature{gkeabi.FeatureClock}, time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			d := descriptor(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
				job.Publish(pass)
				<-ctx.Done()
				return gkeabi.Report{}, ctx.Err()
			})
			d.Features = c.features
			s, request, begun := open(t, d), moveRequest(), time.Now()
			request.Limits = c.limits
			job := s.start(request)
			time.Sleep(time.Second) // the time counts from the start, not from the thread
			s.Work(s.h, job)
			assert.Equal(t, c.want, time.Since(begun), name)
			assert.EqualValues(t, wire.StateDone, s.report(job).State, name)
			assert.Equal(t, goban.Black.Pass(), s.report(job).Move.Decode(), name)
		})
	}
}

func TestOutOfTimeWithoutAMoveIsStopped(t *testing.T) {
	s := open(t, descriptor(func(ctx context.Context, _ *gkeabi.Job) (gkeabi.Report, error) {
		<-ctx.Done()
		return gkeabi.Report{}, nil
	}))
	request := moveRequest()
	request.Limits.Time = time.Millisecond
	assert.EqualValues(t, wire.StateStopped, s.run(request).State)
}

func TestTheLastReportDecidesBetweenDoneAndStopped(t *testing.T) {
	for state, reports := range map[int32][2]gkeabi.Report{wire.StateStopped: {pass, {}}, wire.StateDone: {{}, pass}} {
		synctest.Test(t, func(t *testing.T) {
			s := open(t, descriptor(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
				job.Publish(reports[0])
				job.Go(func() {
					time.Sleep(2 * time.Second)
					job.Publish(reports[1])
				})
				<-ctx.Done()
				return gkeabi.Report{}, ctx.Err()
			}))
			request := moveRequest()
			request.Limits.Time = time.Second
			assert.Equal(t, state, s.run(request).State)
		})
	}
}

type badError struct{ text *string }

func (e badError) Error() string { return *e.text }

func TestFailuresFailTheJobAlone(t *testing.T) {
	var nowhere map[int]int
	for message, fault := range map[string]func(context.Context, *gkeabi.Job) error{
		"no weights":               func(context.Context, *gkeabi.Job) error { return errors.New("no weights") },
		"context canceled":         func(context.Context, *gkeabi.Job) error { return context.Canceled },
		"nil pointer":              func(context.Context, *gkeabi.Job) error { return badError{} },
		"its report has none":      func(context.Context, *gkeabi.Job) error { return nil },
		"panicked at job_test.go:": func(context.Context, *gkeabi.Job) error { nowhere[0]++; return nil },
		"Status has 1 entries": func(_ context.Context, j *gkeabi.Job) error {
			j.Publish(gkeabi.Report{Status: []gkeabi.Status{0}})
			return nil
		},
		"in a goroutine \uFFFD ends": func(_ context.Context, j *gkeabi.Job) error {
			j.Go(func() { panic("in a goroutine \xff ends") })
			return nil
		},
		"in a worker": func(ctx context.Context, j *gkeabi.Job) error {
			j.Parallel(func(worker int) {
				if worker == 1 {
					panic("in a worker")
				}
				<-ctx.Done()
			})
			return nil
		},
	} {
		t.Run(message, func(t *testing.T) {
			s := open(t, descriptor(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
				if job.Seed == 1 {
					return pass, nil
				}
				if err := fault(ctx, job); err != nil || message == "its report has none" {
					return gkeabi.Report{}, err
				}
				return pass, nil
			}))
			request := moveRequest()
			job := s.start(request)
			back := s.lend(job)
			<-s.lend(job)
			<-back
			assert.EqualValues(t, wire.StateFailed, s.report(job).State)
			assert.Contains(t, s.report(job).Text, message)
			assert.Zero(t, s.report(job).Move)
			request.Seed = 1
			assert.EqualValues(t, wire.StateDone, s.run(request).State)
		})
	}
}

func TestWhenAnEngineIsMadeAnew(t *testing.T) {
	var events []string
	d := descriptor(nil)
	d.New = func(env gkeabi.Env) (gkeabi.Engine, error) {
		weights := env.Options.Text("weights")
		events = append(events, "new "+weights)
		if weights == "bad" {
			panic("bad weights")
		}
		env.Describe(gkeabi.Descriptor{Name: "With " + weights})
		think := func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
			_ = 1 / job.Options.Int("level")
			return pass, nil
		}
		return closer{think, func() error { events = append(events, "close "+weights); panic("even Close") }}, nil
	}
	s := open(t, d)
	step := func(name, value string, want int32) {
		t.Helper()
		require.Equal(t, wire.OK, s.set(name, value))
		assert.Equal(t, want, s.run(moveRequest()).State)
	}
	step("weights", "a", wire.StateDone)
	step("level", "2", wire.StateDone)
	step("weights", "bad", wire.StateFailed)
	step("weights", "b", wire.StateDone)
	step("level", "0", wire.StateFailed)
	step("level", "1", wire.StateDone)

	info := wire.New[wire.Info]()
	s.Describe(s.h, info)
	assert.Equal(t, "With b", wire.Text(info.Name[:]))
	s.Describe(0, info)
	assert.Equal(t, "Test", wire.Text(info.Name[:]))
	s.Close(s.h)
	s.Wait()
	assert.Equal(t, []string{"new a", "close a", "new bad", "new b", "close b", "new b", "close b"}, events)
}

func TestCloseReturnsAtOnceAndReleasesLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var closed atomic.Bool
		linger := make(chan struct{})
		d := descriptor(nil)
		d.New = func(gkeabi.Env) (gkeabi.Engine, error) {
			return closer{func(ctx context.Context, _ *gkeabi.Job) (gkeabi.Report, error) {
				<-ctx.Done()
				<-linger
				return pass, nil
			}, func() error { closed.Store(true); return nil }}, nil
		}
		s := open(t, d)
		job := s.start(moveRequest())
		back := s.lend(job)
		synctest.Wait()
		assert.Equal(t, wire.OK, s.Close(s.h))
		synctest.Wait()
		assert.False(t, closed.Load())
		assert.Equal(t, wire.EHandle, s.Stop(s.h, job))
		close(linger)
		<-back
		s.Wait()
		assert.True(t, closed.Load())
	})
}

func TestLogFile(t *testing.T) {
	s := open(t, descriptor(func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		job.Log.Debug("thinking", "seed", job.Seed)
		panic("oops")
	}))
	s.run(moveRequest())
	path := filepath.Join(t.TempDir(), "é.log")
	s.set(gkeabi.LogFile, filepath.Join(path, "in no folder"))
	assert.Contains(t, s.run(moveRequest()).Text, "option log_file: open ")
	s.set(gkeabi.LogFile, path)
	s.run(moveRequest())
	log, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^time=\S+ level=INFO msg=engine name=Test .*msg=request .*level=DEBUG msg=thinking seed=0\n.*oops.*goroutine \d+.*TestLogFile`, string(log))
}
