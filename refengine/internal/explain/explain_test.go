package explain_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/diagram"
	"github.com/gkekit/gkekit/refengine/internal/explain"
)

// labels writes a report's labels as "A:D4 a:C3".
func labels(r gkeabi.Report, size goban.Size) string {
	var words []string
	for _, l := range r.Labels {
		words = append(words, l.Text+":"+size.Vertex(l.Point))
	}
	return strings.Join(words, " ")
}

func TestTactics(t *testing.T) {
	for _, c := range []struct{ drawing, move, want, labels string }{
		{"..... ..X.. .XOX. ..... .....", "C2", "A captures the white stone marked a.\n", "a:C3"},
		{"...... .XXOO. .XO.O. .XXOO. ......", "D3", "A captures the white stone marked a, which starts a ko.\n", "a:C3"},
		{"..... ..O.. .OXO. ..... .....", "C2", "A saves the black stone marked a from atari.\n", "a:C3"},
		{"..... ..... .X.X. ..... .....", "C3", "A joins 2 chains into one, of 3 stones.\n", ""},
		{
			"....... ..XX... .XO.... ....... ....... ....... .......", "C4",
			"A puts the white stone marked a in atari, and the ladder works: White cannot save it.\n", "a:C5",
		},
		{
			"....... ..XX... .XO.... ....... ....... .....O. .......", "C4",
			"A puts the white stone marked a in atari, but no ladder works: White can get it out of atari.\n", "a:C5",
		},
		{
			"....... ..OO... .OX.... ..O.... ....... ....... .......", "D5",
			"A takes the black stone marked a out of atari, though a ladder can still catch it.\n", "a:C5",
		},
		{
			"....... ..OO... .OX.... ....... ....... ....... .......", "C4",
			"A saves the black stone marked a from being caught by a series of ataris.\n", "a:C5",
		},
		{
			"....... ..XX... ..O.... ....... ....... ....... .......", "B5",
			"A threatens to catch the white stone marked a by a series of ataris.\n", "a:C5",
		},
	} {
		d := diagram.New(t, goban.Black, c.drawing)
		even := make([]float64, d.Size.Area())
		r := gkeabi.Report{BestMoves: []gkeabi.Candidate{{Move: d.At(c.move).Move(goban.Black)}}, Ownership: even}
		explain.Move(&r, d.Board, even)
		assert.Equal(t, "Black's best move is A ("+c.move+").\n"+c.want, r.Explanation, "\n%v", d.Board)
		assert.Equal(t, strings.TrimSpace("A:"+c.move+" "+c.labels), labels(r, d.Size))
	}
}

func TestFiguresAreFromTheMoversSide(t *testing.T) {
	d := diagram.New(t, goban.White, "... ... ...")
	r := gkeabi.Report{
		BestMoves: []gkeabi.Candidate{
			{Move: d.At("B2").Move(goban.White), Visits: 90, Score: new(-3.4), WinRate: new(0.3)},
			{Move: d.At("A1").Move(goban.White), Visits: 20, Score: new(-1.4), WinRate: new(0.42)},
		},
		Score: new(-3.4), WinRate: new(0.3),
		Ownership: []float64{-0.8, -1, -0.8, 0, 0, 0, 0, 0, 0},
	}
	explain.Move(&r, d.Board, []float64{1, 1, 1, 0, 0, 0, 0, 0, 0.5})
	assert.Equal(t, `White's best move is A (B2). The game should end near W+3.5, and White's win rate is 70%.
If White passed instead, about 3 points around a would go to Black.
The next best, B (A1), costs about 2 points and lowers the win rate by 12%.
`, r.Explanation)
	assert.Equal(t, "A:B2 B:A1 a:B3", labels(r, d.Size))
}
