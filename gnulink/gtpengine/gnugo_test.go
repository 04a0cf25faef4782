package gtpengine

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

func TestGNUGoPlaysAGame(t *testing.T) {
	d := Descriptor()
	options := gkeabi.Defaults(d.Options)
	options["command"] = "/usr/games/gnugo --mode gtp --level 0 --never-resign"
	e, err := d.New(gkeabi.Env{Options: options, Describe: func(learned gkeabi.Descriptor) { d = learned }})
	require.NoError(t, err)
	defer e.(*engine).Close()
	require.Equal(t, "GNU Go", d.Name)
	require.Equal(t, 19, d.MaxSize)
	position := goban.Position{Size: goban.Square(7), Komi: 0.5}
	think := func(kind gkeabi.Kind) gkeabi.Report {
		report, err := e.Think(t.Context(), &gkeabi.Job{Request: gkeabi.Request{Kind: kind, Position: position}, Options: options})
		require.NoError(t, err)
		return report
	}
	require.NotEmpty(t, think(gkeabi.KindAnalyze).BestMoves)
	for position.Passes() < 2 {
		position = position.With(think(gkeabi.KindMove).Move)
	}
	require.NotNil(t, think(gkeabi.KindScore).Score)
}
