// Package explain puts the engine's reasons into labels and plain sentences.
// What it says of stones comes from playing the move and reading on; what it
// says of points and chances comes from the search.
package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

type writer struct {
	board     *goban.Board
	labels    []gkeabi.Label
	sentences []string
	marks     int
	ladders   board.Ladders
}

func (w *writer) say(format string, args ...any) {
	w.sentences = append(w.sentences, fmt.Sprintf(format, args...))
}

func (w *writer) labelled(p goban.Point) bool {
	return slices.ContainsFunc(w.labels, func(l gkeabi.Label) bool { return l.Point == p })
}

func (w *writer) label(text string, points ...goban.Point) {
	for _, p := range points {
		w.labels = append(w.labels, gkeabi.Label{Point: p, Text: text})
	}
}

// mark labels points with the next small letter, and returns it.
func (w *writer) mark(points ...goban.Point) string {
	letter := w.nextLetter()
	w.label(letter, points...)
	return letter
}

func (w *writer) nextLetter() string {
	w.marks++
	return string(rune('a' + w.marks - 1))
}

// stones marks stones of one color, and returns words for them.
func (w *writer) stones(points []goban.Point) string {
	color := strings.ToLower(w.board.At(points[0]).String())
	if len(points) == 1 {
		return fmt.Sprintf("the %s stone marked %s", color, w.mark(points...))
	}
	return fmt.Sprintf("the %d %s stones marked %s", len(points), color, w.mark(points...))
}

// move labels a move, and returns words for it.
func (w *writer) move(text string, m goban.Move) string {
	if m.Kind != goban.Play {
		return "a pass"
	}
	w.label(text, m.Point)
	return fmt.Sprintf("%s (%s)", text, w.board.Size().Vertex(m.Point))
}

func (w *writer) fill(r *gkeabi.Report) {
	r.Labels, r.Explanation = w.labels, strings.Join(w.sentences, "\n")+"\n"
}

// Count explains the report of a game that is over.
func Count(r *gkeabi.Report, b *goban.Board) {
	w := writer{board: b}
	w.say("The game is over, and the count is %s.", goban.FormatScore(*r.Score))
	w.say("%v", b.Count(r.DeadStones(b.Size())).Sum)
	for _, c := range [...]goban.Color{goban.Black, goban.White} {
		dead := slices.DeleteFunc(r.DeadStones(b.Size()), func(p goban.Point) bool { return b.At(p) != c })
		if len(dead) > 0 {
			w.say("%s takes %s as dead.", c.Opponent(), w.stones(dead))
		}
	}
	w.fill(r)
}

// Move explains the first of a report's best moves. The map passed is the
// ownership that the search expects if the mover passes instead.
func Move(r *gkeabi.Report, b *goban.Board, passed []float64) {
	move(r, b, gkeabi.Report{Ownership: passed}, false)
}

// TrustedMove is Move for a search whose ownership is good enough to tell life
// from death. The report passed is that of the position after a pass.
func TrustedMove(r *gkeabi.Report, b *goban.Board, passed gkeabi.Report) { move(r, b, passed, true) }

func move(r *gkeabi.Report, b *goban.Board, passed gkeabi.Report, trusted bool) {
	w := writer{board: b}
	best := r.BestMoves[0]
	mover := best.Move.Color
	w.say("%s's best move is %s%s.", mover, w.move("A", best.Move), outlook(r, mover))
	var second string
	if len(r.BestMoves) > 1 {
		second = w.move("B", r.BestMoves[1].Move)
	}
	if best.Move.Kind == goban.Play {
		w.tactics(best.Move)
		if trusted {
			w.fates(mover, r.Ownership, passed.Ownership)
			w.reply(r, passed)
		} else {
			w.stakes(mover, r.Ownership, passed.Ownership)
		}
	}
	if second != "" {
		w.say("The next best, %s, %s.", second, cost(best, r.BestMoves[1]))
	}
	if r.Move.Kind == goban.Resign {
		w.say("That is too little hope, so %s resigns.", mover)
	}
	w.fill(r)
}

func outlook(r *gkeabi.Report, mover goban.Color) (words string) {
	if r.Score != nil {
		words = ". The game should end near " + goban.FormatScore(math.Round(*r.Score*2)/2)
	}
	if r.WinRate != nil {
		wins := 0.5 + float64((*r.WinRate-0.5)*mover.Sign())
		words += fmt.Sprintf(", and %s's win rate is %.0f%%", mover, wins*100)
	}
	return words
}

func cost(best, second gkeabi.Candidate) string {
	const enough = 10 // playouts to compare by
	switch {
	case best.Visits+second.Visits == 0:
		return "was not searched"
	case best.Visits == 0 && best.Move.Kind == goban.Pass:
		return "gains nothing"
	case best.Visits == 0:
		return "would leave the game unfinished"
	case second.Visits < enough:
		return "looked too poor to be searched further"
	}
	sign := best.Move.Color.Sign()
	var losses []string
	if points := math.Round((*best.Score - *second.Score) * sign); points >= 1 {
		losses = append(losses, "costs about "+plural(points, "point"))
	}
	if best.WinRate != nil {
		if wins := math.Round((*best.WinRate - *second.WinRate) * sign * 100); wins >= 1 {
			losses = append(losses, fmt.Sprintf("lowers the win rate by %.0f%%", wins))
		}
	}
	if len(losses) == 0 {
		return "is about as good"
	}
	return strings.Join(losses, " and ")
}

func plural(n float64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%.0f %ss", n, noun)
}

// stakes names the connected area whose ownership depends most on who plays
// next.
func (w *writer) stakes(mover goban.Color, played, passed []float64) {
	const noticeable = 0.25 // of the 2 between one owner and the other
	size := w.board.Size()
	swing := func(p goban.Point) float64 {
		return (played[size.Index(p)] - passed[size.Index(p)]) * mover.Sign()
	}
	seen := make([]bool, size.Area())
	var flood func(p goban.Point, area []goban.Point) []goban.Point
	flood = func(p goban.Point, area []goban.Point) []goban.Point {
		if seen[size.Index(p)] || swing(p) < noticeable {
			return area
		}
		seen[size.Index(p)], area = true, append(area, p)
		for q := range size.Neighbors(p) {
			area = flood(q, area)
		}
		return area
	}

	var center goban.Point
	most := 0.0
	for p := range size.Points() {
		sum, peak, at := 0.0, 0.0, p
		for _, q := range flood(p, nil) {
			if sum += swing(q); swing(q) > peak && !w.labelled(q) {
				peak, at = swing(q), q
			}
		}
		if sum > most && peak > 0 {
			most, center = sum, at
		}
	}
	if points := math.Round(most / 2); points >= 2 {
		w.say("If %s passed instead, about %s around %s would go to %s.", mover, plural(points, "point"), w.mark(center), mover.Opponent())
	}
}
