package draw

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// BoardSide is the longer side of a board's drawing.
const BoardSide = 660.0

const (
	border = 22.0
	wire   = "#5d421b"
	wood   = "#e2b971"
	// doomed is how surely the opponent must own a stone's point for it to look dead.
	doomed = 0.4
)

var plain = [...]string{goban.Black: "#15171a", goban.White: "#fff"}

// A Board is the stones and what is shown on them. Only Size and Stones are required.
type Board struct {
	Size   goban.Size
	Stones []goban.Color // a map
	Last   goban.Move
	Flag   string       // a color for the last move's ring, if it was a mistake
	Missed []goban.Move // and the line that was better, whose first move gets a dashed ring

	Ownership []float64   // a map, which is shown in place of Count.Territory
	Count     goban.Count // the dead stones, those in seki, and territory

	Moves  []Move         // the best first
	Labels []gkeabi.Label // of an explanation or a record
	Shapes []Shape        // of a record
	Next   []goban.Move   // the ways in which a record goes on

	// Line is drawn as numbered stones, the first in a ring of LineColor.
	Line      []goban.Move
	LineColor string

	// Region holds the top left and bottom right points of the part that is not shaded.
	Region *[2]goban.Point
}

// A Move is one of the best moves.
type Move struct {
	Label string
	Line  []goban.Move // the move and what follows
}

// A Shape is a mark of SGF's: TR, SQ, CR or MA.
type Shape struct {
	Point goban.Point
	Kind  string
}

// Stones returns the map of a board's stones.
func Stones(board *goban.Board) []goban.Color {
	stones := make([]goban.Color, 0, board.Size().Area())
	for p := range board.Size().Points() {
		stones = append(stones, board.At(p))
	}
	return stones
}

// SetUp is the inverse of Stones. The size must be valid.
func SetUp(size goban.Size, stones []goban.Color) *goban.Board {
	position := goban.Position{Size: size}
	for i, stone := range stones {
		position.Moves = append(position.Moves, stone.Setup(size.Point(i)))
	}
	board, _ := goban.NewBoard(position) // setup is always possible
	return board
}

// A grid places a board's points in the drawing.
type grid struct{ left, top, step, width, height float64 }

func newGrid(size goban.Size, left, top float64) grid {
	step := (BoardSide - 2*border) / float64(max(size.Width, size.Height))
	return grid{left + border + step/2, top + border + step/2, step, step*float64(size.Width) + 2*border, step*float64(size.Height) + 2*border}
}

func (g grid) at(p goban.Point) (x, y float64) {
	return g.left + float64(p.X)*g.step, g.top + float64(p.Y)*g.step
}

// SVG returns the board as an element of a page that has the Definitions. Its
// data attributes tell a script where the points are. With lines, each best
// move's variation is a group of the class "line", for the page to hide and show.
func (b Board) SVG(lines bool) string {
	var c Canvas
	g := newGrid(b.Size, 0, 0)
	c.Add(`<svg viewBox="0 0 %.1f %.1f" data-first="%.2f" data-step="%.3f" role="img" aria-label="The board" %s>`, g.width, g.height, g.left, g.step, Font)
	c.board(g, b)
	for i, m := range b.Moves {
		if lines {
			c.Add(`<g class="line" data-rank="%d">`, i)
			c.variation(g, b, m.Line, MoveColor(i))
			c.Add(`</g>`)
		}
	}
	c.Add(`</svg>`)
	return c.String()
}

// Board draws a board in the middle of a square of BoardSide.
func (c *Canvas) Board(left, top float64, b Board) {
	g := newGrid(b.Size, 0, 0)
	c.board(newGrid(b.Size, left+(BoardSide-g.width)/2, top+(BoardSide-g.height)/2), b)
}

func (c *Canvas) board(g grid, b Board) {
	c.emptyBoard(g, b.Size)
	for p := range b.Size.Points() {
		c.stone(g, b, p)
	}
	c.Add(`<g class="marks"><g class="territory">`)
	for p := range b.Size.Points() {
		c.owner(g, b, p)
	}
	c.Add(`</g>`)
	c.marks(g, b)
	c.Add(`</g>`)
	c.variation(g, b, b.Line, b.LineColor)
	if b.Region != nil {
		x1, y1 := g.at(b.Region[0])
		x2, y2 := g.at(b.Region[1])
		half := g.step / 2
		c.Add(`<path class="outside" d="M%.1f %.1fh%.1fv%.1fh-%.1[3]fzM%.1[5]f %.1fH%.1fV%.1fH%.1[5]fz" fill="#faf8f3" fill-rule="evenodd" opacity=".45"/>`,
			g.left-half, g.top-half, g.width-2*border, g.height-2*border, x1-half, y1-half, x2+half, y2+half)
	}
}

// isDead reports whether the engine names a stone as dead, or gives its point to the opponent.
func (b Board) isDead(p goban.Point) bool {
	i := b.Size.Index(p)
	return slices.Contains(b.Count.Dead, p) ||
		b.Ownership != nil && b.Ownership[i]*b.Stones[i].Sign() <= -doomed && !slices.Contains(b.Count.Seki, p)
}

func (c *Canvas) stone(g grid, b Board, p goban.Point) {
	x, y := g.at(p)
	stone, name := b.Stones[b.Size.Index(p)], ` data-at="`+b.Size.Vertex(p)+`"`
	switch {
	case stone == goban.Empty:
	case b.isDead(p):
		c.Stone(x, y, g.step*0.48, stone, ` opacity=".5" class="dead"`+name)
		c.cross(x, y, g.step*0.17, fmt.Sprintf(` stroke="%s" stroke-width="%.1f"`, Alarm, g.step*0.09))
	default:
		c.Disc(x+g.step*0.04, y+g.step*0.06, g.step*0.48, "#3a25084d", "")
		c.Stone(x, y, g.step*0.48, stone, name)
		if side := g.step * 0.26; slices.Contains(b.Count.Seki, p) {
			c.Add(`<path class="seki" d="M%.1f %.1fl%.1f %.1[3]fl-%.1[3]f %.1[3]fl-%.1[3]f -%.1[3]fz" fill="none" stroke="%s" stroke-width="2"/>`,
				x, y-side, side, plain[stone.Opponent()])
		} else if b.Last.Kind == goban.Play && b.Last.Point == p {
			c.Disc(x, y, g.step*0.24, "none", fmt.Sprintf(` stroke-width="%.1f" stroke="%s"`, max(2, g.step*0.05), plain[stone.Opponent()]))
		}
	}
}

func (c *Canvas) cross(x, y, reach float64, attributes string) {
	c.Add(`<path d="M%.1f %.1fl%.1f %.1[3]fm0 -%.1[3]fl-%.1[3]f %.1[3]f" stroke-linecap="round"%s/>`, x-reach, y-reach, 2*reach, attributes)
}

// owner shows who is to get an empty point, the larger the surer that is.
func (c *Canvas) owner(g grid, b Board, p goban.Point) {
	share, i := 0.0, b.Size.Index(p)
	if b.Ownership != nil {
		share = b.Ownership[i]
	} else if b.Count.Territory != nil {
		share = b.Count.Territory[i].Sign()
	}
	owner, certainty := goban.Black, math.Abs(share)
	if share < 0 {
		owner = goban.White
	}
	if x, y := g.at(p); certainty >= 0.15 && b.Stones[i] == goban.Empty {
		c.square(x, y, g.step*0.44*math.Sqrt(certainty), fmt.Sprintf(` fill="%s" opacity="%.2f"`, plain[owner], 0.25+0.55*certainty))
	}
}

func (c *Canvas) marks(g grid, b Board) {
	if x, y := g.at(b.Last.Point); b.Flag != "" && b.Last.Kind == goban.Play {
		c.ring(x, y, g.step, b.Flag)
	}
	if len(b.Missed) > 0 && b.Missed[0].Kind == goban.Play {
		x, y := g.at(b.Missed[0].Point)
		c.Disc(x, y, g.step*0.52, "none", ` class="missed" stroke="`+Best+`" stroke-width="3.5" stroke-dasharray="6 4"`)
	}
	for _, m := range b.Next {
		if x, y := g.at(m.Point); m.Kind == goban.Play {
			c.Disc(x, y, g.step*0.45, "none", fmt.Sprintf(` class="next" stroke="%s" stroke-width="2" stroke-dasharray="4 3"`, plain[m.Color]))
		}
	}
	for _, s := range b.Shapes {
		c.shape(g, s, b.Stones[b.Size.Index(s.Point)])
	}
	for i, m := range b.Moves {
		if x, y := g.at(m.Line[0].Point); m.Line[0].Kind == goban.Play {
			c.Add(`<g class="best">`)
			c.Badge(x, y, g.step*0.4, MoveColor(i), m.Label)
			c.Add(`</g>`)
		}
	}
	for _, l := range b.Labels { // last, since a long one spills over
		x, y := g.at(l.Point)
		c.square(x, y, g.step*0.58, ` class="label" fill="#fff3b8" stroke="`+wire+`"`)
		c.label(x, y, g.step*0.38, Ink, l.Text)
	}
}

func (c *Canvas) ring(x, y, step float64, color string) {
	c.Disc(x, y, step*0.5, "none", fmt.Sprintf(` stroke="%s" stroke-width="%.1f"`, color, 2+step*0.06))
}

func (c *Canvas) shape(g grid, s Shape, under goban.Color) {
	x, y := g.at(s.Point)
	reach, pen := g.step*0.22, ` fill="none" stroke-width="2.2" stroke="`+plain[goban.Black]+`"`
	if under == goban.Black {
		pen = ` fill="none" stroke-width="2.2" stroke="` + plain[goban.White] + `"`
	}
	switch s.Kind {
	case "TR":
		c.Add(`<path d="M%.1f %.1fl%.1f %.1fh-%.1fz"%s/>`, x, y-reach*1.3, reach*1.15, reach*2, reach*2.3, pen)
	case "SQ":
		c.square(x, y, 2*reach, pen)
	case "CR":
		c.Add(`<circle cx="%.1f" cy="%.1f" r="%.1f"%s/>`, x, y, reach*1.3, pen)
	default:
		c.cross(x, y, reach, pen)
	}
}

// variation draws the board as it is after a line, over the board as it is now.
// What the line captures is faded.
func (c *Canvas) variation(g grid, b Board, line []goban.Move, color string) {
	if len(line) == 0 {
		return
	}
	after, numbers := SetUp(b.Size, b.Stones), map[goban.Point]int{}
	for i, m := range line {
		if after.Apply(m) != nil { // an engine's variation need not be possible
			break
		}
		if m.Kind == goban.Play {
			numbers[m.Point] = i + 1
		}
	}
	for p := range b.Size.Points() {
		x, y := g.at(p)
		number, gone := numbers[p], after.At(p) == goban.Empty
		if number > 0 {
			stone := line[number-1].Color
			c.Stone(x, y, g.step*0.48, stone, ` stroke="#0006" stroke-width=".6"`)
			c.label(x, y, g.step*0.43, plain[stone.Opponent()], strconv.Itoa(number))
		}
		if gone && (number > 0 || b.Stones[b.Size.Index(p)] != goban.Empty) {
			c.Disc(x, y, g.step*0.5, wood, ` opacity=".6"`)
		}
	}
	if x, y := g.at(line[0].Point); line[0].Kind == goban.Play {
		c.ring(x, y, g.step, color)
	}
}

// emptyBoard draws the wood, the lines and their names.
func (c *Canvas) emptyBoard(g grid, size goban.Size) {
	left, top := g.left-border-g.step/2, g.top-border-g.step/2
	c.Add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="8" fill="url(#wood)"/>`, left, top, g.width, g.height)
	lastX, lastY := g.at(goban.Point{X: size.Width - 1, Y: size.Height - 1})
	for column := range size.Width {
		x, _ := g.at(goban.Point{X: column})
		c.Line(x, g.top, x, lastY, wire)
		for _, y := range []float64{top + 13, top + g.height - 13} {
			c.Text(x, y, 12, wire, Centered, size.Vertex(goban.Point{X: column})[:1])
		}
	}
	for row := range size.Height {
		_, y := g.at(goban.Point{Y: row})
		c.Line(g.left, y, lastX, y, wire)
		for _, x := range []float64{left + 12, left + g.width - 12} {
			c.Text(x, y, 12, wire, Centered, strconv.Itoa(size.Height-row))
		}
	}
	for _, p := range starPoints(size) {
		x, y := g.at(p)
		c.Disc(x, y, 2+g.step*0.04, wire, "")
	}
}

func starPoints(size goban.Size) []goban.Point {
	for _, n := range []int{9, 5, 4} {
		if points, err := size.HandicapPoints(n); err == nil && (n < 9 || min(size.Width, size.Height) > 13) {
			return points
		}
	}
	return nil
}
