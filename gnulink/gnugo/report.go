// SPDX-License-Identifier: GPL-3.0-or-later

//go:build cgo && gnugo

package gnugo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// A choice is a move with GNU Go's value and reasons for it.
type choice struct {
	move    goban.Move
	value   float64
	reasons []reason
}

// A reason is a phrase in which $1 and $2 stand for the stones at points.
type reason struct {
	text   string
	points []goban.Point
}

// How much of GNU Go's reasoning a reader is shown. It names at most 24
// groups, so the alphabet is enough for their labels.
const explainedMoves, reasonsPerMove = 3, 4

// explain labels the best moves with numbers and the groups that they concern
// with letters, and says what each move does.
func explain(board *goban.Board, choices []choice) ([]gkeabi.Label, string) {
	if len(choices) == 0 {
		return nil, "No move is worth playing.\n"
	}
	choices = choices[:min(len(choices), explainedMoves)]
	e := explanation{board: board, names: map[goban.Point]string{}}
	for i, c := range choices {
		e.label(c.move.Point, strconv.Itoa(i+1))
	}
	var text strings.Builder
	for _, c := range choices {
		fmt.Fprintf(&text, "%v %s is worth %.1f points.\n", c.move.Color, e.names[c.move.Point], c.value)
		var said []string
		for _, r := range c.reasons {
			if phrase := e.phrase(r); !slices.Contains(said, phrase) {
				said = append(said, phrase)
				fmt.Fprintf(&text, "  It %s.\n", phrase)
			}
			if len(said) == reasonsPerMove {
				break
			}
		}
	}
	return e.labels, text.String()
}

type explanation struct {
	board   *goban.Board
	labels  []gkeabi.Label
	names   map[goban.Point]string
	letters int
}

func (e *explanation) label(p goban.Point, text string) {
	e.labels = append(e.labels, gkeabi.Label{Point: p, Text: text})
	e.names[p] = fmt.Sprintf("%s (%s)", text, e.board.Size().Vertex(p))
}

func (e *explanation) phrase(r reason) string {
	text := r.text
	for i, p := range r.points {
		if e.names[p] == "" {
			e.label(p, string(rune('a'+e.letters)))
			e.letters++
		}
		what := "the point "
		if color := e.board.At(p); color != goban.Empty {
			what = "the " + strings.ToLower(color.String()) + " group "
		}
		text = strings.ReplaceAll(text, "$"+strconv.Itoa(i+1), what+e.names[p])
	}
	return text
}

// finalReport counts a game that is over. It counts as hosts do, so that the
// score agrees with the territory map.
func finalReport(board *goban.Board, dead []goban.Point) gkeabi.Report {
	r := gkeabi.FinalReport(board, dead)
	r.Explanation = fmt.Sprintf("The game is over, and the result is %s. Dead stones: %d.\n",
		goban.FormatScore(*r.Score), len(r.DeadStones(board.Size())))
	return r
}

// guess is the report of a job that is stopped before GNU Go has said anything:
// a legal move with as many empty neighbors as any, off the edge if it
// can be, and never into one of its own eyes.
func guess(job *gkeabi.Job, board *goban.Board) gkeabi.Report {
	p, color := job.Position, job.Position.Next()
	best, most := color.Pass(), 0
	if !job.Restriction.Permits(best) {
		most = -1 // an eye must do
	}
	for point := range p.Size.Points() {
		if board.At(point) != goban.Empty {
			continue
		}
		room := min(point.X, point.Y, p.Size.Width-1-point.X, p.Size.Height-1-point.Y, 2)
		merit := 1 + room
		for neighbor := range p.Size.Neighbors(point) {
			if board.At(neighbor) == goban.Empty {
				merit += 3
			}
		}
		if board.IsEye(color, point) {
			merit = 0
		}
		if m := color.Play(point); merit > most && board.Legal(m) && job.Restriction.Permits(m) {
			best, most = m, merit
		}
	}
	return gkeabi.Report{Move: best, Explanation: "GNU Go was stopped before it had found a move.\n"}
}
