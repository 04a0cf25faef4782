package playout

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/diagram"
)

func TestWeightsFitTheClasses(t *testing.T) {
	assert.Len(t, weights, Classes(func(int, board.Shape, int) {}), "run refengine/train again")
}

func TestPlayoutsAreLegalAndLeaveNothingToPlay(t *testing.T) {
	player := Player{Policy: Default()}
	for _, size := range []goban.Size{{Width: 25, Height: 25}, {Width: 9, Height: 9}, {Width: 3, Height: 13}} {
		var b board.Board
		b.Reset(size)
		slow, err := goban.NewBoard(goban.Position{Size: size})
		require.NoError(t, err)
		for i, p := range player.Finish(&b, make([]board.Point, 0, 5*size.Area())) {
			require.NoError(t, slow.Play(p.Move(goban.Color(1+i%2))))
		}
		for range 2 {
			for _, p := range b.Empties() {
				assert.False(t, Sensible(&b, p), "%s of\n%v", size.Vertex(p.Goban()), slow)
			}
			b.Play(board.Pass)
		}
	}
}

func TestSensible(t *testing.T) {
	for _, c := range []struct {
		name, drawing, move string
		want                bool
	}{
		{"own eye", ".X... XX... ..... .....", "A4", false},
		{"false eye in atari", ".XO.. XO... X.... .....", "A4", true},
		{"suicide", ".O... OO... ..... .....", "A4", false},
		{"throw-in", "..O.. OO... ..... .....", "B4", true},
		{"running into atari", "XXO.. X.O.. .O... .....", "B3", false},
		{"a third stone that kills", ".XX.OX OOOOOX XXXXXX ......", "A4", true},
		{"a fourth that would end a seki", ".XXX.OX OOOOOOX XXXXXXX .......", "A4", false},
		{"outside liberties come first", ".XX.OX OOOOO. XXXXXX ......", "A4", false},
		{"the enemy has another eye", ".XX.O.OX OOOOOOOX XXXXXXXX ........", "A4", false},
		{"stones behind a false eye hold a seki", ".X.OX XOOOX X.OXX OOOX. XXXX.", "B3", false},
		{"taking three stones would leave one eye", ".OOO.X.O XXXXXX.O OOOOOOOO ........", "E4", false},
		{"with a second eye they can be taken", ".OOO.X.X XXXXXXXX OOOOOOOO ........", "E4", true},
		{"and must be if they can grow and kill", "OO.X.O OOXX.O .XXOOO XXOO..", "C4", true},
		{"four in a row leave two eyes", ".OOOO.X.O XXXXXXX.O OOOOOOOOO .........", "F4", true},
	} {
		d := diagram.New(t, goban.Black, c.drawing)
		assert.Equal(t, c.want, Sensible(d.Fast, d.At(c.move)), "%s\n%v", c.name, d.Board)
	}
}

func TestUrges(t *testing.T) {
	for _, c := range []struct {
		drawing, last, answer string
		feature               int
	}{
		{"..... ..O.. .OX.. ..... .....", "D3", "C2", escapePressed},
		{"..X.. .XO.. .OX.. ..... .....", "D3", "D4", captureToSave},
		{"..... ..X.. .X.X. ..... .....", "C3", "C2", captureLast},
		{"...O. OO.O. ..... ..... .....", "C4", "B5", vitalPoint},
	} {
		d := diagram.New(t, goban.White, c.drawing)
		d.Fast.Play(d.At(c.last))
		var found []board.Point
		for _, candidate := range new(Tactics).Find(d.Fast) {
			if int(candidate.Variant)/sizes/grades == c.feature {
				found = append(found, candidate.Point)
			}
		}
		assert.Equal(t, []board.Point{d.At(c.answer)}, found, "after %s on\n%v", c.last, d.Board)
	}
}

func BenchmarkPlayout(bench *testing.B) {
	for _, size := range []goban.Size{goban.Square(9), goban.Square(19)} {
		bench.Run(size.String(), func(bench *testing.B) {
			var empty, b board.Board
			empty.Reset(size)
			player := Player{Policy: Default()}
			record := make([]board.Point, 0, 3*size.Area())
			moves := 0
			for bench.Loop() {
				b.CopyFrom(&empty)
				moves += len(player.Finish(&b, record))
			}
			bench.ReportMetric(float64(moves)/float64(bench.N), "moves")
		})
	}
}
