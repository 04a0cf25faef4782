package analysis

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// picture checks that a study's SVG is sound XML, and returns its words.
func picture(t *testing.T, study *Study) []string {
	svg := study.SVG()
	require.NotRegexp(t, `NaN|Inf|%!`, string(svg))
	var words []string
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return words
		}
		require.NoError(t, err)
		if text, ok := token.(xml.CharData); ok {
			words = append(words, string(text))
		}
	}
}

func TestPictureOfAPosition(t *testing.T) {
	study := run(t, expert, walls, last)
	assert.Subset(t, picture(t, study), []string{"Ann 2k", "Bo", "Move 4, White A5", "B+5.5", "B4", "90%", "A is Black's."})
	svg := string(study.SVG())
	assert.Equal(t, 5+1, strings.Count(svg, "url(#Black)"), "the stones, and one beside the name")
	assert.Equal(t, 1, strings.Count(svg, `url(#White)" opacity=".5"`), "dead stones")
	assert.Equal(t, 9, strings.Count(svg, `rx="2" fill="#15171a"`), "Black's empty points")
	assert.Equal(t, 5, strings.Count(svg, `rx="2" fill="#fff"`), "White's")
	assert.NotContains(t, svg, "polyline")
}

func TestGraphRisesWithBlacksLead(t *testing.T) {
	study := run(t, expert, walls, Plan{Move: sgf.End, All: true})
	assert.Subset(t, picture(t, study), []string{"SCORE", "B+10", "W+10", "2 White D1", "7.0"})
	// The scores are 1, -4, 3, 2.5 and 5.5, at 6.9 pixels a point from y = 803.
	assert.Contains(t, string(study.SVG()), `<polyline points="72.0,796.1 307.0,830.6 542.0,782.3 777.0,785.8 1012.0,765.0 "`)
}

func TestTextInThePictureStaysText(t *testing.T) {
	words := picture(t, run(t, rude, "(;SZ[5:7]PB[<script>&\"\x01\uffff])", last))
	assert.Subset(t, words, []string{`<script>&"`, `<a:]\`})
}

func TestWrap(t *testing.T) {
	assert.Equal(t, []string{"one two", "three", "", "囲碁囲…"}, wrap("one two three\n\n囲碁囲碁\n", 7))
}

func TestPictureOfEverySize(t *testing.T) {
	for size, corner := range map[string][]string{"2": {"B", "2"}, "25": {"Z", "25"}, "9:13": {"J", "13"}} {
		assert.Subset(t, picture(t, run(t, novice, "(;SZ["+size+"])", Plan{All: true})), corner)
	}
}

func TestOwnershipFadesAStoneAndLabelsAreNoMoves(t *testing.T) {
	position, err := parse(t, "(;SZ[2]AB[aa]AW[bb])").Position(sgf.End)
	require.NoError(t, err)
	svg, err := Picture(position, gkeabi.Report{
		Ownership: []float64{-0.9, -1, -1, -1}, BestMoves: []gkeabi.Candidate{{Move: goban.Black.Play(goban.Point{X: 1})}},
		Labels: []gkeabi.Label{{Point: goban.Point{Y: 1}, Text: "a"}},
	}, "A caption")
	require.NoError(t, err)
	assert.Contains(t, string(svg), `class="dead" data-at="A2"`)
	for _, once := range []string{`class="dead"`, `<g class="best">`, `class="label"`, "A caption"} {
		assert.Equal(t, 1, strings.Count(string(svg), once), once)
	}
}
