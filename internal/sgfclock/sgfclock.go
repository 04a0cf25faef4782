// Package sgfclock writes a game's clocks into its record, and reads them back.
package sgfclock

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

func seconds(d time.Duration) string {
	return strconv.FormatFloat(float64(d.Milliseconds())/1000, 'f', -1, 64)
}

// SetRule writes the time control into a root.
func SetRule(root *sgf.Node, rule gkeabi.Clock) {
	root.Set("TM", seconds(rule.Main))
	switch period := seconds(rule.Period); {
	case rule.Stones > 1:
		root.Set("OT", fmt.Sprintf("%d/%s Canadian", rule.Stones, period))
	case rule.Periods > 0:
		root.Set("OT", fmt.Sprintf("%dx%s byo-yomi", rule.Periods, period))
	case rule.Increment > 0:
		root.Set("OT", seconds(rule.Increment)+" fischer")
	}
}

// SetLeft writes what is left of the mover's time into a move's node.
func SetLeft(node *sgf.Node, mover goban.Color, rule, left gkeabi.Clock) {
	if left.Main > 0 || left.Periods == 0 {
		node.Set(mover.Letter()+"L", seconds(left.Main))
		return
	}
	count := left.Periods
	if rule.Stones > 1 {
		count = left.Stones
	}
	node.Set(mover.Letter()+"L", seconds(left.Period))
	node.Set("O"+mover.Letter(), strconv.Itoa(count))
}

// Left returns a player's time after a line of nodes, as SetLeft has last noted it.
func Left(line []*sgf.Node, player goban.Color, rule gkeabi.Clock) gkeabi.Clock {
	left := rule
	for _, node := range slices.Backward(line) {
		noted, err := time.ParseDuration(node.Get(player.Letter()+"L") + "s")
		if err != nil {
			continue
		}
		switch count, err := strconv.Atoi(node.Get("O" + player.Letter())); {
		case err != nil:
			left.Main = noted
		case rule.Stones > 1:
			left.Main, left.Period, left.Stones = 0, noted, count
		default:
			left.Main, left.Period, left.Periods = 0, noted, count
		}
		break
	}
	return left
}
