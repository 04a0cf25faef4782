package instance

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

type idler struct{}

func (idler) Think(context.Context, *gkeabi.Job) (gkeabi.Report, error) { return gkeabi.Report{}, nil }

// BenchmarkLogOff holds what a job spends on a log and profiles that are off
// against the whole of a job that does nothing.
func BenchmarkLogOff(b *testing.B) {
	l := New(gkeabi.Descriptor{Name: "Idler", New: func(gkeabi.Env) (gkeabi.Engine, error) { return idler{}, nil }}, "")
	var h wire.Handle
	require.Equal(b, wire.OK, l.Open(&h))
	request, _ := wire.EncodeRequest(gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: goban.Position{Size: goban.Square(19)}})
	run := func() {
		var id wire.Job
		l.Start(h, &request, nil, 0, &id)
		l.Work(h, id)
	}
	run()
	b.Run("job", func(b *testing.B) {
		for b.Loop() {
			run()
		}
	})
	b.Run("diagnostics", func(b *testing.B) {
		in := l.instances[slot(h)]
		for b.Loop() {
			_ = in.lifecycle.observe(in.job) // with nothing to open, it cannot fail
		}
	})
}
