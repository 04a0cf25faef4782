package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/reportjson"
)

// writtenVariations is how many of the best moves become branches.
const writtenVariations = 3

// Annotate writes the evaluations into the game. It only adds: every property
// and branch stays, and so does the main line's last move.
func (s *Study) Annotate() {
	line := s.game.MainLine()
	var moves []int // where in line each move is
	for i, node := range line {
		if node.IsMove() {
			moves = append(moves, i)
		}
	}
	moves = append(moves, len(line))
	worst := append(s.Evaluations.worst(goban.Black), s.Evaluations.worst(goban.White)...)
	for _, e := range s.Evaluations {
		if grade := e.Grade(); grade != Sound && e.whatIf == nil {
			markMove(line[moves[e.number-1]], grade, slices.Contains(worst, e))
		}
		next := moves[e.number]
		remark := s.remark(e)
		// No node shows the position if the next move shares its node with the
		// root or with setup stones.
		if next == 0 || next < len(line) && hasAny(line[next], "AB", "AW", "AE") {
			addOnce(line[next], "Before this move:\n"+remark)
			continue
		}
		node := line[next-1]
		if e.whatIf != nil {
			node = branch(node, e.whatIf)
		}
		addOnce(node, remark)
		e.label(node)
		e.mark(node, e == s.Last())
		for _, c := range e.result.BestMoves[:min(len(e.result.BestMoves), writtenVariations)] {
			s.addVariation(node, c)
		}
	}
	if s.Last().review != nil {
		addOnce(s.game, s.mistakeTable())
	}
}

// addOnce leaves out a comment that a review wrote before it was resumed.
func addOnce(node *sgf.Node, comment string) {
	if !strings.Contains(node.Get("C"), comment) {
		node.AddComment(comment)
	}
}

// markMove grades a move that the record has not, since SGF allows one grade.
func markMove(node *sgf.Node, grade Grade, hotspot bool) {
	switch {
	case hasAny(node, "BM", "DO", "IT", "TE"):
	case grade == Doubtful:
		node.Set("DO", "")
	case grade == Bad:
		node.Set("BM", "1")
	default:
		node.Set("BM", "2")
	}
	if hotspot && !hasAny(node, "HO") {
		node.Set("HO", "1")
	}
}

func (s *Study) remark(e *Evaluation) string {
	heading := fmt.Sprintf("%s: %s.", s.engine, e.settings())
	if e.whatIf != nil {
		heading = e.title() + ".\n" + heading
	}
	return join([]string{heading + "\n" + e.summary(), e.moveTable(0), draw.Printable(e.result.Explanation)}, "\n\n")
}

func hasAny(node *sgf.Node, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return node.Values(name) != nil })
}

// label adds the labels. The record's comments refer to its own, so one whose
// point or text is taken is spelt out instead.
func (e *Evaluation) label(node *sgf.Node) {
	labels, old := e.labels(), node.Values("LB")
	var unmarked []string
	for p := range e.position.Size.Points() {
		point, text := sgf.FormatPoint(p), labels[p]
		clashes := func(label string) bool {
			oldPoint, oldText, _ := strings.Cut(label, ":")
			return oldPoint == point || oldText == text
		}
		switch {
		case text == "" || slices.Contains(old, point+":"+text):
		case slices.ContainsFunc(old, clashes):
			unmarked = append(unmarked, text+" is "+e.position.Size.Vertex(p))
		default:
			node.Add("LB", point+":"+text)
		}
	}
	if unmarked != nil {
		addOnce(node, unmarkedNote(unmarked))
	}
}

// mark adds the score and territory, where the node has none.
func (e *Evaluation) mark(node *sgf.Node, withTerritory bool) {
	if e.result.Score != nil && !hasAny(node, "V") {
		node.Set("V", fmt.Sprintf("%.2f", reportjson.Round(*e.result.Score)))
	}
	if withTerritory {
		node.SetTerritory(e.position.Size, e.counted.Territory)
	}
}

// addVariation adds a candidate, unless the record already tries that move.
func (s *Study) addVariation(node *sgf.Node, c gkeabi.Candidate) {
	point := ""
	if c.Move.Kind == goban.Play {
		point = sgf.FormatPoint(c.Move.Point)
	}
	if slices.ContainsFunc(node.Children, func(child *sgf.Node) bool {
		return slices.Equal(child.Values(c.Move.Color.Letter()), []string{point})
	}) {
		return
	}
	first := branch(node, []goban.Move{c.Move})
	first.AddComment(join([]string{"Variation by " + s.engine, known(c.Score, scoreText)}, ": "))
	first.Append(c.Variation...)
}

// branch adds moves as a side line. At the end of a line it first adds a node
// without a move, or they would read as moves that were played.
func branch(node *sgf.Node, moves []goban.Move) *sgf.Node {
	if len(node.Children) == 0 {
		node.Children = []*sgf.Node{{}}
		node.Children[0].AddComment("The line ends here. The branches beside this node were not played.")
	}
	return node.Append(moves...)
}
