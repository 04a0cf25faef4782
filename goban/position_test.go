package goban_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/goban"
)

func TestNext(t *testing.T) {
	p := goban.Position{Size: goban.Square(9)}
	assert.Equal(t, black, p.Next())
	p.Handicap = 2
	assert.Equal(t, white, p.With(black.Setup(at(2, 2))).Next())
	assert.Equal(t, black, p.With(white.Pass(), white.Setup(at(2, 2))).Next())
	p.ToMove = black
	assert.Equal(t, black, p.With(black.Setup(at(2, 2))).Next())
	assert.Equal(t, white, p.With(black.Pass()).Next())
}

func TestWithSharesNothing(t *testing.T) {
	p := goban.Position{Moves: make([]goban.Move, 0, 4)}
	first, second := p.With(black.Pass()), p.With(black.Play(at(1, 1)))
	assert.Equal(t, 1, first.Passes())
	assert.Equal(t, 0, second.Passes())
}

func TestSince(t *testing.T) {
	a, b, c, stone := black.Play(at(0, 0)), white.Play(at(1, 1)), white.Pass(), black.Setup(at(2, 2))
	start := goban.Position{Size: goban.Square(9)}.With(stone)
	assert.Equal(t, goban.Change{Undo: 1, Play: []goban.Move{c}}, start.With(a, c).Since(start.With(a, b)))
	assert.Equal(t, goban.Change{Undo: 2, Play: []goban.Move{}}, start.Since(start.With(a, b)))
	assert.Equal(t, goban.Change{Restart: true, Play: start.Moves}, start.Since(goban.Position{}))
	assert.True(t, start.With(a, stone).Since(start.With(a)).Restart)
	assert.True(t, start.With(a).Since(start.With(a, stone)).Restart)
	other := start
	other.Komi = 6.5
	assert.True(t, other.Since(start).Restart)
}
