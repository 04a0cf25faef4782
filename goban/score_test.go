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
	const text = ".oX.O. ..X.O. ..XXO. ..XOO."
	score := func(rules goban.Rules, handicap int) float64 {
		p, dead := diagram(rules, text)
		p.Komi, p.Handicap, p.Prisoners = 0.5, handicap, goban.Prisoners{ByBlack: 1, ByWhite: 3}
		b, err := goban.NewBoard(p)
		require.NoError(t, err)
		return b.Score(dead)
	}
	assert.Equal(t, (8+1+1)-(4+3+0.5), score(goban.Japanese, 0))
	assert.Equal(t, score(goban.Japanese, 0), score(goban.Japanese, 2))
	assert.Equal(t, (8+5+1)-(4+5+1+0.5), score(goban.Chinese, 0))
	assert.Equal(t, score(goban.Chinese, 0), score(goban.Chinese, 1))
	assert.Equal(t, score(goban.Chinese, 0)-2, score(goban.Chinese, 2))
}

func TestFormatScore(t *testing.T) {
	for score, want := range map[float64]string{11.5: "B+11.5", -3: "W+3", 0: "0", -0.001: "0", 0.754: "B+0.75"} {
		assert.Equal(t, want, goban.FormatScore(score))
	}
}

func count(t *testing.T, rules goban.Rules, handicap int, text string) goban.Count {
	p, dead := diagram(rules, text)
	p.Handicap = handicap
	b, err := goban.NewBoard(p)
	require.NoError(t, err)
	return b.Count(dead)
}

func TestHandicapBonus(t *testing.T) {
	const text = ".X.O. .X.O."
	for name, bonus := range map[string]float64{"japanese": 0, "chinese": 4, "aga": 3, "bga": 3, "nz": 0, "ing": 0, "tromp-taylor": 0} {
		rules, err := goban.ParseRules(name)
		require.NoError(t, err)
		assert.Equal(t, -bonus, count(t, rules, 4, text).Score, name)
		assert.Zero(t, count(t, rules, 1, text).Score, name)
	}
}

func TestTrompTaylorTakesNoStonesOff(t *testing.T) {
	c := count(t, goban.TrompTaylor, 0, ".oX.O. ..X.O.")
	assert.Empty(t, c.Dead)
	assert.Equal(t, 2.0-5, c.Score)
}

func TestSeki(t *testing.T) {
	for name, c := range map[string]struct {
		board     string
		stones    int // in seki
		territory float64
	}{
		"no eyes":            {".XXX.OX.X. OOOOOOXXXX XXXXXXX.X.", 10, 4},
		"an eye each":        {".X.O.OX.X. XXXOOOXXXX OOOXXXX.X. ..OX..XXXX ..OX..X.X. ..OXXXXXXX ..OOOOOOOO", 9, 10 - 8},
		"a dame left open":   {".X.O.OX.X. XXXOOOXXXX .OOXXXX.X. OOOX..XXXX ..OX..X.X. ..OXXXXXXX ..OOOOOOOO ..OOOOOOOO", 9, 10 - 8},
		"three in a row":     {"...XO.O XXXXOOO OOOOO.O", 0, 3 - 2},
		"a living neighbour": {"..XO.O XXXOOO OOOO.O", 0, 0},
		"an open board":      {".X..... X...... ....... ......O .....O.", 0, 0},
	} {
		got := count(t, goban.Japanese, 0, c.board)
		assert.Len(t, got.Seki, c.stones, name)
		assert.Equal(t, c.territory, got.Score, name)
	}

	const eyes = ".X.O.OX.X. XXXOOOXXXX OOOXXXX.X. ..OX..XXXX ..OX..X.X. ..OXXXXXXX ..OOOOOOOO"
	assert.Equal(t, goban.Empty, count(t, goban.Japanese, 0, eyes).Territory[0])
	assert.Equal(t, black, count(t, goban.Chinese, 0, eyes).Territory[0], "by area, a seki's eye counts")
}
