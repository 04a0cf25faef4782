package instance_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/instance"
	"github.com/gkekit/gkekit/internal/wire"
)

type thinker func(context.Context, *gkeabi.Job) (gkeabi.Report, error)

func (f thinker) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	return f(ctx, job)
}

func passes(context.Context, *gkeabi.Job) (gkeabi.Report, error) { return pass, nil }

var pass = gkeabi.Report{Move: goban.Move{Kind: goban.Pass}}

func descriptor(think thinker) gkeabi.Descriptor {
	return gkeabi.Descriptor{
		Name: "Test", MaxThreads: 4, MaxSize: 19,
		Options: []gkeabi.Option{
			gkeabi.IntOption("level", 1, 0, 10, ""),
			gkeabi.PathOption("weights", "", "").WithRestart(),
		},
		New: func(gkeabi.Env) (gkeabi.Engine, error) { return think, nil },
	}
}

// A session is one open handle.
type session struct {
	*instance.Library
	t *testing.T
	h wire.Handle
}

func open(t *testing.T, d gkeabi.Descriptor) *session {
	t.Helper()
	s := &session{Library: instance.New(d, "folder"), t: t}
	require.Equal(t, wire.OK, s.Open(&s.h))
	t.Cleanup(func() {
		s.Close(s.h)
		s.Wait()
	})
	return s
}

func moveRequest() gkeabi.Request {
	return gkeabi.Request{Kind: gkeabi.KindMove, Position: goban.Position{Size: goban.Square(9)}, Threads: 3}
}

func (s *session) start(r gkeabi.Request) (job wire.Job) {
	s.t.Helper()
	request, _ := wire.EncodeRequest(r)
	require.Positive(s.t, s.Start(s.h, &request, nil, 0, &job))
	return job
}

// lend lends a thread, and returns a channel that is closed when it is back.
func (s *session) lend(job wire.Job) <-chan struct{} {
	back := make(chan struct{})
	go func() {
		defer close(back)
		s.Work(s.h, job)
	}()
	return back
}

func (s *session) report(job wire.Job) *wire.Report {
	s.t.Helper()
	report, err := wire.FetchReport(s, s.h, job)
	require.NoError(s.t, err)
	return report
}

// run does a whole job on the calling thread.
func (s *session) run(r gkeabi.Request) *wire.Report {
	s.t.Helper()
	job := s.start(r)
	require.Equal(s.t, wire.OK, s.Work(s.h, job))
	return s.report(job)
}

func (s *session) set(name, value string) wire.Code {
	return s.SetOption(s.h, wire.CText(name), wire.CText(value))
}

func (s *session) reason() string {
	text, _ := wire.FetchText(func(buffer *byte, capacity int32) wire.Code { return s.Error(s.h, buffer, capacity) })
	return text
}
