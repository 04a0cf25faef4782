package sgf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
)

func TestRecordsOfServers(t *testing.T) {
	for name, want := range map[string]struct {
		komi             float64
		rules            goban.Rules
		result, warnings string
	}{
		"komi-750.sgf":     {7.5, goban.Chinese, "W+R", "[]"},
		"komi-0.sgf":       {6.5, goban.Japanese, "B+2.5", "[]"},
		"cut-short.ngf":    {6.5, goban.Japanese, "B+0.5", "[the file is cut short after 3 moves: its header says 200]"},
		"only-gametag.gib": {6.5, goban.Japanese, "B+R", "[]"},
	} {
		file, err := ReadFile("testdata/" + name)
		require.NoError(t, err)
		assert.Equal(t, want.warnings, fmt.Sprint(file.Warnings), name)
		for _, game := range []*Node{file.Games[0], mustParse(t, string(file.Marshal())).Games[0]} {
			p, err := game.Position(End)
			require.NoError(t, err)
			assert.Equal(t, []any{want.komi, want.rules, want.result}, []any{p.Komi, p.Rules, game.Get("RE")}, name)
		}
	}
}

func TestTheKomiThatWasMeant(t *testing.T) {
	for written, want := range map[string]string{
		"AP[Sabaki:0.52]KM[750]RU[Japanese]":       "7.5 Chinese",
		"AP[SGFC:2.0]KM[650]":                      "6.5",
		"AP[CGoban:3]KM[375.00]RU[Chinese]":        "7.5 Chinese",
		"KM[325]":                                  "6.5 Chinese",
		"KM[3.75]RE[B+0.75]":                       "7.5 Chinese B+1.5",
		"AP[GNU Go:3.8]KM[0]HA[0]TC[3]TT[30]":      "6.5",
		"AP[GNU Go:3.8]KM[50]HA[1]TC[3]TT[30]":     "0.5",
		"AP[YuanYu]KM[0]RU[Chinese]RE[W+1.25]":     "7.5 Chinese W+2.5",
		"AP[YuanYu]KM[7.5]RU[Japanese]":            "7.5 Chinese",
		"AP[foxwq]KM[0]RE[W+0.0]":                  "6.5 W+0.0",
		"AP[foxwq]KM[0]HA[1]":                      "0",
		"AP[foxwq]KM[0]AB[dd][pp]":                 "0",
		"AP[foxwq]KM[0]RE[B+3]":                    "0 B+3",
		"AP[CGoban:3]KM[0]":                        "0",
		"AP[CGoban:3]KM[7.5]RU[Japanese]RE[B+0.5]": "7.5 Japanese B+0.5",
		"KM[600]":                      "6",
		"KM[-650]":                     "-6.5",
		"KM[50]RE[W+3.5]":              "0.5 W+3.5",
		"KM[200]":                      "200",
		"KM[750]GKE[a match's result]": "750",
	} {
		file := mustParse(t, "(;"+written+";B[aa];W[bb])")
		game := file.Games[0]
		assert.Equal(t, strings.Fields(want), strings.Fields(game.Get("KM")+" "+game.Get("RU")+" "+game.Get("RE")), written)
		assert.Empty(t, file.Warnings, written)
		requireRoundTrip(t, game)
	}
}

func TestOurOwnKomiMeansWhatItSays(t *testing.T) {
	for _, komi := range []float64{3.75, 750, 0} {
		p := goban.Position{Size: goban.Square(9), Komi: komi}.With(goban.Black.Pass())
		assert.Equal(t, p, positionOf(t, string(Marshal(New(p))), End))
	}
}

func TestMovesBeforeAnImpossibleOne(t *testing.T) {
	for rest, want := range map[string]int{";B[aa]": 2, ";B[zz];W[cc]": 2, ";B[cc];AB[zz]": 2} {
		game := mustParse(t, "(;SZ[9];B[aa];W[bb]"+rest+")").Games[0]
		moves, warning := game.Playable()
		assert.Equal(t, want, moves)
		assert.ErrorContains(t, warning, "stopping after move 2")
		_, err := game.Position(moves)
		assert.NoError(t, err)
	}
}

func TestGoodGamesBesideABadOne(t *testing.T) {
	const good = "(;SZ[9];B[aa];W[bb])\n"
	for _, bad := range []string{"(;GM[2])", "(;SZ[99])", "(;SZ[9]AB[zz])", "(;SZ[9];B[aa]?W[])", ";SZ[9];B[aa])", "(;SZ[9];B[aa]);;W[bb]])"} {
		file := mustParse(t, bad+"\n"+good+good)
		for _, file := range []*File{file, mustParse(t, string(file.Marshal()))} {
			require.Len(t, file.Games, 3, bad)
			index, warning := file.FirstGame()
			assert.Equal(t, 1, index, bad)
			assert.ErrorContains(t, warning, "taking game 2")
			assert.Equal(t, 2, file.Games[2].Moves())
		}
	}
	file := mustParse(t, good+"(;SZ[9];B[aa]C[cut sh")
	assert.ErrorContains(t, file.Warnings[0], "game 2 cannot be read: line 2")
	assert.Contains(t, string(file.Marshal()), "C[cut sh")
}

func TestTheTextAroundGamesIsKept(t *testing.T) {
	const text = "From: Ann\n\n(;CA[UTF-8];B[aa])\nand then:\n(;CA[UTF-8];B[bb])\n-- \nAnn [2k]\n"
	assert.Equal(t, text, string(mustParse(t, text).Marshal()))
}
