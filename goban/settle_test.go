package goban_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
)

func countFor(t *testing.T, rules goban.Rules, mover goban.Color, text string) goban.Count {
	p, dead := diagram(rules, text)
	p.ToMove = mover
	b, err := goban.NewBoard(p)
	require.NoError(t, err)
	return b.Count(dead)
}

func TestAPointThatMustBeFilledIsNoTerritory(t *testing.T) {
	for name, c := range map[string]struct {
		board        string
		black, white int
	}{
		"a harmless neutral point": {"..XOO.. ..X.O.. ..XOO.. ..XOO..", 8, 8},
		"an atari":                 {"..XO... ..X.O.. ..XXO.. ..XOO..", 8, 8},
		"a ko that is left open":   {"..XO.O. ..XXOO. ..XXO.. ..XOO..", 8, 6},
		"a double atari":           {"..XXO.. ..X.O.. ..XO... ..XXO.. ..X.O.. ..XOO..", 12, 12},
		"dead stones are captured": {"..X.Ox.. ..XXOO.. ..XOxO.. ..XOOO..", 8, 10},
		"a lone stone among dead":  {"..XO.xOx ..XO.x.x ..XO.xxx ..XO....", 8, 15},
		"nothing on an open board": {"..XO... ..X.O.. ..XX... ....... .......", 0, 0},
	} {
		got := countFor(t, goban.Japanese, black, c.board).Sum
		assert.Equal(t, [2]int{c.black, c.white}, [2]int{got.Black.Territory, got.White.Territory}, name)
	}
}

func TestByAreaTheNeutralPointsGoInTurn(t *testing.T) {
	const one, two = "..XOO.. ..X.O.. ..XXO.. ..XOO..", "..XOO.. ..X.O.. ..X.O.. ..XXO.."
	assert.Equal(t, 14.0-14, countFor(t, goban.Chinese, black, one).Score)
	assert.Equal(t, 13.0-15, countFor(t, goban.Chinese, white, one).Score)
	assert.Equal(t, 14.0-14, countFor(t, goban.Chinese, black, two).Score)
	assert.Equal(t, 14.0-14, countFor(t, goban.Chinese, white, two).Score)
	assert.Equal(t, 13.0-14, countFor(t, goban.TrompTaylor, black, one).Score, "as it stands")

	// White must answer the atari, so Black gets both points.
	assert.Equal(t, 19.0-16, countFor(t, goban.Chinese, black, "..XO... ..X.O.. ..XXO.. ..X.O.. ..XXO..").Score)

	// Each must connect before it can fill the corner.
	const corner = "..O.OO. ..OOXOX ..OXXX. ..OX.X. ..OX..."
	for _, mover := range []goban.Color{black, white} {
		assert.Equal(t, mover, countFor(t, goban.Chinese, mover, corner).Territory[6])
	}
}

func TestTheTurnFollowsTheGame(t *testing.T) {
	p, _ := diagram(goban.Chinese, "..XOO.. ..X.O.. ..XXO.. ..XOO..")
	game, err := goban.NewGame(p)
	require.NoError(t, err)
	require.NoError(t, game.Play(black.Pass()))
	assert.Equal(t, -2.0, game.Board().Score(nil))
	game.Undo()
	assert.Zero(t, game.Board().Score(nil))
}

func TestClosed(t *testing.T) {
	for text, want := range map[string]bool{
		"..X.O.. ..X.O.. ..X.O..":         true,
		".oX.O.. ..X.O.. ..X.O..":         true,
		".OX.O.. ..X.O.. ..X.O.. ..X.O..": false,
		"..X.O.. ..X.O.. ....O..":         false,
		"... ... ...":                     false,
	} {
		p, dead := diagram(goban.Japanese, text)
		b, err := goban.NewBoard(p)
		require.NoError(t, err)
		assert.Equal(t, want, b.Closed(dead), text)
	}
}

func TestSum(t *testing.T) {
	p, dead := diagram(goban.Japanese, ".oX.O. ..X.O. ..XXO. ..XOO.")
	p.Komi, p.Handicap, p.Prisoners = -2.5, 3, goban.Prisoners{ByWhite: 3}
	for rules, want := range map[goban.Rules]string{
		goban.Japanese: "Black: 8 territory + 1 prisoner = 9\nWhite: 4 territory + 3 prisoners - 2.5 komi = 4.5",
		goban.AGA:      "Black: 9 territory + 5 stones = 14\nWhite: 5 territory + 5 stones - 2.5 komi + 2 for the handicap = 9.5",
	} {
		p.Rules = rules
		b, err := goban.NewBoard(p)
		require.NoError(t, err)
		assert.Equal(t, want, b.Count(dead).Sum.String())
	}
}

// Setup stones and a wrong list of dead stones can make any board.
func TestAnyBoardIsCountedAndLeftAsItIs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		p := goban.Position{Size: goban.Square(2 + i%12*random.IntN(2)), Rules: goban.Rules{Scoring: goban.Scoring(i % 2)}}
		var dead []goban.Point
		for q := range p.Size.Points() {
			if random.IntN(4) > 0 {
				p.Moves = append(p.Moves, goban.Color(1+random.IntN(2)).Setup(q))
			}
			if random.IntN(20) == 0 {
				dead = append(dead, q)
			}
		}
		b, err := goban.NewBoard(p)
		require.NoError(t, err)
		before := b.String()
		c := b.Count(dead)
		require.Equal(t, before, b.String())
		black, white := c.Sum.Black, c.Sum.White
		require.LessOrEqual(t, black.Territory+black.Stones+white.Territory+white.Stones, p.Size.Area())
	}
}

func BenchmarkCountOfARandomBoard(b *testing.B) {
	random, p := rand.New(rand.NewPCG(1, 2)), goban.Position{Size: goban.Square(goban.MaxSize)}
	board, _ := goban.NewBoard(p)
	for c := black; !board.Closed(nil); c = c.Opponent() {
		_ = board.Play(c.Play(p.Size.Point(random.IntN(p.Size.Area())))) // an illegal play is skipped
	}
	for b.Loop() {
		board.Count(nil)
	}
}
