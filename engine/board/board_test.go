package board_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// randomMove draws evenly from the legal plays that fill no eye, nearly: it
// takes the first from a random place in the list.
func randomMove(b *board.Board, random *board.Rand) board.Point {
	empties := b.Empties()
	i := int(random.Below(uint32(len(empties))))
	for range empties {
		if p := empties[i]; !b.Shape(p).IsEye(b.ToMove) && b.Legal(p) {
			return p
		}
		if i++; i == len(empties) {
			i = 0
		}
	}
	return board.Pass
}

func TestAgreesWithGoban(t *testing.T) {
	var random board.Rand
	for _, size := range []goban.Size{goban.Square(2), goban.Square(5), goban.Square(9), {Width: 25, Height: 3}, {Width: 4, Height: 25}} {
		slow, err := goban.NewBoard(goban.Position{Size: size})
		require.NoError(t, err)
		var b, loaded board.Board
		b.Reset(size)
		for range 2 * size.Area() {
			p := randomMove(&b, &random)
			require.NoError(t, slow.Play(p.Move(b.ToMove)))
			b.Play(p)
			requireSame(t, slow, &b)
			loaded.Load(slow, b.ToMove)
			requireSame(t, slow, &loaded)
		}
	}
}

func requireSame(t *testing.T, slow *goban.Board, b *board.Board) {
	t.Helper()
	type facts struct {
		color             goban.Color
		legal             bool
		stones, liberties int
		sum               board.Point // of the liberties
	}
	var ataris []board.Point
	for q := range b.Size.Points() {
		p, play := board.From(q), b.ToMove.Play(q)
		want, got := facts{color: slow.At(q), legal: slow.Legal(play)}, facts{color: b.At(p)}
		stones, liberties := slow.Group(q)
		if got.color == goban.Empty {
			got.legal = b.Legal(p)
			if after := slow.Clone(); after.Play(play) == nil && b.Captures(p, b.ToMove) == 0 {
				_, liberties = after.Group(q)
				want.liberties, got.liberties = min(len(liberties), 2), b.LibertiesAfter(p, b.ToMove, 2)
			}
		} else {
			want.stones, want.liberties, got.stones, got.liberties = len(stones), len(liberties), b.Stones(p), b.Liberties(p)
			for i, liberty := range b.ListLiberties(nil, p) {
				want.sum, got.sum = want.sum+board.From(liberties[i]), got.sum+liberty
			}
			if len(liberties) == 1 && b.Head(p) == p {
				ataris = append(ataris, p)
			}
		}
		if want != got {
			require.Equal(t, want, got, "at %s of\n%v", b.Size.Vertex(q), slow)
		}
	}
	require.ElementsMatch(t, ataris, b.Ataris())
}

// BenchmarkRandomPlayout is the usual measure of a bare board: games of random
// moves that fill no eye, from an empty 9x9 board to the count.
func BenchmarkRandomPlayout(bench *testing.B) {
	var empty, b board.Board
	var random board.Rand
	size := goban.Square(9)
	empty.Reset(size)
	moves, black := 0, 0
	for bench.Loop() {
		b.CopyFrom(&empty)
		for i := 0; i < 3*size.Area() && (i < 2 || b.Last != board.Pass || b.Before != board.Pass); i++ {
			b.Play(randomMove(&b, &random))
			moves++
		}
		for y := range size.Height {
			for x := range size.Width {
				black += int(b.Owner(board.From(goban.Point{X: x, Y: y})) & goban.Black)
			}
		}
	}
	n := float64(bench.N)
	bench.ReportMetric(n/bench.Elapsed().Seconds(), "playouts/s")
	bench.ReportMetric(float64(moves)/n, "moves")
	bench.ReportMetric(float64(black)/n, "black-points")
}
