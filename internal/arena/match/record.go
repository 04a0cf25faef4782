package match

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
)

func formatSeconds(d time.Duration) string {
	return strconv.FormatFloat(float64(d.Milliseconds())/1000, 'f', -1, 64)
}

// noteTime writes what is left of the mover's time into a move's node.
func noteTime(node *sgf.Node, mover goban.Color, c *host.Clock) {
	left := c.Reading()
	if left.Main > 0 || left.Periods == 0 {
		node.Set(mover.Letter()+"L", formatSeconds(left.Main))
		return
	}
	count := left.Periods
	if c.Rule.Stones > 1 {
		count = left.Stones
	}
	node.Set(mover.Letter()+"L", formatSeconds(left.Period))
	node.Set("O"+mover.Letter(), strconv.Itoa(count))
}

// finishRecord returns the SGF of a game that is over.
func (g *game) finishRecord(m Manifest) *sgf.Node {
	root, r := g.record, g.result
	names := map[Side]string{A: m.A.Title(), B: m.B.Title()}
	for color := goban.Black; color <= goban.White; color++ {
		side := g.players[color].side
		root.Set("P"+color.Letter(), fmt.Sprintf("%s (%s)", names[side], strings.ToUpper(string(side))))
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
