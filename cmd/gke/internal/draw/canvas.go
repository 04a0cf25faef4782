// Package draw draws boards and score graphs as SVG, for pictures, for reviews
// in HTML and for the board in the browser.
package draw

import (
	"bytes"
	"fmt"
	"html"
	"strings"
	"unicode"

	"github.com/gkekit/gkekit/goban"
)

// The colors that drawings share with what stands around them.
const (
	Ink   = "#22262b"
	Faint = "#6b727c"
	Rule  = "#e2ded5"
	Best  = "#12806a" // the best move
	Other = "#3f6fae" // the next best
	Alarm = "#cf4232" // a bad move
	Doubt = "#d98b1c" // a doubtful one
)

// Attributes for Canvas.Text.
const (
	Bold     = ` font-weight="bold"`
	Centered = ` text-anchor="middle"`
	Right    = ` text-anchor="end"`
)

// Font is the attribute that a drawing's outer element has.
const Font = `font-family="Helvetica, Arial, 'Liberation Sans', sans-serif"`

// Definitions must stand once in a file or page that has boards.
const Definitions = `<defs>
<linearGradient id="wood" x2="1" y2="1"><stop stop-color="#ecc987"/><stop offset="1" stop-color="#d8a85b"/></linearGradient>
<radialGradient id="Black" cx=".35" cy=".3" r=".75"><stop stop-color="#63676d"/><stop offset=".45" stop-color="#24262a"/><stop offset="1" stop-color="#0b0c0e"/></radialGradient>
<radialGradient id="White" cx=".35" cy=".3" r=".8"><stop stop-color="#fff"/><stop offset=".6" stop-color="#f3f2ee"/><stop offset="1" stop-color="#c4c3bd"/></radialGradient>
</defs>`

// Printable keeps a record's or an engine's text from steering a terminal, and
// leaves out what XML forbids.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == 0xFFFE || r == 0xFFFF:
			return -1
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\n':
			return ' '
		}
		return r
	}, text)
}

// A Canvas collects SVG elements, one a line.
type Canvas struct{ bytes.Buffer }

// Add writes markup as it is.
func (c *Canvas) Add(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// Text draws words, which stay words whatever they hold. y is their middle.
func (c *Canvas) Text(x, y, size float64, fill, attributes, words string) {
	c.Add(`<text x="%.1f" y="%.1f" font-size="%.1f" fill="%s"%s>%s</text>`, x, y+size*0.35, size, fill, attributes, html.EscapeString(Printable(words)))
}

// Line draws a thin line.
func (c *Canvas) Line(x1, y1, x2, y2 float64, stroke string) {
	c.Add(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"/>`, x1, y1, x2, y2, stroke)
}

// Disc draws a circle.
func (c *Canvas) Disc(x, y, radius float64, fill, attributes string) {
	c.Add(`<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s"%s/>`, x, y, radius, fill, attributes)
}

// Stone draws a stone without its shadow.
func (c *Canvas) Stone(x, y, radius float64, color goban.Color, attributes string) {
	c.Disc(x, y, radius, "url(#"+color.String()+")", attributes)
}

// Badge draws a label on a disc.
func (c *Canvas) Badge(x, y, radius float64, fill, label string) {
	c.Disc(x, y, radius, fill, ` stroke="#fff" stroke-width="1.5"`)
	c.label(x, y, radius, "#fff", label)
}

// label draws words within a radius, smaller the more there are.
func (c *Canvas) label(x, y, radius float64, fill, words string) {
	if words != "" {
		c.Text(x, y, radius*min(1.2, 2.7/float64(min(len([]rune(words)), 6))), fill, Bold+Centered, words)
	}
}

func (c *Canvas) square(x, y, side float64, attributes string) {
	c.Add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1[3]f" rx="2"%s/>`, x-side/2, y-side/2, side, attributes)
}

// MoveColor is the color of a best move's badge, by its rank from 0.
func MoveColor(rank int) string {
	if rank == 0 {
		return Best
	}
	return Other
}
