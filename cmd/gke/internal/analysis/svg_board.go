package analysis

import (
	"math"
	"strconv"

	"github.com/gkekit/gkekit/goban"
)

// A grid places a board's points in the picture.
type grid struct{ left, top, step float64 }

func (g grid) at(p goban.Point) (x, y float64) {
	return g.left + float64(p.X)*g.step, g.top + float64(p.Y)*g.step
}

var plain = [...]string{goban.Black: "#15171a", goban.White: "#fff"}

func (c *canvas) board(e *Evaluation) {
	size := e.position.Size
	g := c.emptyBoard(size)
	labels, last := e.labels(), e.played()
	for p := range size.Points() {
		x, y := g.at(p)
		stone := e.board.At(p)
		switch {
		case e.isDead(p):
			c.disc(x, y, g.step*0.48, "url(#"+stone.String()+")", ` opacity=".5"`)
			c.add(`<path d="M%.1f %.1fl%.1f %.1[3]fm0 -%.1[3]fl-%.1[3]f %.1[3]f" stroke="%s" stroke-width="%.1f" stroke-linecap="round"/>`,
				x-g.step*0.17, y-g.step*0.17, g.step*0.34, alarm, g.step*0.09)
		case stone != goban.Empty:
			c.disc(x+g.step*0.04, y+g.step*0.06, g.step*0.48, "#3a2508", ` opacity=".3"`)
			c.disc(x, y, g.step*0.48, "url(#"+stone.String()+")", "")
			if side := g.step * 0.26; e.inSeki(p) {
				c.add(`<path class="seki" d="M%.1f %.1fl%.1f %.1[3]fl-%.1[3]f %.1[3]fl-%.1[3]f -%.1[3]fz" fill="none" stroke="%s" stroke-width="2"/>`,
					x, y-side, side, plain[stone.Opponent()])
			} else if last.Kind == goban.Play && last.Point == p && labels[p] == "" {
				c.disc(x, y, g.step*0.24, "none", ` stroke-width="2" stroke="`+plain[stone.Opponent()]+`"`)
			}
		default:
			if owner, certainty := e.owner(p); certainty >= 0.15 {
				side := g.step * 0.52 * math.Sqrt(certainty)
				c.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1[3]f" rx="2" fill="%s" opacity="%.2f"/>`,
					x-side/2, y-side/2, side, plain[owner], 0.3+0.55*certainty)
			}
		}
	}
	for p := range size.Points() { // last, since a long label spills over
		x, y := g.at(p)
		switch label := labels[p]; {
		case label == "":
		case e.board.At(p) == goban.Empty:
			c.badge(x, y, g.step*0.43, labelColor(e.best().Kind == goban.Play && e.best().Point == p), label)
		default:
			c.badge(x, y, g.step*0.3, faint, label)
		}
	}
}

// owner returns who is to get a point and how surely: by the ownership map, or
// for an engine without one by territory.
func (e *Evaluation) owner(p goban.Point) (goban.Color, float64) {
	share := 0.0
	if i := e.position.Size.Index(p); e.result.Ownership != nil {
		share = e.result.Ownership[i]
	} else if e.counted.Territory != nil {
		share = e.counted.Territory[i].Sign()
	}
	if share < 0 {
		return goban.White, -share
	}
	return goban.Black, share
}

// emptyBoard draws the wood, the lines and their names.
func (c *canvas) emptyBoard(size goban.Size) grid {
	const border, wire = 24, "#5d421b"
	step := (boardSide - 2*border) / float64(max(size.Width, size.Height))
	width, height := step*float64(size.Width)+2*border, step*float64(size.Height)+2*border
	left, top := margin+(boardSide-width)/2, margin+(boardSide-height)/2
	c.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="8" fill="url(#wood)" stroke="#b88a43"/>`, left, top, width, height)

	g := grid{left + border + step/2, top + border + step/2, step}
	lastX, lastY := g.at(goban.Point{X: size.Width - 1, Y: size.Height - 1})
	for column := range size.Width {
		x, _ := g.at(goban.Point{X: column})
		c.line(x, g.top, x, lastY, wire)
		for _, y := range []float64{top + 14, top + height - 14} {
			c.text(x, y, 11, wire, centered, size.Vertex(goban.Point{X: column})[:1])
		}
	}
	for row := range size.Height {
		_, y := g.at(goban.Point{Y: row})
		c.line(g.left, y, lastX, y, wire)
		for _, x := range []float64{left + 13, left + width - 13} {
			c.text(x, y, 11, wire, centered, strconv.Itoa(size.Height-row))
		}
	}
	for _, p := range starPoints(size) {
		x, y := g.at(p)
		c.disc(x, y, 3.2, wire, "")
	}
	return g
}

func starPoints(size goban.Size) []goban.Point {
	for _, n := range []int{9, 5, 4} {
		if points, err := size.HandicapPoints(n); err == nil && (n < 9 || min(size.Width, size.Height) > 13) {
			return points
		}
	}
	return nil
}
