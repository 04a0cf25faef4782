package analysis

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"slices"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/goban"
)

//go:embed page.html
var pageText string

// diagramMoves is how much of a variation a diagram shows.
const diagramMoves = 7

// The markup in these is all package draw's, which escapes its text.
type (
	page struct {
		Title, Settings, Engine string
		Definitions, Graph      template.HTML
		Players                 []pagePlayer
		Mistakes                []pageMistake
		Last                    View
		Board                   template.HTML
	}
	pagePlayer struct {
		Color, Name, Summary string
		Worst                []pageMistake
	}
	pageMistake struct {
		Number                             int
		Title, Played, Lost, Score         string
		Choice, ChoiceScore, Grade, Change string
		PlayedBoard, ChoiceBoard           template.HTML
	}
)

// HTML returns a page that needs no other file: after a review the graph and
// each player's worst moves, and then the last position. The study must have an
// evaluation.
func (s *Study) HTML() ([]byte, error) {
	last := s.Last()
	p := page{
		Settings: last.counting(), Engine: s.engine, Definitions: draw.Definitions,
		Last: last.View(), Board: template.HTML(last.Board().SVG(false)),
	}
	if graph := s.Evaluations.Graph(); graph != nil && len(graph.Points) > 1 {
		p.Graph = template.HTML(graph.SVG(900, 220))
	}
	for _, c := range []goban.Color{goban.Black, goban.White} {
		player := pagePlayer{Color: c.String(), Name: cmp.Or(PlayerName(s.game, c), c.String()), Summary: s.Evaluations.Summary(c).String()}
		for _, e := range s.Evaluations.worst(c) {
			player.Worst = append(player.Worst, e.pageMistake())
		}
		p.Title, p.Mistakes = join([]string{p.Title, player.Name}, " – "), append(p.Mistakes, player.Worst...)
		if s.plan.All {
			p.Players = append(p.Players, player)
		}
	}
	slices.SortFunc(p.Mistakes, func(a, b pageMistake) int { return a.Number - b.Number })

	var out bytes.Buffer
	err := template.Must(template.New("").Parse(pageText)).Execute(&out, p)
	return out.Bytes(), err
}

func (e *Evaluation) pageMistake() pageMistake {
	diagram := func(line []goban.Move, color string) template.HTML {
		board := e.before.bareBoard()
		board.Line, board.LineColor = line[:min(len(line), diagramMoves)], color
		return template.HTML(board.SVG(false))
	}
	played := []goban.Move{e.played()}
	if e.choice.Kind == goban.Play {
		played = append(played, e.line(e.choice)...)
	}
	return pageMistake{
		Number: e.number, Title: e.title(), Played: e.name(e.played()), Lost: e.costText(), Score: e.estimate(e.result.Report),
		Choice: e.before.choiceName(), ChoiceScore: e.estimate(*e.baseline), Grade: e.Grade().String(), Change: e.change(),
		PlayedBoard: diagram(played, draw.Alarm), ChoiceBoard: diagram(e.better, draw.Best),
	}
}
