package match

import (
	"fmt"
	"strings"
	"time"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/sgfclock"
)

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
		sgfclock.SetRule(root, *a)
	}
	g.last.AddComment(r.Detail)
	return root
}
