package analysis

import (
	"maps"
	"math"
	"slices"

	"github.com/gkekit/gkekit/goban"
)

// The signs of a diagram, by color.
const (
	stoneSigns     = ".XO"
	deadSigns      = ".xo"
	sekiSigns      = ".#@"
	territorySigns = ".+-"
)

// paint holds the terminal codes of signs. They suit light and dark screens.
var paint = map[byte]string{'X': "1;34", 'x': "2;34", '+': "34", 'O': "1;33", 'o': "2;33", '-': "33", '#': "34", '@': "33", '.': "2"}

// diagram draws the stones, the territory map and the labels.
func (e *Evaluation) diagram(style Style) string {
	size, labels := e.position.Size, e.labels()
	hidden := map[string]string{} // the vertices of labels that do not fit on the board
	board := size.Draw(func(p goban.Point) string {
		sign, label := e.sign(p), labels[p]
		code := paint[sign]
		switch {
		case label == "":
		case len(label) == 1 && e.at(p) == goban.Empty && paint[label[0]] == "":
			sign, code = label[0], "1;32"
		default:
			hidden[label] += " " + size.Vertex(p)
			if e.at(p) == goban.Empty {
				sign, code = '*', "1;32"
			}
		}
		if last := e.played(); last.Kind == goban.Play && last.Point == p && e.at(p) != goban.Empty {
			code += ";7"
		}
		if style.Paint == nil {
			return string(sign)
		}
		return style.Paint(code, string(sign))
	})
	legend := "X Black, O White"
	if e.result.Status != nil {
		legend += ", x o dead, + Black's territory, - White's"
	}
	if len(e.seki()) > 0 {
		legend += ", # @ in seki"
	}
	separator := "\nLabels: "
	for _, label := range slices.Sorted(maps.Keys(hidden)) {
		legend += separator + label + " at" + hidden[label]
		separator = ", "
	}
	return board + legend
}

func (e *Evaluation) sign(p goban.Point) byte {
	switch stone := e.at(p); {
	case e.isDead(p):
		return deadSigns[stone]
	case e.inSeki(p):
		return sekiSigns[stone]
	case stone == goban.Empty && e.counted.Territory != nil:
		return territorySigns[e.counted.Territory[e.position.Size.Index(p)]]
	default:
		return stoneSigns[stone]
	}
}

// ownershipMap draws whom the engine expects to get each point in the end.
func (e *Evaluation) ownershipMap() string {
	if e.result.Ownership == nil {
		return ""
	}
	size := e.position.Size
	return "Ownership:\n" + size.Draw(func(p goban.Point) string {
		return string("Ww.bB"[2+int(math.Round(e.result.Ownership[size.Index(p)]*2))])
	}) + "B W sure, b w likely, . open"
}
