package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/diagram"
	"github.com/gkekit/gkekit/refengine/internal/judge"
)

// evidence gives Black the columns left of a border, and White the rest.
func evidence(d diagram.Diagram, border int) judge.Evidence {
	owners := make([]float64, d.Size.Area())
	for p := range d.Size.Points() {
		owners[d.Size.Index(p)] = float64(min(max(2*(border-p.X)-1, -1), 1))
	}
	return judge.Evidence{Board: d.Board, Mover: d.ToMove, Played: owners, Passed: owners, SekiLiberties: make([]bool, len(owners))}
}

func TestDoubtfulStonesInClosedBordersDieWhenTheGameEnds(t *testing.T) {
	d := diagram.New(t, goban.White, `
		....XO..
		.O..XO..
		....XO..`)
	intruder := d.At("B2").Goban()
	e := evidence(d, 5)
	e.Played[d.Size.Index(intruder)] = 0
	assert.Empty(t, judge.Judge(e).Dead)
	assert.False(t, judge.Judge(e).Settled())
	e.Over = true
	assert.Equal(t, []goban.Point{intruder}, judge.Judge(e).Dead)

	e.Played[d.Size.Index(intruder)] = -0.9
	assert.Empty(t, judge.Judge(e).Dead)
}

func TestATossUpOnTheBorderLives(t *testing.T) {
	d := diagram.New(t, goban.White, "..XO... ..X.X.. ..XO...")
	stone := d.At("E2").Goban()
	for hold, dead := range map[float64]bool{-0.05: false, -0.25: true} {
		e := evidence(d, 3)
		e.Over, e.Played[d.Size.Index(stone)] = true, hold
		assert.Equal(t, dead, len(judge.Judge(e).Dead) == 1, hold)
	}
}

func TestNeutralPointsMatterIfTheyForceADefense(t *testing.T) {
	for drawing, settled := range map[string]bool{
		"..XOO.. ..X.O.. ..XOO.. ..XOO..": true,
		"..XO... ..X.O.. ..XOO.. ..XOO..": false, // D3 puts D4 in atari
	} {
		e := evidence(diagram.New(t, goban.Black, drawing), 3)
		e.Played[e.Board.Size().Index(goban.Point{X: 3, Y: 1})] = 0
		assert.Equal(t, settled, judge.Judge(e).Settled(), drawing)
	}
}
