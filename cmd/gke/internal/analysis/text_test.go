package analysis

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

func TestText(t *testing.T) {
	study := run(t, expert, walls, last)
	const want = `Black: Ann 2k   White: Bo
Move 4, White A5. Black to play, komi 0.5, territory scoring.

   A B C D E
 5 o + X O - 5
 4 + B X O - 4
 3 + + X O C 3
 2 + A X O - 2
 1 + + X O - 1
   A B C D E
X Black, O White, x o dead, + Black's territory, - White's

Score: B+5.5, range B+3.5 to B+6.5, Black wins 90%, not finished

Best moves for Black:
     Move  Score  Black wins  Visits  Then
  B  B4    B+5.5  90%         600     pass
  C  E3    0      50%         100

A is Black's.
`
	assert.Equal(t, want, study.Text(Style{}))
	colored := study.Text(Style{Paint: func(code, text string) string { return "\x1b[" + code + "m" + text + "\x1b[0m" }})
	assert.NotEqual(t, want, colored)
	assert.Equal(t, want, regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored, ""))
}

func TestBriefWithoutAScore(t *testing.T) {
	assert.Equal(t, "Move 4, White A5: score unknown, the engine would play pass\n", run(t, novice, walls, last).Text(Style{Brief: true}))
}

func TestVerboseCountAddsUp(t *testing.T) {
	text := run(t, expert, walls, last).Text(Style{Verbose: true})
	assert.Contains(t, text, `Counted as it stands: B+5.5
Black: 10 territory + 1 prisoner = 11
White: 5 territory + 0 prisoners + 0.5 komi = 5.5
White's dead stones: A5
`)
	assert.Contains(t, text, " 3 B b B W W 3\n")
	assert.Contains(t, text, "for 700 nodes")

	text = run(t, expert, walls, Plan{Move: sgf.End, Rules: &goban.Chinese}).Text(Style{Verbose: true})
	assert.Contains(t, text, "Counted as it stands: B+4.5")
	assert.Contains(t, text, "Black: 10 territory + 5 stones = 15\nWhite: 5 territory + 5 stones + 0.5 komi = 10.5")
}

// rude has labels that do not fit, and text that means something to a
// terminal, to SGF and to XML.
func rude(goban.Position) (gkeabi.Report, error) {
	return gkeabi.Report{
		Labels: []gkeabi.Label{
			{Point: goban.Point{X: 0, Y: 1}, Text: `<a:]\`}, {Point: goban.Point{X: 2, Y: 2}, Text: "1"}, {Point: goban.Point{X: 4, Y: 4}, Text: "X"},
		},
		Explanation: "\x1b[2J];B[bb])",
	}, nil
}

func TestAwkwardLabelsAreListed(t *testing.T) {
	text := run(t, rude, "(;SZ[5]PB[\x1b[31m\n\u202eAnn]AB[cc])", last).Text(Style{})
	assert.Contains(t, text, " 4 * . . . . 4\n 3 . . X . . 3\n")
	assert.Contains(t, text, `Labels: 1 at C3, <a:]\ at A4, X at E1`)
	assert.NotContains(t, text, "\x1b")
	assert.NotContains(t, text, "\u202e", "it would reverse the rest of the line")
}
