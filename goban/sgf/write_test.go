package sgf

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/gkekit/gkekit/goban"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestWritesPassesEmptyAndDeclaresUTF8(t *testing.T) {
	file := mustParse(t, "(;CA[ISO-8859-1]PB[Ren\xe9];B[tt])")
	assert.Equal(t, "(;CA[UTF-8]PB[René];B[])\n", string(Marshal(file.Games...)))
	assert.Equal(t, "(;CA[UTF-8])\n", string(Marshal(&Node{})))
}

func TestTextStaysText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"]", "[", `\`, ";)", "(;", ":", "\n", " ", ";B[aa]", "CA[GBK]", "é", "碁", "x"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		game := &Node{}
		game.Set("C", text)
		game.Set("LB", "aa:"+text)
		game.Append(goban.Black.Pass())
		file, err := Parse(Marshal(game))
		require.NoError(t, err)
		require.Equal(t, text, file.Games[0].Get("C"))
		require.Equal(t, "aa:"+text, file.Games[0].Get("LB"))
		require.Equal(t, 1, file.Games[0].Moves())
	})
}

func TestEditingProperties(t *testing.T) {
	var n Node
	n.Set("LB", "aa:1:2")
	n.Add("LB", "bb:x")
	n.Set("PB", "old")
	n.Set("PB", "new")
	n.Set("PW", "gone")
	n.Set("PW")
	n.AddComment("one")
	n.AddComment("two")
	assert.Equal(t, "(;LB[aa:1\\:2][bb:x]PB[new]C[one\n\ntwo])", outline(&n))
	assert.Equal(t, []string{"LB", "PB", "C"}, n.Names())
	assert.Panics(t, func() { n.Set("a]", "x") })
}

func requirePositionSurvives(t require.TestingT, want goban.Position) {
	file, err := Parse(Marshal(New(want)))
	require.NoError(t, err)
	got, err := file.Games[0].Position(End)
	require.NoError(t, err)
	require.Equal(t, rows(t, want), rows(t, got))
	require.Equal(t, want.Next(), got.Next())
	require.ElementsMatch(t, want.Moves, got.Moves) // the stones of one node have no order
	require.Equal(t, []any{want.Size, want.Komi, want.Rules, want.Handicap}, []any{got.Size, got.Komi, got.Rules, got.Handicap})
}

func TestPositionsSurviveWriting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "") }
		p := goban.Position{
			Size:   goban.Size{Width: 2 + upTo(23), Height: 2 + upTo(23)},
			Komi:   float64(upTo(80)-40) / 4,
			Rules:  goban.Rules{Scoring: goban.Scoring(upTo(1)), Ko: goban.KoRule(upTo(2)), Suicide: upTo(1) == 1},
			ToMove: goban.Color(upTo(2)),
		}
		board, err := goban.NewBoard(p)
		require.NoError(t, err)
		for range upTo(40) {
			color, point := goban.Color(upTo(2)), p.Size.Point(upTo(p.Size.Area()-1))
			if m := []goban.Move{color.Play(point), color.Setup(point), color.Pass()}[upTo(2)]; board.Apply(m) == nil {
				p.Moves = append(p.Moves, m)
			}
		}
		requirePositionSurvives(t, p)
	})
}
