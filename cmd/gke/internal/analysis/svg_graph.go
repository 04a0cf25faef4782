package analysis

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A course is how Black's lead went through a game.
type course struct {
	title string
	moves []int
	leads []float64
	reach float64 // the axis runs from minus this to this
	tick  func(lead float64) string
}

// course follows the score or, for an engine without one, the win rate. It is
// nil if there are not two points to join.
func (s *Study) course() *course {
	byScore := &course{title: "SCORE", reach: 10, tick: scoreText}
	byWinRate := &course{title: "BLACK'S WIN RATE", reach: 0.5, tick: func(lead float64) string { return percent(lead + 0.5) }}
	for _, e := range s.Evaluations {
		if e.whatIf != nil {
			continue
		}
		if score := e.result.Score; score != nil {
			byScore.moves, byScore.leads = append(byScore.moves, e.number), append(byScore.leads, *score)
			byScore.reach = max(byScore.reach, math.Ceil(math.Abs(*score)/10)*10)
		}
		if rate := e.result.WinRate; rate != nil {
			byWinRate.moves, byWinRate.leads = append(byWinRate.moves, e.number), append(byWinRate.leads, *rate-0.5)
		}
	}
	for _, c := range []*course{byScore, byWinRate} {
		if len(c.moves) >= 2 {
			return c
		}
	}
	return nil
}

func (c *canvas) graph(game *course, mistakes []*Evaluation) {
	const left, top = margin + 48, margin + boardSide + 50
	const height = graphHeight - 72
	lastMove := game.moves[len(game.moves)-1]
	x := func(move int) float64 { return left + (panelRight-left)*float64(move)/float64(lastMove) }
	y := func(lead float64) float64 { return top + height/2*(1-lead/game.reach) }

	c.text(margin, top-24, 11.5, faint, bold+` letter-spacing="1"`, game.title)
	c.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="#ebe6da"/>`, left, top, panelRight-left, height)
	for _, share := range []float64{-1, -0.5, 0, 0.5, 1} {
		lead := share * game.reach
		c.line(left, y(lead), panelRight, y(lead), "#d9d3c4")
		c.text(left-8, y(lead), 11, faint, right, game.tick(lead))
	}
	for move := 0; move <= lastMove; move += tickStep(lastMove) {
		c.text(x(move), top+height+14, 11, faint, centered, strconv.Itoa(move))
	}

	var points strings.Builder
	heights := map[int]float64{}
	for i, move := range game.moves {
		heights[move] = y(game.leads[i])
		fmt.Fprintf(&points, "%.1f,%.1f ", x(move), heights[move])
	}
	// One area, seen through two windows: dark where Black leads, else white.
	for i, fill := range []string{"#3a3f47", "#fff"} {
		c.add(`<clipPath id="half%d"><rect y="%.1f" width="%d" height="%.1f"/></clipPath>`, i, top+float64(i)*height/2, pictureWidth, height/2)
		c.add(`<polygon points="%.1f,%.1f %s%.1f,%.1[2]f" fill="%[5]s" clip-path="url(#half%d)"/>`,
			x(game.moves[0]), y(0), &points, x(lastMove), fill, i)
	}
	c.add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="1.3" stroke-linejoin="round"/>`, &points, ink)
	for i, e := range mistakes {
		c.badge(x(e.number), heights[e.number], 8, alarm, strconv.Itoa(i+1))
	}
}

// tickStep returns the round step that names at most a dozen moves.
func tickStep(moves int) int {
	for scale := 1; ; scale *= 10 {
		for _, step := range []int{scale, 2 * scale, 5 * scale} {
			if moves/step <= 12 {
				return step
			}
		}
	}
}
