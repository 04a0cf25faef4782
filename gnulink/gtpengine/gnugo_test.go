package gtpengine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest"
)

func gnugoCommand(t testing.TB) string {
	return quote(kittest.GNUGo(t)) + " --mode gtp --level 0 --never-resign"
}

func TestGNUGoPlaysAndCountsAGame(t *testing.T) {
	l := open(t, gnugoCommand(t))
	position := goban.Position{Size: goban.Square(7), Komi: 0.5}
	for position.Passes() < 2 {
		position = position.With(l.run(moveIn(position)).Move)
	}
	assert.Greater(t, len(position.Moves), 8)
	assert.Equal(t, "GNU Go", l.Info().Name)
	assert.Equal(t, 19, l.Info().MaxSize)
	assert.Len(t, l.run(gkeabi.Request{Kind: gkeabi.KindScore, Position: position}).Status, 49)
}

func TestGNUGoSeesWhoLeads(t *testing.T) {
	l := open(t, gnugoCommand(t))
	for steps, sign := range map[string]float64{"B:C3 B:G7 B:C7 B:G3 B:E5 W:A1": 1, "W:C3 W:G7 W:C7 W:G3 W:E5 B:A1": -1} {
		result := l.run(gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: game(steps)})
		assert.Greater(t, *result.Score*sign, 20.0)
	}
	result := l.run(gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: game("B:E5")})
	require.NotEmpty(t, result.BestMoves)
	assert.Equal(t, result.Move, result.BestMoves[0].Move)
}

func TestGNUGoTakesARecordThatBreaksTheRules(t *testing.T) {
	l := open(t, gnugoCommand(t))
	for _, steps := range []string{
		"B:A2 W:B2 B:B1 W:C1 W:A1 B:B1 W:A1 B:E5", // a ko taken back at once, twice
		"W:A2 W:B2 W:C1 B:A1 B:B1 W:E5",           // suicide
	} {
		position := game(steps)
		for range 3 {
			board, err := goban.NewBoard(position)
			require.NoError(t, err)
			move := l.run(moveIn(position)).Move
			require.NoError(t, board.Play(move))
			position = position.With(move)
		}
	}
}

func TestAnEmptyListOfDeadStonesCountsOnlyFromAProgramThatNamesSome(t *testing.T) {
	request := gkeabi.Request{Kind: gkeabi.KindScore, Position: game("B:D1 W:E1 B:D2 W:E2 B:D3 W:E3 B:D4 W:E4 B:D5 W:E5 B:D6 W:E6 B:D7 W:E7 B:D8 W:E8 B:D9 W:E9")}
	l := puppet(t, "final_status_list=", "final_score=W+6.5")
	blind := l.run(request)
	sent := l.sent()
	assert.InDelta(t, strings.Count(sent, "play B"), strings.Count(sent, "play W"), 9, "or a mercy rule would spare the dead stone")
	assert.Nil(t, blind.Status)
	assert.Nil(t, blind.Score)

	seeing := open(t, gnugoCommand(t)).run(request)
	assert.Len(t, seeing.Status, 81)
	assert.Empty(t, seeing.DeadStones(request.Position.Size))
}
