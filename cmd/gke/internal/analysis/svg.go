package analysis

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
)

// The picture has the board on the left and a panel on the right. A review has
// a graph below them.
const (
	pictureWidth = 1040
	margin       = 24.0
	panelLeft    = margin + draw.BoardSide + 32
	panelRight   = pictureWidth - margin - 4
	graphHeight  = 210.0
)

// A canvas is a picture with a panel.
type canvas struct{ draw.Canvas }

// Picture draws a position and what a report has on it, as an SVG file. The
// caption stands below the panel.
func Picture(position goban.Position, report gkeabi.Report, caption string) ([]byte, error) {
	e, err := Question{position: position}.Evaluate(host.Result{Report: report})
	if err != nil {
		return nil, err
	}
	return (&Study{game: new(sgf.Node), Evaluations: Review{e}}).picture(caption), nil
}

// SVG draws the last position and, after a review, the course of the game. The
// study must have an evaluation.
func (s *Study) SVG() []byte { return s.picture("Analysis by " + s.engine) }

func (s *Study) picture(caption string) []byte {
	var c canvas
	height, graph := 2*margin+draw.BoardSide, s.Evaluations.Graph()
	hasGraph := graph != nil && len(graph.Points) > 1
	if hasGraph {
		height += graphHeight
	}
	c.Add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %.0f" width="%[1]d" height="%.0[2]f" %s>`, pictureWidth, height, draw.Font)
	c.Add(`<title>%s</title>`, html.EscapeString(s.Last().brief()))
	c.Add("%s", draw.Definitions)
	c.Add(`<rect width="100%%" height="100%%" rx="14" fill="#faf8f3"/>`)
	c.Board(margin, margin, s.Last().Board())
	c.panel(s, caption)
	if hasGraph {
		const left, top = margin + 48, margin + draw.BoardSide + 50
		for i, e := range s.Evaluations.worst(goban.Empty) {
			if at := slices.IndexFunc(graph.Points, func(p draw.Lead) bool { return p.Move == e.number }); at >= 0 {
				graph.Points[at].Color, graph.Points[at].Label = draw.Alarm, strconv.Itoa(i+1)
			}
		}
		c.Text(margin, top-24, 11.5, draw.Faint, draw.Bold+` letter-spacing="1"`, strings.ToUpper(graph.Title))
		c.Graph(left, top, panelRight-left, graphHeight-72, graph)
	}
	c.Add("</svg>")
	return c.Bytes()
}

// panel draws the players, the state, the best moves and the worst ones, and
// the explanation if there is room.
func (c *canvas) panel(s *Study, caption string) {
	e, y := s.Last(), margin+14
	for _, color := range []goban.Color{goban.Black, goban.White} {
		c.Stone(panelLeft+9, y, 9, color, ` stroke="#0004" stroke-width=".6"`)
		c.Text(panelLeft+28, y, 16, draw.Ink, "", clip(cmp.Or(PlayerName(s.game, color), color.String()), 30))
		y += 27
	}
	title := clip(e.title(), 44)
	c.Text(panelLeft, y+12, min(15, 490/float64(len(title))), draw.Ink, draw.Bold, title)
	c.Text(panelLeft, y+32, min(12.5, 680/float64(len(e.settings()))), draw.Faint, "", e.settings())
	y += 56
	if e.result.Score != nil {
		c.Text(panelLeft, y+20, 46, draw.Ink, draw.Bold, scoreText(*e.result.Score))
		y += 58
	}
	notes := e.outlook()
	if e.whatIf != nil {
		notes = append(notes, e.change())
	}
	if len(e.seki()) > 0 {
		notes = append(notes, "stones with a diamond are in seki")
	}
	if e.doubt != "" {
		notes = append(notes, "this count contradicts the engine's own score")
	}
	for _, note := range slices.DeleteFunc(notes, func(note string) bool { return note == "" }) {
		c.Text(panelLeft, y, 13.5, draw.Faint, "", capital(note))
		y += 19
	}

	for i, m := range e.moveViews() {
		if i == 0 {
			y = c.section(y, "BEST MOVES", "score", "Black wins")
		}
		if m.Label != "" {
			c.Badge(panelLeft+10, y, 10.5, draw.MoveColor(i), m.Label)
		}
		y = c.row(y, m.Move, m.Score, m.WinRate)
	}
	for i, m := range s.Evaluations.worst(goban.Empty) {
		if i == 0 {
			y = c.section(y, "LOST MOST", "lost", "better")
		}
		c.Badge(panelLeft+10, y, 10.5, draw.Alarm, strconv.Itoa(i+1))
		y = c.row(y, fmt.Sprintf("%d %v %s", m.number, m.mover(), m.name(m.played())), m.costText(), m.before.choiceName())
	}
	const foot, leading = margin + draw.BoardSide - 6, 18
	if lines, room := wrap(e.result.Explanation, 44), int((foot-y)/leading)-1; room >= 4 {
		if len(lines) > room {
			lines = append(lines[:room-1], "…")
		}
		for i, line := range lines {
			c.Text(panelLeft, y+10+float64(i)*leading, 12.5, draw.Ink, "", line)
		}
	}
	c.Text(panelLeft, foot, 12, draw.Faint, "", clip(caption, 48))
}

func (c *canvas) section(y float64, title, second, third string) float64 {
	c.Text(panelLeft, y+16, 11.5, draw.Faint, draw.Bold+` letter-spacing="1"`, title)
	c.Text(panelRight-76, y+16, 11.5, draw.Faint, draw.Right, second)
	c.Text(panelRight, y+16, 11.5, draw.Faint, draw.Right, third)
	c.Line(panelLeft, y+28, panelRight, y+28, draw.Rule)
	return y + 46
}

func (c *canvas) row(y float64, first, second, third string) float64 {
	c.Text(panelLeft+30, y, 14.5, draw.Ink, "", first)
	c.Text(panelRight-76, y, 14.5, draw.Ink, draw.Right, second)
	c.Text(panelRight, y, 14.5, draw.Ink, draw.Right, third)
	return y + 27
}

// wrap breaks text into lines of so many columns.
func wrap(text string, columns int) []string {
	var lines []string
	for paragraph := range strings.Lines(text) {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if longer := line + word; line != "" && clip(longer, columns) != longer {
				lines, line = append(lines, strings.TrimSpace(line)), ""
			}
			line += clip(word, columns) + " "
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// clip cuts text to so many columns. East Asian characters take two.
func clip(text string, columns int) string {
	for i, r := range text {
		if columns--; r >= 0x2e80 {
			columns--
		}
		if columns < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
