package match

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// weighs gives 60, 30 and 10 visits to the first three free points, and more to
// moves that must never be drawn. It passes from the fourth move on.
var weighs mind = func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	color, board := job.Position.Next(), job.Board()
	if len(job.Position.Moves) >= 3 {
		return gkeabi.Report{Move: color.Pass()}, nil
	}
	r := gkeabi.Report{WinRate: new(0.75), Score: new(-2.5), Nodes: 200}
	for p := range job.Position.Size.Points() {
		if n := len(r.BestMoves); n < 3 && board.At(p) == goban.Empty {
			r.BestMoves = append(r.BestMoves, gkeabi.Candidate{
				Move: color.Play(p), Visits: []int64{60, 30, 10}[n], WinRate: new(0.5), Variation: []goban.Move{color.Opponent().Pass()},
			})
		}
	}
	r.Move, r.BestMoves = r.BestMoves[0].Move, append(r.BestMoves, gkeabi.Candidate{Move: color.Pass(), Visits: 100})
	if job.Options != nil {
		r.BestMoves = r.BestMoves[:min(job.Options.Int("best_moves"), len(r.BestMoves))]
	}
	return r, nil
}

func TestRecordKeepsEachSearch(t *testing.T) {
	dir, player := t.TempDir(), weighs.player(gkeabi.FeatureBestMoves, gkeabi.FeatureVariations, gkeabi.FeatureWinRate, gkeabi.FeatureScore)
	s := small(player, player, 2)
	s.RandomMoves, s.Record, s.SampleMoves = 1, true, 1
	play(t, dir, s)

	var lines []search
	for line := range strings.Lines(read(t, dir, "games/000002.jsonl")) {
		lines = append(lines, search{})
		require.NoError(t, json.Unmarshal([]byte(line), &lines[len(lines)-1]))
	}
	require.Len(t, lines, 4)
	assert.Equal(t, []bool{true, false}, []bool{lines[0].Sampled, lines[1].Sampled})
	l := lines[1]
	assert.Equal(t, []any{1, 2, 3, B, "B", 0.75, -2.5, int64(200), results(t, dir)[1].Outcome},
		[]any{l.Version, l.Game, l.Number, l.Side, l.Color, *l.WinRate, *l.Score, l.Nodes, l.Outcome})
	require.Len(t, l.BestMoves, 4)
	assert.Equal(t, []any{l.Move, int64(60), int64(30)}, []any{l.BestMoves[0].Move, l.BestMoves[0].Visits, l.BestMoves[1].Visits})

	nodes := record(t, dir, 2).MainLine()
	assert.Equal(t, "Visits: 60 of 200\nBlack's win rate: 75.0%\nScore: W+2.5\nVariation: "+l.Move+" pass", nodes[3].Get("C"))
	assert.Equal(t, []string{"-2.50", "75.00", "50.00"}, []string{nodes[3].Get("V"), nodes[3].Get("SBKV"), nodes[2].Get("SBKV")})

	s.Record = false
	_, err := Runner{Dir: dir}.Run(t.Context(), s)
	assert.ErrorContains(t, err, "record is true, not unset")
}

func TestEarlyMovesAreDrawnByVisits(t *testing.T) {
	for temperature, want := range map[float64][]float64{1: {0.6, 0.3, 0.1}, 0.5: {36.0 / 46, 9.0 / 46, 1.0 / 46}} {
		const games = 2000
		s := Settings{Size: goban.Square(5), SampleMoves: 1, Temperature: temperature}
		g, err := newGame(&s, Table{A: new(Contender), B: new(Contender)}, 1)
		require.NoError(t, err)
		report, _ := weighs(t.Context(), &gkeabi.Job{Request: gkeabi.Request{Position: g.Position()}})
		shares := make([]float64, 3)
		for g.result.Game = range games {
			move, drawn := g.sample(g.players[goban.Black], host.Result{Report: report})
			require.True(t, drawn && move.Kind == goban.Play)
			shares[move.Point.X] += 1.0 / games
		}
		assert.InDeltaSlice(t, want, shares, 0.025)
	}

	s := quick(1)
	s.SampleMoves = 2
	assert.Contains(t, play(t, t.TempDir(), s).Warnings, "engine A reported no visits for a move, which was therefore not drawn")
}

func TestHistoryEndsAtTheSummary(t *testing.T) {
	dir, s := t.TempDir(), quick(9)
	s.SPRT = &SPRT{0, 1, 0.05, 0.05}
	play(t, dir, s)
	history, summary, err := History(dir)
	require.NoError(t, err)
	require.Len(t, history, 4)
	assert.Equal(t, Checkpoint{8, summary.Elo, summary.Test.LLR}, history[3])
}
