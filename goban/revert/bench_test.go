package revert_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/revert"
)

// The benchmark tries moves and takes them back in three ways. All three make
// the same writes, those of a real game: a move changes its point, the points
// of its captures, and the neighbors of these. The rules are left out, so that
// what is timed is the taking back.

// writes returns the indexes that each move of a random game changes.
func writes(b *testing.B, size goban.Size) (moves [][]int) {
	board, err := goban.NewBoard(goban.Position{Size: size})
	require.NoError(b, err)
	random := rand.New(rand.NewPCG(1, 2))
	for c := goban.Black; len(moves) < size.Area()*3/4; {
		before := board.Clone()
		if board.Play(c.Play(size.Point(random.IntN(size.Area())))) != nil {
			continue
		}
		var changed []int
		for p := range size.Points() {
			if board.At(p) != before.At(p) {
				changed = append(changed, size.Index(p))
				for q := range size.Neighbors(p) {
					changed = append(changed, size.Index(q))
				}
			}
		}
		moves, c = append(moves, changed), c.Opponent()
	}
	return moves
}

type point interface{ [1]byte | [16]byte | [128]byte }

func apply[P point](points []P, move []int) {
	for _, i := range move {
		points[i][0]++
	}
}

func takeBack[P point](b *testing.B, size goban.Size) {
	moves := writes(b, size)
	name := fmt.Sprintf("%v/%dB", size, unsafe.Sizeof(*new(P)))
	// Each way goes down the game and back up; the figure is for one move.
	run := func(way string, downAndUp func()) {
		b.Run(name+"/"+way, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				downAndUp()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(moves)), "ns/move")
		})
	}

	var h revert.History
	points := revert.NewSlice[P](&h, size.Area())
	run("revert", func() {
		for _, move := range moves {
			h.Begin()
			for _, i := range move {
				(*points.Edit(i))[0]++
			}
		}
		for range moves {
			h.Revert()
		}
	})

	area := size.Area()
	stack := make([]P, (len(moves)+1)*area)
	run("copy", func() {
		for depth, move := range moves {
			next := stack[(depth+1)*area:][:area]
			copy(next, stack[depth*area:])
			apply(next, move)
		}
	})

	board := stack[:area]
	run("recompute", func() {
		for _, move := range moves {
			apply(board, move)
		}
		for depth := len(moves) - 1; depth >= 0; depth-- {
			clear(board)
			for _, move := range moves[:depth] {
				apply(board, move)
			}
		}
	})
}

func BenchmarkTakeBack(b *testing.B) {
	for _, size := range []goban.Size{goban.Square(9), goban.Square(19)} {
		takeBack[[1]byte](b, size)
		takeBack[[16]byte](b, size)
		takeBack[[128]byte](b, size)
	}
}
