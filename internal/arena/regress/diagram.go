package regress

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// A Diagram is what a picture of a problem shows.
type Diagram struct {
	Position goban.Position
	Record   string // the file that it comes from, if any
	// Subjects are the points that the command names, and Answers those of the answer.
	Subjects, Answers []goban.Point
	// Expected are the points that would have been right, or with Negated wrong.
	Expected []goban.Point
	Negated  bool
}

// Diagram returns the problem of one of the suite's results. It fails if the
// position follows from moves that the engine chose.
func (s *Suite) Diagram(r Result) (d Diagram, err error) {
	for _, sec := range s.sections {
		if sec.file != r.File {
			continue
		}
		if i := slices.IndexFunc(sec.steps, func(st *step) bool { return st.line == r.Line && st.problem != nil }); i >= 0 {
			for _, st := range sec.between(0, r.Line) {
				if st.load != nil {
					d.Record = st.load.path
				}
			}
			if d.Position, err = replay(sec.between(0, r.Line)); err == nil {
				d.mark(sec.steps[i], r.Answer)
			}
			return d, err
		}
	}
	return d, fmt.Errorf("the suite has no problem %s", r.Name())
}

// vertex finds the vertices of an answer or a pattern, whatever surrounds them.
var vertex = regexp.MustCompile(`(?i)\b[a-hj-z]\d\d?\b`)

func (d *Diagram) mark(st *step, answer string) {
	size := d.Position.Size
	points := func(text string) (list []goban.Point) {
		for _, name := range vertex.FindAllString(text, -1) {
			if p, err := size.ParseVertex(name); err == nil {
				list = append(list, p)
			}
		}
		return list
	}
	d.Subjects, d.Answers = points(strings.Join(st.args, " ")), points(answer)
	d.Expected, d.Negated = points(st.problem.expected), st.problem.negated
	if !strings.Contains(st.name, "genmove") || len(st.args) == 0 {
		return
	}
	d.Position.ToMove, _ = goban.ParseColor(st.args[0])
	if pattern := st.problem.pattern; pattern != nil { // which may be such as [C-E]4
		d.Expected = slices.DeleteFunc(slices.Collect(size.Points()), func(p goban.Point) bool { return !pattern.MatchString(size.Vertex(p)) })
	}
}

// replay returns the position that commands set up.
func replay(steps []*step) (p goban.Position, err error) {
	p = goban.Position{Size: goban.Square(19), Rules: goban.Japanese, Komi: goban.Japanese.DefaultKomi(0)}
	for _, st := range steps {
		args := append(slices.Clone(st.args), "", "")
		switch st.name {
		case "loadsgf":
			p, err = st.load.position()
		case "boardsize":
			p.Size, err = goban.ParseSize(args[0])
			fallthrough
		case "clear_board":
			p.Moves, p.Handicap, p.ToMove = nil, 0, goban.Empty
		case "komi":
			p.Komi, err = strconv.ParseFloat(args[0], 64)
		case "black", "white":
			args = []string{st.name, args[0]}
			fallthrough
		case "play", "trymove", "tryko":
			color, errColor := goban.ParseColor(args[0])
			move, errMove := p.Size.ParseMove(color, args[1])
			p, err = p.With(move), cmp.Or(errColor, errMove)
		case "undo", "popgo":
			p.Moves = p.Moves[:max(len(p.Moves)-1, 0)]
		case "fixed_handicap":
			stones, _ := strconv.Atoi(args[0])
			p, err = p.WithHandicap(stones)
		case "set_free_handicap":
			p.Handicap = len(st.args)
			for _, name := range st.args {
				point, errPoint := p.Size.ParseVertex(name)
				p.Moves, err = append(p.Moves, goban.Black.Setup(point)), cmp.Or(err, errPoint)
			}
		default:
			if st.changesPosition() {
				err = fmt.Errorf("the position after %s is not known", st.name)
			}
		}
		if err != nil {
			return p, fmt.Errorf("line %d: %w", st.line, err)
		}
	}
	return p, nil
}
