package analysis

import (
	"slices"
	"strings"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// shownMoves is how many of the best moves people see. JSON has them all.
const shownMoves = 5

// An Evaluation is an engine's view of one position. It does not change once it has been handed out.
type Evaluation struct {
	number   int          // moves of the record that have been played
	whatIf   []goban.Move // and moves tried after those
	position goban.Position
	stones   []goban.Color
	region   *region
	result   host.Result
	choice   goban.Move  // the engine's best move that is legal, if it is known
	counted  goban.Count // by the engine's dead stones, if it named any
	doubt    string      // how the count of a finished game contradicts the engine

	before   *Evaluation    // the one before the last move, if it was made
	baseline *gkeabi.Report // what the last move is measured against
	better   []goban.Move   // the engine's line in place of the last move
	review   Review         // the whole of it, in a review's last evaluation
}

func newEvaluation(number int, position goban.Position, board *goban.Board) *Evaluation {
	return &Evaluation{number: number, position: position, stones: draw.Stones(board)}
}

// interpret works out what follows from the result on the position's board.
func (e *Evaluation) interpret(board *goban.Board) {
	r, over := e.result, e.position.Passes() >= 2
	if e.choice = choose(r.Report, e.position.Next(), board); r.Status == nil {
		return
	}
	dead := r.DeadStones(e.position.Size)
	e.counted = board.Count(dead)
	if !over && e.position.Rules.CaptureDead { // the dead stones can still be captured
		e.counted.Territory, e.counted.Dead = board.Territory(dead), dead
	}
	if e.framed() {
		e.counted.Territory = inside(e.region, e.counted.Territory)
	} else if over && e.doubt == "" {
		e.doubt = host.Doubt(e.counted.Score, gkeabi.Report{Score: r.Score, WinRate: r.WinRate})
	}
}

// Number returns how many moves have been played.
func (e *Evaluation) Number() int { return e.number }

func (e *Evaluation) at(p goban.Point) goban.Color { return e.stones[e.position.Size.Index(p)] }

func (e *Evaluation) framed() bool { return e.region != nil && e.region.frame != nil }

func (e *Evaluation) hasEstimate() bool { return e.result.Score != nil || e.result.WinRate != nil }

// played returns the move that led here, or the zero Move.
func (e *Evaluation) played() goban.Move {
	for _, m := range slices.Backward(e.position.Moves) {
		if m.Kind != goban.Setup {
			return m
		}
	}
	return goban.Move{}
}

// tried returns the first move since the evaluation before.
func (e *Evaluation) tried() goban.Move {
	if e.whatIf != nil {
		return e.whatIf[0]
	}
	return e.played()
}

// mover returns who answers for the change since the evaluation before.
func (e *Evaluation) mover() goban.Color { return e.tried().Color }

// best returns the move that the engine would play, or the zero Move.
func (e *Evaluation) best() goban.Move {
	if len(e.result.BestMoves) > 0 {
		return e.result.BestMoves[0].Move
	}
	return e.result.Move
}

// line returns a move, and what the engine expects to follow it.
func (e *Evaluation) line(m goban.Move) []goban.Move {
	for _, c := range e.result.BestMoves {
		if c.Move == m {
			return append([]goban.Move{m}, c.Variation...)
		}
	}
	return []goban.Move{m}
}

func (e *Evaluation) candidates() []gkeabi.Candidate {
	return e.result.BestMoves[:min(len(e.result.BestMoves), shownMoves)]
}

func (e *Evaluation) isDead(p goban.Point) bool { return slices.Contains(e.counted.Dead, p) }

// inSeki reports whether the engine or the count puts a stone in seki.
func (e *Evaluation) inSeki(p goban.Point) bool {
	status := e.result.Status
	ended := e.position.Passes() >= 2 || e.result.Finished() // before that, a fight may look like one
	return status != nil && status[e.position.Size.Index(p)] == gkeabi.Seki || ended && slices.Contains(e.counted.Seki, p)
}

func (e *Evaluation) seki() []goban.Point {
	return slices.DeleteFunc(slices.Collect(e.position.Size.Points()), func(p goban.Point) bool { return !e.inSeki(p) })
}

// labels returns the engine's labels, and a free letter for each shown move
// that it left without one.
func (e *Evaluation) labels() map[goban.Point]string {
	labels, taken := map[goban.Point]string{}, map[string]bool{}
	for _, l := range e.result.Labels {
		labels[l.Point], taken[strings.ToUpper(l.Text)] = oneLine(l.Text), true
	}
	letter := 'A'
	for _, c := range e.candidates() {
		for taken[string(letter)] {
			letter++
		}
		if c.Move.Kind == goban.Play && labels[c.Move.Point] == "" && letter <= 'N' { // O is a stone
			labels[c.Move.Point] = string(letter)
			letter++
		}
	}
	return labels
}

// Beside returns the evaluation as it is shown with a record's own labels. The
// record's comment refers to those, so they stay, and the engine's give way.
func (e *Evaluation) Beside(own []gkeabi.Label) *Evaluation {
	shown := *e
	shown.result.Labels = slices.Clone(own)
	var unmarked []string
	for _, l := range e.result.Labels {
		if !slices.ContainsFunc(own, func(o gkeabi.Label) bool { return o.Point == l.Point || strings.EqualFold(o.Text, l.Text) }) {
			shown.result.Labels = append(shown.result.Labels, l)
		} else if !slices.Contains(own, l) {
			unmarked = append(unmarked, oneLine(l.Text)+" is "+e.position.Size.Vertex(l.Point))
		}
	}
	if unmarked != nil && e.result.Explanation != "" {
		shown.result.Explanation = unmarkedNote(unmarked) + "\n" + e.result.Explanation
	}
	return &shown
}

func unmarkedNote(labels []string) string {
	return "Not as marked on the board: in this analysis " + strings.Join(labels, ", ") + "."
}

// lacks names the parts of an analysis that the report does not have.
func (e *Evaluation) lacks() []gkeabi.Feature {
	r := e.result
	lacks := []gkeabi.Feature{}
	for _, part := range []struct {
		name    gkeabi.Feature
		missing bool
	}{
		{gkeabi.FeatureScore, r.Score == nil},
		{gkeabi.FeatureRange, r.Range == nil},
		{gkeabi.FeatureWinRate, r.WinRate == nil},
		{gkeabi.FeatureBestMoves, r.BestMoves == nil},
		{gkeabi.FeatureDeadStones, r.Status == nil},
		{gkeabi.FeatureOwnership, r.Ownership == nil},
		{gkeabi.FeatureExplanation, r.Explanation == ""},
	} {
		if part.missing {
			lacks = append(lacks, part.name)
		}
	}
	return lacks
}
