package diagram

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
)

// ReadLabelled reads a finished board of online-go/score-estimator, and which
// of its stones that project's people marked as dead.
func ReadLabelled(t testing.TB, path string) (p goban.Position, dead []goban.Point) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var numbers []int
	for _, word := range strings.Fields(regexp.MustCompile(`#.*`).ReplaceAllString(string(text), "")) {
		if n, err := strconv.Atoi(word); err == nil {
			numbers = append(numbers, n)
		}
	}
	colors := map[int]goban.Color{1: goban.Black, -1: goban.White}
	p = goban.Position{Size: goban.Size{Height: numbers[0], Width: numbers[1]}, ToMove: colors[numbers[2]]}
	stones, marks := numbers[3:], numbers[3+p.Size.Area():]
	for q := range p.Size.Points() {
		if i := p.Size.Index(q); stones[i] != 0 {
			p.Moves = append(p.Moves, colors[stones[i]].Setup(q))
			if marks[i] != 0 {
				dead = append(dead, q)
			}
		}
	}
	return p, dead
}
