// Package diagram lets tests draw their positions.
package diagram

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// A Diagram is a position with the board in both forms.
type Diagram struct {
	goban.Position
	Board *goban.Board
	Fast  *board.Board
	t     testing.TB
}

// New reads rows with white space between them: X is black and O is white, in
// either case, and anything else is empty.
func New(t testing.TB, toMove goban.Color, drawing string) Diagram {
	rows := strings.Fields(strings.ToUpper(drawing))
	p := goban.Position{Size: goban.Size{Width: len(rows[0]), Height: len(rows)}, ToMove: toMove}
	for q := range p.Size.Points() {
		if i := strings.IndexByte("XO", rows[q.Y][q.X]); i >= 0 {
			p.Moves = append(p.Moves, goban.Color(i+1).Setup(q))
		}
	}
	b, err := goban.NewBoard(p)
	require.NoError(t, err)
	d := Diagram{p, b, new(board.Board), t}
	d.Fast.Load(b, toMove)
	return d
}

// At returns the point of a vertex such as "D4".
func (d Diagram) At(vertex string) board.Point {
	p, err := d.Size.ParseVertex(vertex)
	require.NoError(d.t, err)
	return board.From(p)
}
