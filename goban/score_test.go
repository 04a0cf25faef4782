package goban_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
)

func TestTerritory(t *testing.T) {
	for name, c := range map[string]struct{ board, want string }{
		"an empty board is nobody's":      {"... ...", "......"},
		"an area is never split":          {"X....O X....O", "............"},
		"a living stone spoils an area":   {".OX.O. ..X.O.", ".....W" + ".....W"},
		"a dead stone is its captor's":    {".oX.O. ..X.O.", "BB...W" + "BB...W"},
		"dead stones of both colors":      {".oX.Ox ..X.O.", "BB...W" + "BB...W"},
		"a dead stone of the wrong color": {".xX.O. ..X.O.", ".W...W" + ".....W"},
	} {
		p, dead := diagram(goban.Japanese, c.board)
		b, err := goban.NewBoard(p)
		require.NoError(t, err)
		var got strings.Builder
		for _, owner := range b.Territory(append(dead, at(-1, 0), at(1, 1))) {
			got.WriteByte(".BW"[owner])
		}
		assert.Equal(t, c.want, got.String(), name)
	}
}

func TestScore(t *testing.T) {
	const text = ".oX.O. ..X.O. ..XXO."
	score := func(rules goban.Rules, handicap int) float64 {
		p, dead := diagram(rules, text)
		p.Komi, p.Handicap, p.Prisoners = 0.5, handicap, goban.Prisoners{ByBlack: 1, ByWhite: 3}
		b, err := goban.NewBoard(p)
		require.NoError(t, err)
		return b.Score(dead)
	}
	assert.Equal(t, (6+1+1)-(3+3+0.5), score(goban.Japanese, 0))
	assert.Equal(t, score(goban.Japanese, 0), score(goban.Japanese, 2))
	assert.Equal(t, (6+4)-(3+3+0.5), score(goban.Chinese, 0))
	assert.Equal(t, score(goban.Chinese, 0), score(goban.Chinese, 1))
	assert.Equal(t, score(goban.Chinese, 0)-2, score(goban.Chinese, 2))
}

func TestFormatScore(t *testing.T) {
	for score, want := range map[float64]string{11.5: "B+11.5", -3: "W+3", 0: "0", -0.001: "0", 0.754: "B+0.75"} {
		assert.Equal(t, want, goban.FormatScore(score))
	}
}
