package analysis

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// In corner, Black kills at B1.
const corner = "(;SZ[19]AW[ar:dr][ds]AB[aq:eq][er][es])"

func TestARectangleRestrictsBothPlayers(t *testing.T) {
	study, err := New(parse(t, corner), Plan{Move: sgf.End, Region: "h7:A1"})
	require.NoError(t, err)
	request := study.region.restrict(gkeabi.Request{Position: study.final})
	assert.Equal(t, study.final, request.Position)
	assert.Len(t, request.Restriction.Allow, 2*(8*7+1))
	assert.True(t, request.Restriction.Permits(goban.White.Play(goban.Point{X: 7, Y: 12})))
	assert.False(t, request.Restriction.Permits(goban.Black.Play(goban.Point{X: 8, Y: 12})))

	for text, want := range map[string]string{"A1": "want two corners", "A1:Z25": "off the board", "auto": "has no stones"} {
		_, err := New(parse(t, "(;SZ[9])"), Plan{Region: text})
		assert.ErrorContains(t, err, want)
	}
}

func TestAProblemIsAskedInAFrameThatTheAnswerDoesNotShow(t *testing.T) {
	var asked goban.Position
	study := run(t, func(p goban.Position) (gkeabi.Report, error) {
		board, err := goban.NewBoard(p)
		asked = p
		return gkeabi.Report{
			Move: p.Next().Play(goban.Point{X: 1, Y: 18}), Score: new(5.5), Status: gkeabi.StatusMap(board, []goban.Point{{X: 18, Y: 1}}),
		}, err
	}, corner, Plan{Move: sgf.End, Region: "auto"})
	object := toJSON(t, study.Last())
	assert.Equal(t, "A1:F4", object["region"])
	assert.Empty(t, object["dead"])
	assert.Equal(t, "Before move 1: B+5.5, the engine would play B1\n", study.Text(Style{Brief: true}))
	assert.Contains(t, study.Text(Style{}), "19 . . . . . . . . . . . . . . . . . . . 19")

	assert.Equal(t, goban.Black, asked.Next())
	board, err := goban.NewBoard(asked)
	require.NoError(t, err)
	white, _ := board.Group(goban.Point{Y: 17})
	assert.Equal(t, killersBy, board.Score(white))
	assert.Negative(t, board.Score(nil))
}

func TestEveryGroupOfAFrameHasTwoEyes(t *testing.T) {
	random, framed := rand.New(rand.NewPCG(1, 2)), 0
	for range 100 {
		size := goban.Size{Width: 5 + random.IntN(17), Height: 5 + random.IntN(17)}
		a, b := size.Point(random.IntN(size.Area())), size.Point(random.IntN(size.Area()))
		r, err := newRegion(AutoRegion, goban.Position{Size: size, Moves: []goban.Move{goban.White.Setup(a), goban.White.Setup(b)}})
		require.NoError(t, err)
		if r.frame == nil {
			continue
		}
		framed++
		board, err := goban.NewBoard(goban.Position{Size: size, Moves: r.frame.stones})
		require.NoError(t, err)
		seen := map[goban.Point]bool{}
		for _, m := range r.frame.stones {
			if seen[m.Point] {
				continue
			}
			stones, liberties := board.Group(m.Point)
			eyes := 0
			for _, p := range stones {
				seen[p] = true
				require.Positive(t, r.distance(p))
			}
			for _, p := range liberties {
				if board.IsEye(m.Color, p) {
					eyes++
				}
			}
			require.GreaterOrEqual(t, eyes, 2, "%v", board)
		}
	}
	assert.Greater(t, framed, 50)
}
