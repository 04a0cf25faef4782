package match

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// initial returns "B" or "W", with which SGF begins a player's properties.
func initial(c goban.Color) string { return c.String()[:1] }

func formatSeconds(d time.Duration) string {
	return strconv.FormatFloat(float64(d.Milliseconds())/1000, 'f', -1, 64)
}

// noteTime writes what is left of the mover's time into a move's node.
func noteTime(node *sgf.Node, mover goban.Color, c *clock) {
	left := c.reading()
	if left.Main > 0 || left.Periods == 0 {
		node.Set(initial(mover)+"L", formatSeconds(left.Main))
		return
	}
	count := left.Periods
	if c.rule.Stones > 1 {
		count = left.Stones
	}
	node.Set(initial(mover)+"L", formatSeconds(left.Period))
	node.Set("O"+initial(mover), strconv.Itoa(count))
}

// noteTerritory marks the count, from which viewers show the dead stones too.
func noteTerritory(node *sgf.Node, board *goban.Board, dead []goban.Point) {
	for i, owner := range board.Territory(dead) {
		if owner != goban.Empty {
			node.Add("T"+initial(owner), sgf.FormatPoint(board.Size().Point(i)))
		}
	}
}

// finishRecord returns the SGF of a game that is over.
func (g *game) finishRecord(m manifest) *sgf.Node {
	root, r := g.record, g.result
	names := map[Side]string{A: m.A.title(), B: m.B.title()}
	for color := goban.Black; color <= goban.White; color++ {
		side := g.players[color].side
		root.Set("P"+initial(color), fmt.Sprintf("%s (%s)", names[side], strings.ToUpper(string(side))))
	}
	root.Set("RE", r.Outcome)
	root.Set("GN", fmt.Sprint("Game ", r.Game))
	root.Set("DT", r.Finished.Format(time.DateOnly))
	if a, b := g.settings.A.Limits.Clock, g.settings.B.Limits.Clock; a != nil && b != nil && *a == *b {
		root.Set("TM", formatSeconds(a.Main))
		switch period := formatSeconds(a.Period); {
		case a.Stones > 1:
			root.Set("OT", fmt.Sprintf("%d/%s Canadian", a.Stones, period))
		case a.Periods > 0:
			root.Set("OT", fmt.Sprintf("%dx%s byo-yomi", a.Periods, period))
		case a.Increment > 0:
			root.Set("OT", formatSeconds(a.Increment)+" fischer")
		}
	}
	g.last.AddComment(r.Detail)
	return root
}
