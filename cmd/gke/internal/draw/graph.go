package draw

import (
	"fmt"
	"strconv"
	"strings"
)

// A Graph is how Black's lead went through a game.
type Graph struct {
	Title       string
	First, Last int     // the moves at the ends of the axis
	Reach       float64 // the other axis runs from minus this to this
	Tick        func(lead float64) string
	Points      []Lead // in the order of play
	Cursor      *int   // a move to draw a line at
}

// A Lead is a point of a graph. One with a Color is marked, on a badge if it has a Label.
type Lead struct {
	Move         int
	Lead         float64
	Color, Label string
}

// The room around a graph's plot, for the names on its axes.
const graphLeft, graphRight, graphTop, graphBottom = 46.0, 10.0, 10.0, 22.0

// SVG returns the graph as an element of a page. Its data attributes tell a
// script where the moves are.
func (g *Graph) SVG(width, height float64) string {
	var c Canvas
	c.Add(`<svg viewBox="0 0 %.0f %.0f" data-left="%.0f" data-right="%.0f" role="img" aria-label="%s" %s>`,
		width, height, graphLeft, width-graphRight, g.Title, Font)
	c.Graph(graphLeft, graphTop, width-graphLeft-graphRight, height-graphTop-graphBottom, g)
	c.Add(`</svg>`)
	return c.String()
}

// Graph plots a graph in a rectangle, and names its axes outside that.
func (c *Canvas) Graph(left, top, width, height float64, g *Graph) {
	x := func(move int) float64 { return left + width*float64(move-g.First)/float64(max(g.Last-g.First, 1)) }
	y := func(lead float64) float64 { return top + height/2*(1-lead/g.Reach) }

	c.Add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="#ded7c6"/>`, left, top, width, height)
	for _, share := range []float64{-1, -0.5, 0, 0.5, 1} {
		lead := share * g.Reach
		c.Line(left, y(lead), left+width, y(lead), "#cbc3af")
		c.Text(left-6, y(lead), 11, Faint, Right, g.Tick(lead))
	}
	step := tickStep(g.Last-g.First, int(width/50))
	for move := (g.First + step - 1) / step * step; move <= g.Last; move += step {
		c.Text(x(move), top+height+13, 11, Faint, Centered, strconv.Itoa(move))
	}
	if len(g.Points) > 0 {
		var points strings.Builder
		for _, p := range g.Points {
			fmt.Fprintf(&points, "%.1f,%.1f ", x(p.Move), y(p.Lead))
		}
		// One area, seen through two windows: dark where Black leads, else white.
		for i, fill := range []string{"#3a3f47", "#fff"} {
			c.Add(`<svg x="%.1f" y="%.1f" width="%.1f" height="%.1f" viewBox="%.1[1]f %.1f %.1f %.1f">`, left, top+float64(i)*height/2, width, height/2)
			c.Add(`<polygon points="%.1f,%.1f %s%.1f,%.1[2]f" fill="%[5]s"/></svg>`, x(g.Points[0].Move), y(0), &points, x(g.Points[len(g.Points)-1].Move), fill)
		}
		c.Add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="1.1" stroke-linejoin="round"/>`, &points, Ink)
	}
	if g.Cursor != nil {
		c.Add(`<path d="M%.1f %.1fv%.1f" stroke="%s" stroke-width="2"/>`, x(*g.Cursor), top, height, Other)
	}
	for _, p := range g.Points {
		if p.Label != "" {
			c.Badge(x(p.Move), y(p.Lead), 9, p.Color, p.Label)
		} else if p.Color != "" {
			c.Disc(x(p.Move), y(p.Lead), map[string]float64{Doubt: 2, Alarm: 3.2}[p.Color], p.Color, ` class="mistake" stroke="#fff" stroke-width=".6"`)
		}
	}
}

// tickStep returns the round step that names at most so many of the moves.
func tickStep(moves, most int) int {
	for scale := 1; ; scale *= 10 {
		for _, step := range []int{scale, 2 * scale, 5 * scale} {
			if moves/step <= min(most, 12) {
				return step
			}
		}
	}
}
