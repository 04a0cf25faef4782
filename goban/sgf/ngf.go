package sgf

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// ngfCount stands for the line that has the number of moves.
const ngfCount = "#"

// The lines of the header, in order. In the older layout each begins with GI.
var (
	ngfLayout    = []string{"GN", "SZ", "W", "B", "PC", "HA", "", "KM", "DT", "", "RE", ngfCount}
	ngfOldLayout = []string{"GN", "W", "B", "", "", "DT", "SZ", "HA", "", "KM"}
)

// A move is its number, its color, and its column and row from B. A stands for a pass.
var ngfMove = regexp.MustCompile(`^PM[A-Z]{2}([BW])([A-Z])([A-Z])`)

// readNGF reads the format of WBaduk and Cyberoro.
func readNGF(t *transcript, text string) {
	text = strings.TrimLeft(text, "\n")
	layout, old := ngfLayout, strings.HasPrefix(text, "GI") && strings.Contains(text, "\nGI")
	if old {
		layout = ngfOldLayout
	}
	stated := 0
	for line := range t.lines(text) {
		switch m := ngfMove.FindStringSubmatch(line); {
		case t.moves == 0 && int(t.at.line) <= len(layout) && (m == nil || t.at.line < 5):
			if old {
				line = strings.TrimPrefix(line, "GI")
			}
			if name := layout[t.at.line-1]; name == ngfCount {
				stated, _ = strconv.Atoi(line)
			} else {
				ngfHeader(t, name, line)
			}
		case m != nil && (m[2] == "A" || m[3] == "A"):
			t.play(colorOf(m[1]), nil)
		case m != nil:
			t.play(colorOf(m[1]), &goban.Point{X: int(m[2][0] - 'B'), Y: int(m[3][0] - 'B')})
		case strings.HasPrefix(line, "PM"):
			t.fail("want a move such as PMABBREER, not %.30q", line)
		}
	}
	if t.moves < stated {
		t.cutShort = fmt.Sprintf("its header says %d", stated)
	}
}

var (
	ngfWinner = regexp.MustCompile(`(?i)(black|white) (win|los)`)
	ngfMargin = regexp.MustCompile(`(?i)resign|time|\d+(\.\d+)?`)
)

func ngfHeader(t *transcript, name, value string) {
	switch name {
	case "":
	case "SZ":
		t.setSize(value)
	case "HA":
		t.setHandicap(value)
	case "DT":
		t.setDate(value)
	case "B", "W":
		if i := strings.LastIndexByte(value, ' '); i > 0 {
			t.set(name+"R", value[i:])
			value = value[:i]
		}
		t.set("P"+name, value)
	case "KM":
		if t.root.Get("HA") == "" && value != "" && !strings.Contains(value, ".") {
			value += ".5" // an even game's half point is not written
		}
		t.set(name, value)
	case "RE":
		if m := ngfWinner.FindStringSubmatch(value); m != nil {
			winner, margin := colorOf(m[1]), strings.ToUpper(ngfMargin.FindString(value))
			if strings.EqualFold(m[2], "los") {
				winner = winner.Opponent()
			}
			t.set(name, winner.Letter()+"+"+strings.NewReplacer("RESIGN", "R", "TIME", "T").Replace(margin))
		}
	default:
		t.set(name, value)
	}
}
