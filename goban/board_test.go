package goban_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
)

const black, white = goban.Black, goban.White

// diagram reads rows of X, O and '.'. Stones in lower case are dead.
func diagram(rules goban.Rules, text string) (p goban.Position, dead []goban.Point) {
	rows := strings.Fields(text)
	p = goban.Position{Size: goban.Size{Width: len(rows[0]), Height: len(rows)}, Rules: rules}
	for point := range p.Size.Points() {
		cell := rows[point.Y][point.X]
		if color := map[byte]goban.Color{'X': black, 'x': black, 'O': white, 'o': white}[cell]; color != goban.Empty {
			p.Moves = append(p.Moves, color.Setup(point))
		}
		if cell == 'x' || cell == 'o' {
			dead = append(dead, point)
		}
	}
	return p, dead
}

func board(t *testing.T, rules goban.Rules, text string) *goban.Board {
	t.Helper()
	p, _ := diagram(rules, text)
	b, err := goban.NewBoard(p)
	require.NoError(t, err)
	return b
}

func at(x, y int) goban.Point { return goban.Point{X: x, Y: y} }

func TestCaptureTakesEachGroupOnce(t *testing.T) {
	b := board(t, goban.Japanese, "OOX O.O XOX")
	require.NoError(t, b.Play(black.Play(at(1, 1))))
	assert.Equal(t, board(t, goban.Japanese, "..X .X. X.X").String(), b.String())
	assert.Equal(t, goban.Prisoners{ByBlack: 5}, b.Prisoners())
}

func TestSimpleKo(t *testing.T) {
	b := board(t, goban.Japanese, ".XO.. XO.O. .XO..")
	require.NoError(t, b.Play(black.Play(at(2, 1))))
	retake := white.Play(at(1, 1))
	assert.Equal(t, retake, b.Ko())
	assert.ErrorIs(t, b.Play(retake), goban.ErrKo)
	assert.True(t, b.Legal(black.Play(at(1, 1))), "the taker may fill")
	assert.NoError(t, b.Clone().Apply(retake), "a record is taken as it is")

	require.NoError(t, b.Play(white.Pass()))
	require.NoError(t, b.Play(black.Pass()))
	assert.True(t, b.Legal(retake))
}

func TestSnapbackIsNoKo(t *testing.T) {
	b := board(t, goban.Japanese, "X.OX OOOX XXXX ....")
	require.NoError(t, b.Play(white.Play(at(1, 0))))
	assert.NoError(t, b.Play(black.Play(at(0, 0))))
	assert.Equal(t, goban.Prisoners{ByBlack: 5, ByWhite: 1}, b.Prisoners())
}

// Sending two and returning one repeats the board with the other side to move.
func TestSuperkoRulesDiffer(t *testing.T) {
	for rule, legal := range map[goban.KoRule]bool{goban.SimpleKo: true, goban.SituationalSuperko: true, goban.PositionalSuperko: false} {
		b := board(t, goban.Rules{Ko: rule}, ".X.O XOOO XX..")
		require.NoError(t, b.Play(black.Play(at(2, 0))))
		require.NoError(t, b.Play(white.Play(at(0, 0))))
		require.Equal(t, 2, b.Prisoners().ByWhite)
		assert.Equal(t, legal, b.Legal(black.Play(at(1, 0))), "rule %d", rule)
	}
}

func TestSuicide(t *testing.T) {
	const text = "X.O. OO.O ..O."
	assert.ErrorIs(t, board(t, goban.Japanese, text).Play(black.Play(at(1, 0))), goban.ErrSuicide)

	b := board(t, goban.Rules{Suicide: true}, text)
	assert.ErrorIs(t, b.Play(black.Play(at(2, 1))), goban.ErrSuicide, "never of one stone")
	require.NoError(t, b.Play(black.Play(at(1, 0))))
	assert.Equal(t, goban.Empty, b.At(at(0, 0)))
	assert.Equal(t, goban.Prisoners{ByWhite: 2}, b.Prisoners())
}

func TestImpossibleMovesAreNamed(t *testing.T) {
	start := goban.Position{Size: goban.Square(9), Moves: []goban.Move{black.Setup(at(0, 0)), white.Pass()}}
	for message, move := range map[string]goban.Move{
		"move 2: Black A9 is on a stone":                               black.Play(at(0, 0)),
		"move 2: White 9,3 is off the board":                           white.Play(at(9, 3)),
		"move 2: Black resign is not a play or pass by Black or White": black.Resign(),
		"move 2: Empty pass is not a play or pass by Black or White":   goban.Empty.Pass(),
		"setup after move 1: White -1,0 is off the board":              white.Setup(at(-1, 0)),
	} {
		_, err := goban.NewBoard(start.With(move))
		assert.EqualError(t, err, message)
	}
	for _, size := range []goban.Size{goban.Square(1), goban.Square(26), {Width: 9}} {
		_, err := goban.NewBoard(goban.Position{Size: size})
		assert.ErrorContains(t, err, "must be 2 to 25")
	}
}

func TestIsEye(t *testing.T) {
	b := board(t, goban.Japanese, ".XX.X. XXOXXX X.XX.X OXXXXO")
	assert.True(t, b.IsEye(black, at(0, 0)))
	assert.False(t, b.IsEye(white, at(0, 0)))
	assert.False(t, b.IsEye(black, at(3, 0)), "one diagonal spoils an eye on the edge")
	assert.False(t, b.IsEye(black, at(1, 2)), "two spoil one in the middle")
	assert.True(t, b.IsEye(black, at(4, 2)))
}

// In random games, Legal must agree with a slow referee that plays each move on
// a copy and compares whole boards.
func TestLegalAgreesWithAReferee(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	refusals := map[goban.KoRule]int{}
	for game := range 120 {
		rules := goban.Rules{Ko: goban.KoRule(game % 3), Suicide: game%2 == 0}
		size := goban.Size{Width: 2 + random.IntN(3), Height: 2 + random.IntN(2)}
		b, err := goban.NewBoard(goban.Position{Size: size, Rules: rules})
		require.NoError(t, err)
		history, player := []string{b.String()}, black
		for range 60 {
			move := player.Play(size.Point(random.IntN(size.Area())))
			after := b.Clone()
			legal := after.Apply(move) == nil
			if legal && after.At(move.Point) == goban.Empty {
				legal = rules.Suicide && after.String() != b.String()
			}
			for i, earlier := range history {
				ago := len(history) - i
				repeats := []bool{ago == 2 && after.Ko() != goban.Move{}, true, ago%2 == 0}[rules.Ko]
				if legal && repeats && earlier == after.String() {
					legal = false
					refusals[rules.Ko]++
				}
			}
			require.Equal(t, legal, b.Legal(move), "%v under %+v on\n%v", move, rules, b)
			if !legal {
				move = player.Pass()
			}
			require.NoError(t, b.Play(move))
			history, player = append(history, b.String()), player.Opponent()
			require.False(t, slices.ContainsFunc(slices.Collect(size.Points()), func(p goban.Point) bool {
				stones, liberties := b.Group(p)
				return len(stones) > 0 && len(liberties) == 0
			}))
		}
	}
	assert.Len(t, refusals, 3, "each rule must have come into play")
}
