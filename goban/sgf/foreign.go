package sgf

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// A format is a server's own kind of record, which has a move on each line.
type format struct {
	mark *regexp.Regexp // a line that only this format has
	read func(*transcript, string)
}

var formats = []format{
	{regexp.MustCompile(`(?m)^\s*(\\HS\s*$|\\\[GAME\w+=)`), readGIB},
	{regexp.MustCompile(`(?im)^\s*\[Header\]\s*$`), readUGF},
	{regexp.MustCompile(`(?m)^\s*PM[A-Z]{2}[BW][A-Z]{4}\s*$`), readNGF},
}

// foreign reads a record that is not SGF. It reports whether it knows the format.
func (p *parser) foreign() (known bool, err error) {
	text := p.text
	head := text[:min(len(text), 4096)]
	for _, f := range formats {
		// A comment in SGF may quote such a line, and a name in such a record hold SGF.
		if mark := f.mark.FindStringIndex(head); mark != nil && !gameStart.MatchString(head[:mark[0]]) {
			t := &transcript{root: &Node{}, size: goban.Square(19)}
			t.last = t.root
			t.root.Set("GM", "1")
			t.root.Set("FF", "4")
			t.root.Set("SZ", "19")
			f.read(t, text)
			if p.file.Games = []*Node{t.root}; t.err != nil && t.moves > 0 && t.moves < goban.MaxMoves {
				p.warn(place{}.errorf("%w: stopping after move %d", t.err, t.moves))
				return true, nil
			} else if t.cutShort != "" {
				p.warn(place{}.errorf("the file is cut short after %d moves: %s", t.moves, t.cutShort))
			}
			return true, t.err
		}
	}
	return false, nil
}

// A transcript is the SGF of a foreign record, as it grows line by line.
type transcript struct {
	root, last *Node
	size       goban.Size
	at         place
	moves      int
	cutShort   string // how it shows
	err        error
}

// lines yields each line, with plain single spaces, until there is an error.
func (t *transcript) lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		t.at = place{0, 1}
		for line := range strings.Lines(text) {
			if t.at.line++; t.err != nil || !yield(strings.Join(strings.Fields(line), " ")) {
				return
			}
		}
	}
}

func (t *transcript) fail(format string, args ...any) {
	if t.err == nil {
		t.err = t.at.errorf(format, args...)
	}
}

// set keeps the place of the line, for what Position may have to say of the value.
func (t *transcript) set(name, value string) {
	if value = strings.TrimSpace(value); value != "" {
		t.root.Set(name)
		t.root.add(name, escape(name, value), t.at)
	}
}

func (t *transcript) setSize(text string) {
	var err error
	t.set("SZ", text)
	if t.size, err = t.root.size(); err != nil {
		t.err = cmp.Or(t.err, err)
	}
}

// setHandicap places the fixed stones.
func (t *transcript) setHandicap(text string) {
	stones, err := strconv.Atoi(text)
	if err == nil && stones < 2 {
		return
	}
	points, errPoints := t.size.HandicapPoints(stones)
	if err != nil || errPoints != nil {
		t.fail("there is no fixed handicap of %.20q stones on %v", text, t.size)
	}
	t.set("HA", text)
	t.root.Set("AB")
	for _, p := range points {
		t.root.Add("AB", FormatPoint(p))
	}
}

// play adds a move, which is a pass if it has no point.
func (t *transcript) play(color goban.Color, p *goban.Point) {
	if t.moves == goban.MaxMoves {
		t.fail("%w", goban.ErrTooLong)
		return
	}
	value := ""
	if p != nil {
		if value = FormatPoint(*p); !t.size.Contains(*p) {
			t.fail("move %d: %w, which is %v", t.moves+1, goban.ErrOffBoard, t.size)
			return
		}
	}
	t.moves++
	t.last = t.last.newChild()
	t.last.add(color.Letter(), value, t.at)
}

var datePattern = regexp.MustCompile(`(\d{4})\D{0,3}?(\d\d?)\D{0,3}?(\d\d?)`)

func (t *transcript) setDate(text string) {
	if m := datePattern.FindStringSubmatch(text); m != nil {
		t.set("DT", fmt.Sprintf("%s-%02s-%02s", m[1], m[2], m[3]))
	}
}
