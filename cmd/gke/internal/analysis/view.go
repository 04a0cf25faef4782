package analysis

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// A View is an evaluation in the words that a page shows. What the engine lacks is empty.
type View struct {
	Title       string     `json:"title"`
	Score       string     `json:"score"`
	Outlook     string     `json:"outlook"`
	Doubt       string     `json:"doubt"`
	Choice      string     `json:"choice"`
	Moves       []MoveView `json:"moves"`
	Explanation string     `json:"explanation"`
	Effort      string     `json:"effort"`
}

// A MoveView is one of the best moves.
type MoveView struct {
	Label   string   `json:"label"`
	Move    string   `json:"move"`
	Score   string   `json:"score"`
	WinRate string   `json:"winRate"`
	Visits  string   `json:"visits"`
	Prior   string   `json:"prior"`
	Value   string   `json:"value"`
	Then    []string `json:"then"`
}

// View puts the evaluation into words.
func (e *Evaluation) View() View {
	r := e.result
	v := View{
		Title: e.title(), Score: known(r.Score, scoreText), Doubt: e.doubt, Choice: e.choiceName(), Moves: e.moveViews(),
		Explanation: strings.TrimSpace(draw.Printable(r.Explanation)), Effort: fmt.Sprintf("%.1f s", r.Elapsed.Seconds()),
	}
	if outlook := join(e.outlook(), ", "); outlook != "" {
		v.Outlook = capital(strings.TrimSuffix(outlook, ", not finished"))
	}
	if r.Nodes > 0 {
		v.Effort = fmt.Sprintf("%d nodes in %s", r.Nodes, v.Effort)
	}
	if e.framed() { // the score is then not the board's
		v.Effort += ", " + e.counting()
	}
	return v
}

func (e *Evaluation) moveViews() []MoveView {
	views, labels := []MoveView{}, e.labels()
	for _, c := range e.candidates() {
		v := MoveView{
			Move: e.name(c.Move), Score: known(c.Score, scoreText), WinRate: known(c.WinRate, percent), Prior: known(c.Prior, percent),
			Value: known(c.Value, func(value float64) string { return fmt.Sprintf("%.2f", value) }), Then: e.names(c.Variation),
		}
		if c.Move.Kind == goban.Play {
			v.Label = labels[c.Move.Point]
		}
		if c.Visits > 0 {
			v.Visits = strconv.FormatInt(c.Visits, 10)
		}
		views = append(views, v)
	}
	return views
}

// bareBoard is the position without a word of the engine's.
func (e *Evaluation) bareBoard() draw.Board {
	b := draw.Board{Size: e.position.Size, Stones: e.stones, Last: e.played()}
	if e.region != nil {
		b.Region = (*[2]goban.Point)(&e.region.box)
	}
	return b
}

// Board is the position with all that the engine says of its points.
func (e *Evaluation) Board() draw.Board {
	b, labels := e.bareBoard(), e.labels()
	b.Ownership, b.Count, b.Flag = e.result.Ownership, e.counted, e.Grade().Color()
	b.Count.Seki, b.Missed = e.seki(), e.Missed()
	moves := e.candidates()
	if len(moves) == 0 && e.best().Kind == goban.Play {
		moves = []gkeabi.Candidate{{Move: e.best()}}
	}
	for _, c := range moves {
		move := draw.Move{Line: e.line(c.Move)}
		if c.Move.Kind == goban.Play {
			move.Label = labels[c.Move.Point]
			delete(labels, c.Move.Point)
		}
		b.Moves = append(b.Moves, move)
	}
	for p := range b.Size.Points() {
		if labels[p] != "" {
			b.Labels = append(b.Labels, gkeabi.Label{Point: p, Text: labels[p]})
		}
	}
	return b
}
