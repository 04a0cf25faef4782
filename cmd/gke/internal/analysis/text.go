package analysis

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/goban"
)

// A Style says how to write for a terminal.
type Style struct {
	Brief   bool // one line a position
	Verbose bool // also the count, the ownership map and whole variations
	// Paint, if set, colors a text by the parameters of an ANSI escape sequence.
	Paint func(code, text string) string
}

// Text describes the last position and, after a review, the worst moves. The
// study must have an evaluation.
func (s *Study) Text(style Style) string {
	e := s.Last()
	var blocks []string
	switch {
	case style.Brief:
		var lines []string
		for _, e := range s.Evaluations {
			lines = append(lines, e.brief())
		}
		blocks = []string{strings.Join(lines, "\n")}
	case style.Verbose:
		blocks = []string{s.heading(), e.diagram(style), e.summary(), e.moveTable(math.MaxInt), draw.Printable(e.result.Explanation),
			e.count(), e.ownershipMap(), s.effort()}
	default:
		blocks = []string{s.heading(), e.diagram(style), e.summary(), e.moveTable(8), draw.Printable(e.result.Explanation)}
	}
	if s.plan.All {
		blocks = append(blocks, s.mistakeTable())
	}
	if !style.Brief {
		blocks = append(blocks, e.leftOut())
	}
	return join(blocks, "\n\n") + "\n"
}

// join leaves out empty parts, and the line ends that parts come with.
func join(parts []string, separator string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimRight(part, " \n"); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// table aligns tab-separated cells, and drops the columns that have only a head.
func table(rows [][]string) string {
	used := map[int]bool{}
	for _, row := range rows[1:] {
		for i, cell := range row {
			used[i] = used[i] || cell != ""
		}
	}
	var out strings.Builder
	for _, row := range rows {
		for i, cell := range row {
			if used[i] {
				fmt.Fprint(&out, "\t", cell)
			}
		}
		fmt.Fprintln(&out)
	}
	return join(strings.Split(draw.Align(out.String()), "\n"), "\n")
}

func (s *Study) heading() string {
	var players []string
	for _, c := range []goban.Color{goban.Black, goban.White} {
		if name := PlayerName(s.game, c); name != "" {
			players = append(players, fmt.Sprintf("%v: %s", c, name))
		}
	}
	return join([]string{strings.Join(players, "   "), s.Last().title() + ". " + s.Last().settings() + "."}, "\n")
}

func (e *Evaluation) summary() string {
	return join([]string{"Score: " + e.state(), e.doubt, e.Verdict()}, "\n")
}

func (e *Evaluation) moveTable(variationLength int) string {
	if len(e.result.BestMoves) == 0 {
		if e.result.BestMoves != nil {
			return "Best moves: none is worth playing."
		} else if e.best().Kind != goban.NoMove {
			return "The engine would play " + e.name(e.best()) + "."
		}
		return ""
	}
	rows := [][]string{{"", "Move", "Score", "Black wins", "Visits", "Value", "Then"}}
	for _, m := range e.moveViews() {
		if m.Score != "" || m.WinRate != "" {
			m.Value = ""
		}
		then := strings.Join(m.Then[:min(len(m.Then), variationLength)], " ")
		rows = append(rows, []string{m.Label, m.Move, m.Score, m.WinRate, m.Visits, m.Value, then})
	}
	return fmt.Sprintf("Best moves for %v:\n%s", e.position.Next(), table(rows))
}

// count shows what the board comes to if it is counted as it stands.
func (e *Evaluation) count() string {
	board, err := goban.NewBoard(e.position)
	if err != nil || e.result.Status == nil || e.framed() {
		return ""
	}
	count := board.Count(e.counted.Dead)
	var dead [goban.White + 1][]goban.Point
	for _, p := range count.Dead {
		dead[board.At(p)] = append(dead[board.At(p)], p)
	}
	lines := []string{"Counted as it stands: " + goban.FormatScore(count.Score), count.Sum.String()}
	for c, points := range dead {
		if points != nil {
			lines = append(lines, fmt.Sprintf("%v's dead stones: %s", goban.Color(c), strings.Join(e.vertices(points), " ")))
		}
	}
	return strings.Join(lines, "\n")
}

func (s *Study) effort() string {
	r := s.Last().result
	if r.Nodes == 0 {
		return fmt.Sprintf("%s took %.2f s.", s.engine, r.Elapsed.Seconds())
	}
	return fmt.Sprintf("%s took %.2f s for %d nodes.", s.engine, r.Elapsed.Seconds(), r.Nodes)
}

// mistakeTable sums up each player's moves, and lists the worst.
func (s *Study) mistakeTable() string {
	var blocks []string
	for _, c := range []goban.Color{goban.Black, goban.White} {
		rows := [][]string{{"Move", "Played", "Lost", "Leads to", "Engine's choice", "Leads to"}}
		for _, e := range s.Evaluations.worst(c) {
			rows = append(rows, []string{
				strconv.Itoa(e.number), e.name(e.played()), e.costText(), e.estimate(e.result.Report), e.before.choiceName(), e.estimate(*e.baseline),
			})
		}
		block := fmt.Sprintf("%v: %v.", c, s.Evaluations.Summary(c))
		if len(rows) > 1 {
			block += " Moves that lost most:\n" + table(rows)
		}
		blocks = append(blocks, block)
	}
	if !s.Last().hasEstimate() {
		blocks = append(blocks, "Moves cannot be ranked: the engine gave neither a score nor a win rate.")
	}
	return join(blocks, "\n\n")
}
