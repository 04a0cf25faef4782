package gtpengine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

func TestMirroredMovesAddNoVisits(t *testing.T) {
	result := puppet(t, "kata-analyze=!stream info move C3 visits 9 winrate 0.5 order 0 pv C3 "+
		"info move G7 visits 9 winrate 0.5 isSymmetryOf C3 order 1 pv G7 info move E5 visits 2 winrate 0.4 order 2 pv E5").
		run(gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: game(""), Limits: gkeabi.Limits{Nodes: 10}})
	assert.EqualValues(t, 11, result.Nodes)
	assert.EqualValues(t, 11, result.Visits())
	require.Len(t, result.BestMoves, 3)
	assert.Equal(t, result.BestMoves[0].WinRate, result.BestMoves[1].WinRate)
}

func TestOnlyAProgramThatReadsAvoidPromisesRestriction(t *testing.T) {
	const stream = "lz-analyze=!stream info move E5 visits 9 winrate 5000 order 0 pv E5"
	corner := goban.Black.Play(goban.Point{})
	request := gkeabi.Request{
		Kind: gkeabi.KindAnalyze, Position: game(""), Limits: gkeabi.Limits{Nodes: 5}, Restriction: gkeabi.Restriction{Allow: []goban.Move{corner}},
	}
	for name, c := range map[string]struct {
		rules    []string
		promises bool
	}{
		"it ignores the words, as Pachi does": {[]string{stream}, false},
		"it refuses them all":                 {[]string{"lz-analyze B 5 avoid=? syntax error", stream}, false},
		"it reads them, and does not obey":    {[]string{"lz-analyze B 5 avoid B nowhere=? syntax error", stream}, true},
	} {
		l := puppet(t, c.rules...)
		assert.Equal(t, c.promises, l.Info().Supports(gkeabi.FeatureRestriction), name)
		assert.Equal(t, corner, l.run(request).Move, name)
	}
}
