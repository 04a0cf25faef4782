package sgf

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
)

func positionOf(t *testing.T, text string, moves int) goban.Position {
	t.Helper()
	position, err := mustParse(t, text).Games[0].Position(moves)
	require.NoError(t, err)
	return position
}

// rows draws the stones of a position as "X./.O".
func rows(t require.TestingT, p goban.Position) string {
	board, err := goban.NewBoard(p)
	require.NoError(t, err)
	var out strings.Builder
	for point := range p.Size.Points() {
		if point.X == 0 && point.Y > 0 {
			out.WriteByte('/')
		}
		out.WriteByte(".XO"[board.At(point)])
	}
	return out.String()
}

func TestStonesAndTurn(t *testing.T) {
	const b, w = goban.Black, goban.White
	for name, c := range map[string]struct {
		text  string
		moves int
		rows  string
		next  goban.Color
	}{
		"moves":                  {"(;SZ[3];B[aa];W[cb])", End, "X../..O/...", b},
		"start":                  {"(;SZ[3];B[aa];W[cb])", 0, ".../.../...", b},
		"capture":                {"(;SZ[3];B[ba];W[aa];B[ab])", End, ".X./X../...", w},
		"main line only":         {"(;SZ[3](;B[aa])(;B[bb];W[cc]))", End, "X../.../...", w},
		"compressed list":        {"(;SZ[3]AB[aa:bb][cc]AW[cb:ca])", End, "XXO/XXO/..X", b},
		"repeated AB":            {"(;SZ[3]AB[aa]AB[bb])", End, "X../.X./...", b},
		"setup in mid-game":      {"(;SZ[3];B[aa];AE[aa]AW[bb];W[aa])", End, "O../.O./...", b},
		"setup up to next move":  {"(;SZ[3];B[aa];AE[aa]AW[bb];W[aa])", 1, ".../.O./...", w},
		"setup beside a move":    {"(;SZ[3];AB[bb]W[aa])", 0, ".../.X./...", w},
		"HA[1] places nothing":   {"(;SZ[3]HA[1])", End, ".../.../...", b},
		"handicap":               {"(;SZ[3]HA[2];AB[aa][cc])", End, "X../.../..X", w},
		"PL":                     {"(;SZ[3]AB[aa]PL[W])", End, "X../.../...", w},
		"PL of FF[1]":            {"(;SZ[3]PL[2])", End, ".../.../...", w},
		"PL after a move":        {"(;SZ[3];B[aa];PL[b])", End, "X../.../...", b},
		"PL lasts one move":      {"(;SZ[3]PL[W];W[aa])", End, "O../.../...", b},
		"same color twice":       {"(;SZ[3];B[aa];B[bb])", 1, "X../.../...", b},
		"passes count as moves":  {"(;SZ[3];B[];W[tt];B[aa])", 2, ".../.../...", b},
		"both sides of the size": {"(;SZ[2:3];B[bc])", End, "../../.X", w},
		"past suicide stands":    {"(;SZ[3]AW[ba][ab];B[aa])", End, ".O./O../...", w},
		"fault after the move":   {"(;SZ[3];B[aa];W[aa])", 1, "X../.../...", w},
	} {
		t.Run(name, func(t *testing.T) {
			p := positionOf(t, c.text, c.moves)
			assert.Equal(t, c.rows, rows(t, p))
			assert.Equal(t, c.next, p.Next())
		})
	}
}

func TestSize(t *testing.T) {
	assert.Equal(t, goban.Square(19), positionOf(t, "(;B[aa])", End).Size)
	assert.Equal(t, goban.Size{Width: 9, Height: 13}, positionOf(t, "(;SZ[9:13])", End).Size)
	assert.Equal(t, goban.Square(13), positionOf(t, "(;GM[1];SZ[ 13 ])", End).Size)
}

func TestKomi(t *testing.T) {
	const fox = "AP[GNU Go:3.8]AP[foxwq]"
	for props, want := range map[string]float64{
		"": 0, "KM[]": 0, "KM[6.5]": 6.5, "KM[6,5]": 6.5, "KM[ 7.50 ]": 7.5, "KM[-.5]": -0.5, "KM[6.5目]": 6.5,
		"KM[50]": 50, "KM[375]": 375, "KM[NaN]": 0, "KM[1e9]": 0, "KM[5000]": 0,
		fox + "KM[375]": 7.5, fox + "KM[750]": 7.5, fox + "KM[325]": 6.5, fox + "KM[650]": 6.5,
		fox + "KM[50]": 0.5, fox + "KM[0]": 0, fox + "KM[350]": 7, fox + "KM[6.5]": 6.5, "AP[foxwq]KM[275]": 5.5,
	} {
		assert.Equal(t, want, positionOf(t, "(;GM[1]"+props+")", End).Komi, props)
	}
}

func TestRules(t *testing.T) {
	for name, want := range map[string]goban.Rules{
		"Japanese": goban.Japanese, "": goban.Japanese, "chinese-ogs": goban.Chinese, "Chinese rules": goban.Chinese,
		"中国规则": goban.Chinese, "AGA": goban.AGA, "Tromp-Taylor": goban.TrompTaylor,
		"New Zealand":                                  goban.NewZealand,
		"koSIMPLEscoreAREAtaxNONEsui1button1":          {Scoring: goban.AreaScoring, Suicide: true, HandicapBonus: goban.NoBonus},
		"koSITUATIONALscoreAREAtaxNONEsui0whbN-1fpok1": goban.AGA,
	} {
		text := "(;RU[" + name + "])"
		assert.Equal(t, want, positionOf(t, text, End).Rules, name)
		assert.Empty(t, mustParse(t, text).Warnings)
	}
}

func TestHandicapWithoutStones(t *testing.T) {
	const text = "(;HA[4];W[qf])"
	assert.ErrorContains(t, mustParse(t, text).Warnings[0], "HA[4], but no black stone")
	assert.Len(t, positionOf(t, text, 0).Moves, 4)
	// Stones that are played on were never there, and ten have no fixed points.
	for _, text := range []string{"(;HA[4];W[qf];B[dd])", "(;HA[10];W[qf])"} {
		assert.ErrorContains(t, mustParse(t, text).Warnings[0], "no black stone")
		assert.Empty(t, positionOf(t, text, 0).Moves)
	}
	assert.Equal(t, 2, positionOf(t, "(;HA[2];B[dd];B[pp];W[qf])", End).Handicap)
}

func TestImpossiblePositions(t *testing.T) {
	for text, want := range map[string]string{
		"(;SZ[9];B[cc];W[dd]\n;B[cc])": "line 2, column 2: move 3, B[cc]: Black C7 is on a stone",
		"(;SZ[9];B[cc];W[jk])":         "move 2, W[jk]: off the board, which is 9x9",
		"(;SZ[9];B[D4])":               "move 1, B[D4]: not a point",
		"(;SZ[9];B[cc];AW[aa:zz])":     "AW[aa:zz] after move 1: off the board",
		"(;B[\x1b[2J\n])":              `move 1, B[\x1b[2J\n]: not a point`,
		"(;AB[\x1bc!])":                `AB[\x1bc!] after move 0`,
		"(;GM[\x1bc])":                 `GM[\x1bc] is a game other than Go`,
		"(;SZ[52])":                    "line 1, column 3: board size 52x52 is out of range",
		"(;SZ[big])":                   `"big" is not a board size`,
		"(;GM[11];B[aa])":              "GM[11] is a game other than Go",
	} {
		_, err := mustParse(t, text).Games[0].Position(End)
		assert.ErrorContains(t, err, want)
	}

	game := mustParse(t, "(;B[aa];W[aa])").Games[0]
	_, err := game.Position(End)
	assert.ErrorIs(t, err, goban.ErrOccupied)
	_, err = game.Position(3)
	assert.EqualError(t, err, "there is no move 3: the game has 2")
}
