package analysis

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban/sgf"
)

func annotated(t *testing.T, engine script, record string, plan Plan) *sgf.Node {
	study := run(t, engine, record, plan)
	study.Annotate()
	game := parse(t, string(sgf.Marshal(study.game)))
	requireKept(t, parse(t, record), game)
	assert.Equal(t, parse(t, record).Moves(), game.Moves(), "the main line has the same moves")
	return game
}

// requireKept checks that every value and branch of a tree is still in place.
func requireKept(t *testing.T, old, now *sgf.Node) {
	for _, name := range old.Names() {
		if name == "C" {
			require.True(t, strings.HasPrefix(now.Get(name), old.Get(name)))
		} else {
			require.Equal(t, old.Values(name), now.Values(name)[:len(old.Values(name))], name)
		}
	}
	require.GreaterOrEqual(t, len(now.Children), len(old.Children))
	for i, child := range old.Children {
		requireKept(t, child, now.Children[i])
	}
}

func TestAnnotateTheLastPosition(t *testing.T) {
	node := annotated(t, expert, walls, last).MainLine()[4]
	assert.Equal(t, []string{"bb:B", "ec:C", "bd:A"}, node.Values("LB"))
	assert.Equal(t, "5.50", node.Get("V"))
	assert.Len(t, node.Values("TB"), 10)
	assert.Equal(t, []string{"ea", "eb", "ec", "ed", "ee"}, node.Values("TW"))
	assert.Contains(t, node.Get("C"), "Score: B+5.5")
	assert.Contains(t, node.Get("C"), "A is Black's.")

	require.Len(t, node.Children, 3, "the end of the game, and two variations")
	assert.Equal(t, "bb", node.Children[1].Get("B"))
	assert.Equal(t, []string{""}, node.Children[1].Last().Values("W"))
}

func TestAnnotateKeepsTheOriginal(t *testing.T) {
	const record = `(;SZ[5]AB[ca:cd]AW[da:dd]XY[1][2]AP[a\:b:1]C[mine \]]
		(;B[ce]LB[bb:mine]V[99]TR[aa](;W[de];B[];W[aa]TB[ae]C[why])(;W[bb]C[or]))(;B[de]N[side]))`
	game := annotated(t, expert, record, Plan{Move: sgf.End, All: true})
	line := game.MainLine()
	assert.Equal(t, []string{"bb:mine", "ec:C", "bd:A"}, line[1].Values("LB"), "a point has one label")
	assert.Equal(t, []string{"99"}, line[1].Values("V"))
	assert.Len(t, line[1].Children, 3, "the record tries B4 already")
	assert.Contains(t, line[2].Get("C"), "White loses 7.0 points. The engine's choice was B4.")
	assert.Nil(t, line[4].Values("TW"))
	assert.Contains(t, game.Get("C"), "Moves that lost most")
}

func TestTheRecordsLabelsKeepTheirMeaning(t *testing.T) {
	node := annotated(t, expert, strings.TrimSuffix(walls, ")")+"LB[ab:A][bb:1][ec:C])", last).MainLine()[4]
	assert.Equal(t, []string{"ab:A", "bb:1", "ec:C"}, node.Values("LB"))
	assert.Contains(t, node.Get("C"), "in this analysis B is B4, A is B2.")
}

func TestWhatIfIsASideLine(t *testing.T) {
	node := annotated(t, expert, walls, Plan{Move: sgf.End, WhatIf: []string{"A1"}}).MainLine()[4]
	tried := node.Children[len(node.Children)-1]
	assert.Equal(t, "ae", tried.Get("B"))
	assert.Contains(t, tried.Get("C"), "Black gains 3.0 points")
}

func TestAPositionWithoutANodeOfItsOwn(t *testing.T) {
	game := annotated(t, novice, "(;SZ[5]B[aa];AB[cc]W[bb])", Plan{Move: sgf.End, All: true})
	assert.Contains(t, game.Get("C"), "Before this move")
	assert.Contains(t, game.Children[0].Get("C"), "Before this move")

	game = annotated(t, novice, "(;SZ[5]B[aa])", Plan{Move: 0, WhatIf: []string{"C3"}})
	assert.Contains(t, game.Get("C"), "What if Black plays C3")
}

func TestAnEnginesTextStaysText(t *testing.T) {
	game := annotated(t, rude, "(;SZ[5])", last)
	assert.Contains(t, game.Get("C"), "];B[bb])")
	assert.Equal(t, `ab:<a:]\`, game.Get("LB"))
}
