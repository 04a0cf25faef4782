package analysis

import (
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// shownMoves is how many of the best moves people see. JSON has them all.
const shownMoves = 5

// An Evaluation is an engine's view of one position.
type Evaluation struct {
	number   int          // moves of the record that have been played
	whatIf   []goban.Move // and moves tried after those
	position goban.Position
	game     *goban.Game
	board    *goban.Board
	result   host.Result
	counted  goban.Count // by the engine's dead stones, if it named any
	doubt    string      // how the count of a finished game contradicts the engine
	before   *Evaluation // the one before the last move, if it was made
}

// played returns the move that led here, or the zero Move.
func (e *Evaluation) played() goban.Move {
	for _, m := range slices.Backward(e.position.Moves) {
		if m.Kind != goban.Setup {
			return m
		}
	}
	return goban.Move{}
}

// mover returns who answers for the change since the evaluation before.
func (e *Evaluation) mover() goban.Color {
	if e.whatIf != nil {
		return e.whatIf[0].Color
	}
	return e.played().Color
}

// best returns the move that the engine would play, or the zero Move.
func (e *Evaluation) best() goban.Move {
	if len(e.result.BestMoves) > 0 {
		return e.result.BestMoves[0].Move
	}
	return e.result.Move
}

// losses returns the points and the win rate that the mover gave up, as far as
// they are known. Setup stones between the two positions spoil the comparison.
func (e *Evaluation) losses() (points, winRate *float64) {
	if e.before == nil || len(e.position.Moves)-len(e.before.position.Moves) != max(len(e.whatIf), 1) {
		return nil, nil
	}
	drop := func(before, after *float64) *float64 {
		if before == nil || after == nil {
			return nil
		}
		return new((*before - *after) * e.mover().Sign())
	}
	return drop(e.before.result.Score, e.result.Score), drop(e.before.result.WinRate, e.result.WinRate)
}

// cost ranks a move: by points, or for an engine without a score by win rate.
func (e *Evaluation) cost() float64 {
	switch points, winRate := e.losses(); {
	case points != nil:
		return *points
	case winRate != nil && e.result.Score == nil:
		return *winRate
	}
	return 0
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
		labels[l.Point], taken[l.Text] = oneLine(l.Text), true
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
