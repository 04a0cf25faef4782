package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// The games are a sample of what tests/peers/counts writes.
func TestCountsAreKataGos(t *testing.T) {
	file, err := sgf.ReadFile("testdata/katago/games.sgf")
	require.NoError(t, err)
	sekis := 0
	for _, game := range file.Games {
		position, err := game.Position(sgf.End)
		require.NoError(t, err)
		board, err := goban.NewBoard(position)
		require.NoError(t, err)
		var dead []goban.Point
		for _, p := range game.Last().Values("MA") {
			dead = append(dead, goban.Point{X: int(p[0] - 'a'), Y: int(p[1] - 'a')})
		}
		count := board.Count(dead)
		assert.Equal(t, game.Get("RE"), goban.FormatScore(count.Score), "game %s", game.Get("GN"))
		sekis += min(len(count.Seki), 1)
	}
	assert.Greater(t, sekis, 10)
}
