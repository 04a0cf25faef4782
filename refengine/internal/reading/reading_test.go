package reading_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/diagram"
	"github.com/gkekit/gkekit/refengine/internal/reading"
)

func TestFates(t *testing.T) {
	r := reading.New() // one reader, so that Load must clear each board
	for _, c := range []struct {
		name, drawing, chain string
		want                 reading.Fate
	}{
		{"ladder", "....... ..XX... .XO.... ..X.... ....... ....... .......", "C5", reading.Caught},
		{"ladder breaker", "....... ..XX... .XO.... ..X.... ....... .....O. .......", "C5", reading.Escapes},
		{"a chaser falls into atari", "..O.... .OXX... .XO.... .OX.... ....... ....... .......", "C5", reading.Escapes},
		{"first line", "..... ..... ..... ..X.. .XO..", "C1", reading.Caught},
		{"capture of a neighbor", ".OX.. OXOOX ..XX. ..... .....", "C4", reading.Escapes},
		{"snapback", "XO.XOX XOOOOX XXXXXX ...... ......", "E5", reading.Caught},
	} {
		d := diagram.New(t, goban.White, c.drawing)
		r.Load(d.Fast)
		require.Equal(t, 1, d.Fast.Liberties(d.At(c.chain)), c.name)
		assert.Equal(t, c.want, r.Flee(d.At(c.chain)), "%s\n%v", c.name, d.Board)
		requireStones(t, d.Fast, r)
	}
}

func TestLadderAcrossTheLargestBoard(t *testing.T) {
	var b board.Board
	b.Reset(goban.Square(goban.MaxSize))
	runner := board.From(goban.Point{X: 2, Y: 2})
	for _, p := range []board.Point{runner - 1, runner, runner - board.Stride, board.Pass, runner - board.Stride + 1} {
		b.Play(p)
	}
	r := reading.New()
	r.Load(&b)
	assert.Equal(t, reading.Caught, r.Chase(runner))
	assert.Zero(t, testing.AllocsPerRun(5, func() { r.Chase(runner) }))

	b.Play(board.From(goban.Point{X: 22, Y: 22}))
	r.Load(&b)
	assert.Equal(t, reading.Escapes, r.Chase(runner))
}

func TestTryAgreesWithTheBoardAndUndoes(t *testing.T) {
	var b board.Board
	var random board.Rand
	b.Reset(goban.Square(5))
	r := reading.New()
	r.Load(&b)
	var earlier []board.Board
	for range 400 {
		p := b.Empties()[random.Below(uint32(len(b.Empties())))]
		require.Equal(t, b.Legal(p), r.Try(p, b.ToMove))
		if b.Legal(p) {
			earlier = append(earlier, b)
			b.Play(p)
		}
		requireStones(t, &b, r)
	}
	require.Greater(t, len(earlier), 30)
	for i := len(earlier) - 1; i >= 0; i-- {
		r.Undo()
		requireStones(t, &earlier[i], r)
	}
}

func requireStones(t *testing.T, b *board.Board, r *reading.Reader) {
	t.Helper()
	draw := func(at func(board.Point) goban.Color) string {
		return b.Size.Draw(func(p goban.Point) string { return at(board.From(p)).String()[:1] })
	}
	require.Equal(t, draw(b.At), draw(r.At))
}
