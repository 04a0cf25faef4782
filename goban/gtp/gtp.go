// Package gtp reads and writes the Go Text Protocol, version 2, and the
// analysis lines of Leela Zero and KataGo. Package goban reads its colors and
// vertices.
package gtp

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A controller reports a lost program with one of these errors.
var (
	ErrCrashed = errors.New("the GTP program crashed")
	ErrHung    = errors.New("the GTP program hung")
)

// A Command is a controller's request.
type Command struct {
	ID   string // digits, or empty
	Name string
	Args []string
}

// ParseCommand reads one line. It reports false if the line holds nothing but
// space and a comment.
func ParseCommand(line string) (Command, bool) {
	line, _, _ = strings.Cut(line, "#")
	words := strings.FieldsFunc(printable(line), func(r rune) bool { return r == ' ' })
	if len(words) == 0 {
		return Command{}, false
	}
	var c Command
	if strings.TrimLeft(words[0], digits) == "" {
		c.ID, words = words[0], words[1:]
	}
	if len(words) > 0 {
		c.Name, c.Args = words[0], words[1:]
	}
	return c, true
}

// A Reply is an engine's answer.
type Reply struct {
	ID     string // the command's
	Failed bool
	Text   string
}

// String returns the reply as it is sent, with the empty line that ends it.
// Blank lines of the text are left out, since they would end it early. Only
// the first may be blank, which sets a diagram below the "=".
func (r Reply) String() string {
	var out strings.Builder
	if r.Failed {
		out.WriteString("?" + r.ID + " ")
	} else {
		out.WriteString("=" + r.ID + " ")
	}
	for i, line := range strings.Split(r.Text, "\n") {
		if line = printable(line); i == 0 || strings.TrimSpace(line) != "" {
			out.WriteString(line + "\n")
		}
	}
	return out.String() + "\n"
}

// ParseScore reads a result such as "B+3.5", "W+12" or "0", and returns it
// from Black's side.
func ParseScore(text string) (float64, error) {
	if text == "0" {
		return 0, nil
	}
	winner, margin, _ := strings.Cut(strings.ToUpper(text), "+")
	if points, ok := parseNumber(margin); ok && winner == "B" {
		return points, nil
	} else if ok && winner == "W" {
		return -points, nil
	}
	return 0, fmt.Errorf("%.20q is not a score: want one like B+3.5", text)
}

const digits = "0123456789"

// printable turns tabs into spaces and drops other control characters. It
// works on bytes, so that a file's name may be in any encoding.
func printable(line string) string {
	out := make([]byte, 0, len(line))
	for _, b := range []byte(line) {
		if b == '\t' {
			out = append(out, ' ')
		} else if b >= ' ' && b != 0x7f {
			out = append(out, b)
		}
	}
	return string(out)
}

// parseNumber takes only what a float32 can hold, and so no NaN.
func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && math.Abs(x) <= math.MaxFloat32
}
