package gtp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
)

var tiny = goban.Square(2)

func TestAnalysisIsFromTheMoversSide(t *testing.T) {
	for mover, want := range map[goban.Color]map[gtp.Dialect]string{
		goban.Black: {
			gtp.LeelaZero: "info move A2 visits 8 winrate 7500 prior 10000 lcb 7500 order 0 pv A2 pass",
			gtp.KataGo: "info move A2 visits 8 winrate 0.7500 scoreMean 3.5000 scoreLead 3.5000 prior 1.0000 lcb 0.7500 order 0 pv A2 pass" +
				" rootInfo visits 9 ownership 1.0000 0.0000 -0.5000 0.2500",
		},
		goban.White: {
			gtp.LeelaZero: "info move A2 visits 8 winrate 2500 prior 10000 lcb 2500 order 0 pv A2 pass",
			gtp.KataGo: "info move A2 visits 8 winrate 0.2500 scoreMean -3.5000 scoreLead -3.5000 prior 1.0000 lcb 0.2500 order 0 pv A2 pass" +
				" rootInfo visits 9 ownership -1.0000 0.0000 0.5000 -0.2500",
		},
	} {
		analysis := gtp.Analysis{
			Root: &gtp.Info{Visits: 9}, Ownership: []float64{1, 0, -0.5, 0.25},
			Moves: []gtp.Info{{
				Move: mover.Play(goban.Point{}), Visits: 8, WinRate: new(0.75), Score: new(3.5),
				Variation: []goban.Move{mover.Opponent().Pass()},
			}},
		}
		for dialect, line := range want {
			assert.Equal(t, line, dialect.Format(analysis, tiny, mover))
		}
		analysis.Moves[0].Prior, analysis.Moves[0].LCB = new(1.0), new(0.75) // what stood in for them
		assert.Equal(t, analysis, gtp.KataGo.Parse(want[gtp.KataGo], tiny, mover))
		assert.Equal(t, 0.75, *gtp.LeelaZero.Parse(want[gtp.LeelaZero], tiny, mover).Moves[0].WinRate)
	}
}

func TestParseSkipsWhatItDoesNotKnow(t *testing.T) {
	got := gtp.KataGo.Parse("info move B1 isSymmetryOf A2 order 1 winrate nan pv B1 A1 pvVisits 3 2 movesOwnership 1 1 1 1"+
		" info order 0 scoreLead 2 scoreMean 9 move PASS pv info move Z9 ownership 1 1 1 -7 ownershipStdev 0 0 0 0", tiny, goban.Black)
	assert.Equal(t, gtp.Analysis{
		Ownership: []float64{1, 1, 1, -1},
		Moves: []gtp.Info{
			{Move: goban.Black.Pass(), Score: new(2.0)},
			{Move: goban.Black.Play(goban.Point{X: 1, Y: 1}), Mirrored: true, Ownership: []float64{1, 1, 1, 1}, Variation: []goban.Move{goban.White.Play(goban.Point{Y: 1})}},
		},
	}, got)
	assert.Nil(t, gtp.KataGo.Parse("ownership 1 1 1", tiny, goban.Black).Ownership)
}

func FuzzAnalysis(f *testing.F) {
	f.Add("info move A1 visits 3 winrate 0.5 scoreLead -1 order 0 pv A1 B2 rootInfo visits 4 ownership 1 0 -1 0.5")
	f.Fuzz(func(t *testing.T, line string) {
		for _, dialect := range []gtp.Dialect{gtp.LeelaZero, gtp.KataGo} {
			analysis := dialect.Parse(line, tiny, goban.White)
			again := dialect.Parse(dialect.Format(analysis, tiny, goban.White), tiny, goban.White)
			require.Len(t, again.Moves, len(analysis.Moves))
			require.Contains(t, []int{0, tiny.Area()}, len(analysis.Ownership))
			for i, info := range analysis.Moves {
				require.True(t, tiny.Contains(info.Move.Point) && info.Visits >= 0)
				require.Equal(t, info.Move, again.Moves[i].Move)
				require.Equal(t, info.Variation, again.Moves[i].Variation)
				if info.WinRate != nil {
					require.InDelta(t, 0.5, *info.WinRate, 0.5)
					require.InDelta(t, *info.WinRate, *again.Moves[i].WinRate, 1e-4)
				}
			}
		}
	})
}

func TestAnalysisCarriesPriorBoundAndDeviation(t *testing.T) {
	const line = "info move A2 visits 8 winrate 0.2500 scoreMean -3.5000 scoreStdev 9.0000 scoreLead -3.5000 prior 0.1250 lcb 0.1250 order 0 pv A2"
	analysis := gtp.Analysis{Moves: []gtp.Info{{
		Move: goban.White.Play(goban.Point{}), Visits: 8, WinRate: new(0.75), Score: new(3.5),
		Prior: new(0.125), LCB: new(0.875), ScoreStdev: new(9.0),
	}}}
	assert.Equal(t, line, gtp.KataGo.Format(analysis, tiny, goban.White))
	assert.Equal(t, analysis, gtp.KataGo.Parse(line, tiny, goban.White))
}

func TestEachMovesOwnershipIsTheMovers(t *testing.T) {
	analysis := gtp.Analysis{Moves: []gtp.Info{{Move: goban.White.Pass(), Prior: new(1.0), Ownership: []float64{1, 0, -0.5, 1}}}}
	line := gtp.KataGo.Format(analysis, tiny, goban.White)
	assert.Contains(t, line, "pv pass movesOwnership -1.0000 0.0000 0.5000 -1.0000")
	assert.Equal(t, analysis, gtp.KataGo.Parse(line, tiny, goban.White))
}
