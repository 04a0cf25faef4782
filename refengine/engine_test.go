package refengine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine"
)

func newEngine(t testing.TB) gkeabi.Engine {
	e, err := refengine.Descriptor().New(gkeabi.Env{})
	require.NoError(t, err)
	return e
}

func think(t testing.TB, e gkeabi.Engine, kind gkeabi.Kind, p goban.Position, nodes int64) gkeabi.Report {
	r, err := e.Think(t.Context(), &gkeabi.Job{
		Request: gkeabi.Request{Kind: kind, Position: p, Limits: gkeabi.Limits{Nodes: nodes}},
		Options: gkeabi.Options{"resign": "0"},
	})
	require.NoError(t, err)
	return r
}

func TestGamesAreLegalAndEnd(t *testing.T) {
	for _, size := range []goban.Size{{Width: 2, Height: 2}, {Width: 3, Height: 2}, {Width: 2, Height: 25}, {Width: 7, Height: 5}} {
		p := goban.Position{Size: size, Rules: goban.Chinese, Komi: 0.5}
		b, err := goban.NewBoard(p)
		require.NoError(t, err)
		e := newEngine(t)
		for p.Passes() < 2 {
			r := think(t, e, gkeabi.KindMove, p, 60)
			require.NoError(t, b.Play(r.Move), "\n%v", b)
			p = p.With(r.Move)
			require.Less(t, len(p.Moves), 50+4*size.Area(), "\n%v", b)
		}
		require.True(t, think(t, e, gkeabi.KindAnalyze, p, 60).Finished())
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, size := range []goban.Size{goban.Square(9), goban.Square(19)} {
		b.Run(size.String(), func(b *testing.B) {
			const playouts = 5000
			e := newEngine(b)
			for b.Loop() {
				think(b, e, gkeabi.KindAnalyze, goban.Position{Size: size, Rules: goban.Chinese, Komi: 7.5}, playouts)
			}
			b.ReportMetric(float64(b.N)*playouts/b.Elapsed().Seconds(), "playouts/s")
		})
	}
}
