package analysis

import (
	"bytes"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// The picture has the board on the left and a panel on the right. A review has
// a graph below them.
const (
	pictureWidth = 1040
	margin       = 24.0
	boardSide    = 660.0
	panelLeft    = margin + boardSide + 32
	panelRight   = pictureWidth - margin - 4
	graphHeight  = 210.0

	ink, faint, rule = "#22262b", "#737a84", "#e2ded5"
	accent, alarm    = "#12806a", "#cf4232"
)

const svgDefinitions = `<defs>
<linearGradient id="wood" x2="1" y2="1"><stop stop-color="#ecc987"/><stop offset="1" stop-color="#d8a85b"/></linearGradient>
<radialGradient id="Black" cx=".35" cy=".3" r=".75"><stop stop-color="#63676d"/><stop offset=".45" stop-color="#24262a"/><stop offset="1" stop-color="#0b0c0e"/></radialGradient>
<radialGradient id="White" cx=".35" cy=".3" r=".8"><stop stop-color="#fff"/><stop offset=".6" stop-color="#f3f2ee"/><stop offset="1" stop-color="#c4c3bd"/></radialGradient>
</defs>`

// A canvas collects SVG elements, one a line.
type canvas struct{ bytes.Buffer }

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// text draws words, which stay words whatever they hold. y is their middle.
func (c *canvas) text(x, y, size float64, fill, attributes, words string) {
	words = strings.NewReplacer("\uFFFE", "", "\uFFFF", "").Replace(printable(words)) // XML forbids these two
	c.add(`<text x="%.1f" y="%.1f" font-size="%.1f" fill="%s"%s>%s</text>`, x, y+size*0.35, size, fill, attributes, html.EscapeString(words))
}

const (
	bold     = ` font-weight="bold"`
	centered = ` text-anchor="middle"`
	right    = ` text-anchor="end"`
)

func (c *canvas) line(x1, y1, x2, y2 float64, stroke string) {
	c.add(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"/>`, x1, y1, x2, y2, stroke)
}

func (c *canvas) disc(x, y, radius float64, fill, attributes string) {
	c.add(`<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s"%s/>`, x, y, radius, fill, attributes)
}

// badge draws a label on a disc, smaller the longer it is.
func (c *canvas) badge(x, y, radius float64, fill, label string) {
	c.disc(x, y, radius, fill, ` stroke="#fff" stroke-width="1.5"`)
	c.text(x, y, radius*min(1.2, 2.9/float64(min(len([]rune(label)), 6))), "#fff", bold+centered, label)
}

// SVG draws the last position and, after a review, the course of the game. The
// study must have an evaluation.
func (s *Study) SVG() []byte {
	var c canvas
	height := 2*margin + boardSide
	course := s.course()
	if course != nil {
		height += graphHeight
	}
	c.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %.0f" width="%[1]d" height="%.0[2]f" font-family="Helvetica, Arial, 'Liberation Sans', sans-serif">`, pictureWidth, height)
	c.add(`<title>%s</title>`, html.EscapeString(s.Last().brief()))
	c.add("%s", svgDefinitions)
	c.add(`<rect width="100%%" height="100%%" rx="14" fill="#faf8f3"/>`)
	c.board(s.Last())
	c.panel(s)
	if course != nil {
		c.graph(course, s.mistakes(shownMoves))
	}
	c.add("</svg>")
	return c.Bytes()
}

// panel draws the players, the state, the best moves and the worst ones, and
// the explanation if there is room.
func (c *canvas) panel(s *Study) {
	e, y := s.Last(), margin+14
	for _, color := range []goban.Color{goban.Black, goban.White} {
		name := s.player(color)
		if name == "" {
			name = color.String()
		}
		c.disc(panelLeft+9, y, 9, "url(#"+color.String()+")", ` stroke="#0004" stroke-width=".6"`)
		c.text(panelLeft+28, y, 16, ink, "", clip(name, 30))
		y += 27
	}
	title := clip(e.title(), 44)
	c.text(panelLeft, y+12, min(15, 490/float64(len(title))), ink, bold, title)
	c.text(panelLeft, y+32, 12.5, faint, "", e.settings())
	y += 56
	if e.result.Score != nil {
		c.text(panelLeft, y+20, 46, ink, bold, scoreText(*e.result.Score))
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
		c.text(panelLeft, y, 13.5, faint, "", strings.ToUpper(note[:1])+note[1:])
		y += 19
	}

	labels := e.labels()
	for i, m := range e.candidates() {
		if i == 0 {
			y = c.section(y, "BEST MOVES", "score", "Black wins")
		}
		if m.Move.Kind == goban.Play {
			c.badge(panelLeft+10, y, 10.5, labelColor(i == 0), labels[m.Move.Point])
		}
		y = c.row(y, e.name(m.Move), known(m.Score, scoreText), known(m.WinRate, percent))
	}
	for i, m := range s.mistakes(shownMoves) {
		if i == 0 {
			y = c.section(y, "LOST MOST", "lost", "better")
		}
		c.badge(panelLeft+10, y, 10.5, alarm, strconv.Itoa(i+1))
		y = c.row(y, fmt.Sprintf("%d %v %s", m.number, m.mover(), m.name(m.played())), m.costText(), m.before.choice())
	}
	const foot, leading = margin + boardSide - 6, 18
	if lines, room := wrap(e.result.Explanation, 44), int((foot-y)/leading)-1; room >= 4 {
		if len(lines) > room {
			lines = append(lines[:room-1], "…")
		}
		for i, line := range lines {
			c.text(panelLeft, y+10+float64(i)*leading, 12.5, ink, "", line)
		}
	}
	c.text(panelLeft, foot, 12, faint, "", clip("Analysis by "+s.engine, 48))
}

func (c *canvas) section(y float64, title, second, third string) float64 {
	c.text(panelLeft, y+16, 11.5, faint, bold+` letter-spacing="1"`, title)
	c.text(panelRight-76, y+16, 11.5, faint, right, second)
	c.text(panelRight, y+16, 11.5, faint, right, third)
	c.line(panelLeft, y+28, panelRight, y+28, rule)
	return y + 46
}

func (c *canvas) row(y float64, first, second, third string) float64 {
	c.text(panelLeft+30, y, 14.5, ink, "", first)
	c.text(panelRight-76, y, 14.5, ink, right, second)
	c.text(panelRight, y, 14.5, ink, right, third)
	return y + 27
}

func labelColor(best bool) string {
	if best {
		return accent
	}
	return "#3f6fae"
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
