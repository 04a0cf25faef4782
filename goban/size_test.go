package goban_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
)

func TestVertices(t *testing.T) {
	size := goban.Size{Width: 25, Height: 13}
	for p := range size.Points() {
		back, err := size.ParseVertex(strings.ToLower(size.Vertex(p)))
		require.NoError(t, err)
		require.Equal(t, p, back)
	}
	assert.Equal(t, "A13", size.Vertex(at(0, 0)))
	assert.Equal(t, "J1", size.Vertex(at(8, 12)))
	for _, text := range []string{"", "A", "I3", "A0", "A14", "A-1", "A+1", "3A", "É3", "A99999999999"} {
		_, err := size.ParseVertex(text)
		assert.Error(t, err, text)
	}
}

func TestParseSize(t *testing.T) {
	size, err := goban.ParseSize("9X13")
	require.NoError(t, err)
	assert.Equal(t, goban.Size{Width: 9, Height: 13}, size)
	size, err = goban.ParseSize("19")
	require.NoError(t, err)
	assert.Equal(t, goban.Square(19), size)
	for _, text := range []string{"", "9x", "1", "26", "9x9x9", "nine"} {
		_, err := goban.ParseSize(text)
		assert.Error(t, err, text)
	}
}

// The places are those of GTP 2, section 4.1.1.
func TestHandicapPoints(t *testing.T) {
	names := func(side, n int) string {
		size := goban.Square(side)
		points, err := size.HandicapPoints(n)
		if err != nil {
			return "none"
		}
		var out []string
		for _, p := range points {
			out = append(out, size.Vertex(p))
		}
		return strings.Join(out, " ")
	}
	assert.Equal(t, "D4 Q16 D16", names(19, 3))
	assert.Equal(t, "D4 Q16 D16 Q4 K10", names(19, 5))
	assert.Equal(t, "D4 Q16 D16 Q4 D10 Q10 K4 K16", names(19, 8))
	assert.Equal(t, "C3 G7 C7 G3 C5 G5 E5", names(9, 7))
	for _, c := range [][2]int{{19, 1}, {19, 10}, {7, 5}, {10, 5}, {6, 2}} {
		assert.Equal(t, "none", names(c[0], c[1]), c)
	}
}
