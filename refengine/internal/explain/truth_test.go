package explain_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/explain"
	"github.com/gkekit/gkekit/refengine/internal/playout"
)

// The claims are checked with package goban and a solver that tries every
// defense, so with none of the code that made them.

func liberties(b *goban.Board, p goban.Point) int {
	_, points := b.Group(p)
	return len(points)
}

// doomed reports whether the chain at p is caught whatever its owner plays.
func doomed(b *goban.Board, p goban.Point, depth int) bool {
	for q := range b.Size().Points() {
		if next := b.Clone(); next.Play(b.At(p).Play(q)) == nil && !catchable(next, p, depth) {
			return false
		}
	}
	return true
}

// catchable reports whether a series of ataris, with no ko, takes the chain.
func catchable(b *goban.Board, p goban.Point, depth int) bool {
	_, points := b.Group(p)
	if len(points) > 2 || depth == 0 {
		return false
	}
	for _, q := range points {
		next := b.Clone()
		if next.Play(b.At(p).Opponent().Play(q)) == nil && (next.At(p) == goban.Empty || doomed(next, p, depth-1)) {
			return true
		}
	}
	return false
}

func TestSentencesAreTrueInPlayedGames(t *testing.T) {
	const depth = 12
	claims := map[string]func(before, after *goban.Board, p goban.Point) bool{
		"A captures":         func(_, b *goban.Board, p goban.Point) bool { return b.At(p) == goban.Empty },
		"starts a ko":        func(_, b *goban.Board, p goban.Point) bool { return b.Ko().Point == p },
		"A puts":             func(_, b *goban.Board, p goban.Point) bool { return liberties(b, p) == 1 },
		"cannot save":        func(_, b *goban.Board, p goban.Point) bool { return doomed(b, p, depth) },
		"no ladder works":    func(_, b *goban.Board, p goban.Point) bool { return !doomed(b, p, depth) },
		"threatens to catch": func(_, b *goban.Board, p goban.Point) bool { return catchable(b, p, depth) },
		"can still catch":    func(_, b *goban.Board, p goban.Point) bool { return catchable(b, p, depth) },
		"A saves":            func(a, b *goban.Board, p goban.Point) bool { return catchable(a, p, depth) && !catchable(b, p, depth) },
		"A takes":            func(a, b *goban.Board, p goban.Point) bool { return liberties(a, p) == 1 && liberties(b, p) > 1 },
	}
	marked := regexp.MustCompile(`marked (\w)`)
	checked := map[string]int{}
	size := goban.Square(6)
	player := playout.Player{Policy: playout.Default()}
	for range 25 {
		var fast board.Board
		fast.Reset(size)
		b, err := goban.NewBoard(goban.Position{Size: size})
		require.NoError(t, err)
		for i, p := range player.Finish(&fast, make([]board.Point, 0, size.Area())) {
			m, before, even := p.Move(goban.Color(1+i%2)), b.Clone(), make([]float64, size.Area())
			require.NoError(t, b.Play(m))
			r := gkeabi.Report{BestMoves: []gkeabi.Candidate{{Move: m}}, Ownership: even}
			explain.Move(&r, before, even)
			for sentence := range strings.Lines(r.Explanation) {
				mark := marked.FindStringSubmatch(sentence)
				for _, label := range r.Labels {
					for words, holds := range claims {
						if mark != nil && label.Text == mark[1] && strings.Contains(sentence, words) {
							checked[words]++
							require.True(t, holds(before, b, label.Point), "%s%s on\n%v", sentence, labels(r, size), before)
						}
					}
				}
			}
		}
	}
	assert.Len(t, checked, len(claims), "some kind of sentence never came up: %v", checked)
}
