package sgf

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// A move is its column and row, its color, and its number, which is 0 for a handicap stone.
var ugfMove = regexp.MustCompile(`^([A-Z])([A-Z]),([BW])\d*,(\d+)`)

// readUGF reads Pandanet's UGF and UGI, which have sections as an INI file has.
func readUGF(t *transcript, text string) {
	section, fromTop := "", false
	for line := range t.lines(text) {
		key, value, _ := strings.Cut(line, "=")
		switch m := ugfMove.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "["):
			section = strings.ToLower(line)
		case section == "[header]" && key == "CoordinateType":
			fromTop = value == "JPN"
		case section == "[header]":
			ugfHeader(t, key, strings.SplitN(value+",", ",", 3))
		case section != "[data]" || line == "" || strings.HasPrefix(line, "#"):
		case m == nil:
			t.fail("want a move such as QP,B1,1,0, not %.30q", line)
		default:
			p := goban.Point{X: int(m[1][0] - 'A'), Y: int(m[2][0] - 'A')}
			if !fromTop {
				p.Y = t.size.Height - 1 - p.Y
			}
			switch {
			case !t.size.Contains(p) && m[1] >= "Y":
				t.play(colorOf(m[3]), nil)
			case m[4] == "0" && t.moves == 0 && t.size.Contains(p):
				t.root.add("A"+m[3], FormatPoint(p), t.at)
			default:
				t.play(colorOf(m[3]), &p)
			}
		}
	}
}

// ugfHeader takes a key with at least two fields.
func ugfHeader(t *transcript, key string, fields []string) {
	switch key {
	case "Crypt":
		if fields[0] != "0" && fields[0] != "" {
			t.fail("this record is encrypted: save it as plain UGF or as SGF in Pandanet's program")
		}
	case "Size":
		t.setSize(fields[0])
	case "Hdcp":
		if fields[0] != "0" {
			t.set("HA", fields[0])
		}
		t.set("KM", withoutZeros(fields[1]))
	case "PlayerB", "PlayerW":
		t.set("P"+key[6:], fields[0])
		t.set(key[6:]+"R", fields[1])
	case "Date":
		t.setDate(fields[0])
	case "Place":
		t.set("PC", fields[0])
	case "Copyright":
		t.set("CP", fields[0])
	case "Rule":
		t.set("RU", cmp.Or(map[string]string{"JPN": "Japanese", "CHN": "Chinese"}[fields[0]], fields[0]))
	case "Winner":
		if winner := colorOf(fields[0]); winner != goban.Empty {
			t.set("RE", winner.Letter()+"+"+cmp.Or(map[string]string{"C": "R"}[fields[1]], withoutZeros(fields[1])))
		} else if fields[0] == "D" {
			t.set("RE", "0")
		}
	}
}

// withoutZeros turns 6.50 into 6.5.
func withoutZeros(text string) string {
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return text
}
