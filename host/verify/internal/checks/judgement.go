package checks

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// The checks here ask an engine to judge a position. A weak one errs at random, and
// is only warned. A wrong one gives the right answer in the wrong form, or
// contradicts itself.

// sure is an ownership that no engine reaches by chance, on average over stones.
const sure = 0.7

const weakAdvice = "Nothing, if the engine is only weak, as an undertrained network is: its answers show no mistake of form."

// misjudgedf ends a check that got a bad judgement.
func (t *T) misjudgedf(wrong bool, format string, args ...any) {
	if wrong {
		t.Failf(format, args...)
	}
	t.end(Warn, weakAdvice, format, args...)
}

// fromBlacksSide fails only an engine that tells the leader every time, by more than
// margin, but from another side.
func (t *T) fromBlacksSide(feature gkeabi.Feature, even, margin float32, value func(*report) float32) {
	in, d, complaint := t.ready(), t.lopsided(), ""
	forMover, forWhite, forOpponent := true, true, true
	ask := func(komi float64, leader goban.Color) {
		for _, toMove := range []goban.Color{goban.Black, goban.White} {
			p, leader := d.position(toMove), leader
			p.Komi = komi
			for range 2 {
				r := in.ask(gkeabi.KindAnalyze, p, thorough)
				t.promised(r, feature)
				lead := float64((value(r)-even)/margin) * leader.Sign()
				if lead <= 0 && complaint == "" {
					side := map[goban.Color]string{goban.Black: "above", goban.White: "below"}[leader]
					complaint = fmt.Sprintf("%v far ahead, %v to move: expected a %s %s %v, got %v\n%v", leader, toMove, feature, side, even, value(r), r.board)
				}
				forMover, forWhite, forOpponent = forMover && lead*toMove.Sign() > 1, forWhite && lead < -1, forOpponent && lead*toMove.Sign() < -1
				p, leader = swapped(p), leader.Opponent()
				p.Komi = -komi
			}
		}
	}
	if ask(0.5, goban.Black); complaint == "" {
		return
	}
	if forMover || forWhite || forOpponent {
		// Four answers can fit by chance. Now komi outweighs the stones.
		p := d.position(goban.Black)
		p.Komi, p.Rules = 0, goban.Chinese
		ask(min(play(p).Score(nil)+10.5, 149.5), goban.White)
	}
	if forWhite || forOpponent {
		t.check.Advice = fmt.Sprintf("Report the %s from Black's side: it is now from White's, or from that of the last to move.", feature)
	}
	t.misjudgedf(forMover || forWhite || forOpponent, "%s", complaint)
}

func (t *T) ownershipView() {
	in, d, doubt := t.ready(), t.lopsided(), ""
	for _, toMove := range []goban.Color{goban.Black, goban.White} {
		r := in.ask(gkeabi.KindAnalyze, d.position(toMove), thorough)
		t.promised(r, gkeabi.FeatureOwnership)
		const format = "%v to move: expected White's points at the top left and Black's elsewhere, got a map that %s\n%v"
		if name, fit := d.bestView(r.ownership); name != "" && fit >= sure {
			t.Failf(format, toMove, name, r.board)
		} else if name != "" {
			doubt = cmp.Or(doubt, fmt.Sprintf(format, toMove, "says little", r.board))
		}
	}
	if doubt != "" {
		t.misjudgedf(false, "%s", doubt)
	}
}

func (t *T) komiCounts() {
	in, p := t.ready(), t.lopsided().over()
	var reports []*report
	for _, p.Komi = range []float64{0, 10.5} {
		r := in.ask(gkeabi.KindScore, p, thorough)
		t.promised(r, gkeabi.FeatureScore)
		reports = append(reports, r)
	}
	if fall := float64(reports[0].Score - reports[1].Score); !(fall >= 7.5 && fall <= 13.5) {
		// Arithmetic errs by whole and half points, and an estimate by any amount.
		counted := math.Abs(math.Remainder(fall, 0.5)) < 0.001 && slices.Equal(reports[0].dead(), reports[1].dead())
		t.misjudgedf(counted || math.IsNaN(fall), "the fall in the score when komi goes from 0 to 10.5: expected 7.5 to 13.5, got %v", fall)
	}
}

// deadStones fails an engine whose own ownership map knows better, and one without
// a map that calls no stone dead, or all the others.
func (t *T) deadStones() {
	in, d, doubt := t.ready(), t.lopsided().withDeadStone(), ""
	for _, p := range []goban.Position{d.over(), swapped(d.over())} {
		r := in.ask(gkeabi.KindScore, p, thorough)
		t.promised(r, gkeabi.FeatureDeadStones)
		dead, black := r.dead(), r.board.At(d.grave()).Opponent().Sign()
		names, misjudged, known := []string{}, 0, 0.0
		for _, point := range dead {
			names = append(names, d.size.Vertex(point))
		}
		for point := range d.stones {
			if slices.Contains(dead, point) != (point == d.grave()) {
				if misjudged++; r.ownership != nil {
					known += black * d.owner(point).Sign() * float64(r.ownership[d.size.Index(point)])
				}
			}
		}
		if misjudged == 0 {
			continue
		}
		doubt = fmt.Sprintf("expected the dead stones [%s], got %v\n%v", d.size.Vertex(d.grave()), names, r.board)
		if known/float64(misjudged) >= sure || r.ownership == nil && (dead == nil || misjudged == len(d.stones)) {
			t.Failf("%s", doubt)
		}
	}
	if doubt != "" {
		t.misjudgedf(false, "%s", doubt)
	}
}

// fit is 1 for the diagram's own ownership map, and -1 for its opposite.
func (d diagram) fit(ownership []float32, from func(x, y int) goban.Point) (fit float64) {
	for p := range d.size.Points() {
		fit += d.owner(p).Sign() * float64(ownership[d.size.Index(from(p.X, p.Y))])
	}
	return fit / float64(d.size.Area())
}

// bestView says how an ownership map is wrong, or nothing if it fits the
// diagram better than any turn, flip or change of sign does; and how well that fits.
func (d diagram) bestView(ownership []float32) (string, float64) {
	last := d.size.Width - 1
	views := []struct {
		name string
		from func(x, y int) goban.Point
	}{
		{"", at},
		{"is upside down", func(x, y int) goban.Point { return at(x, last-y) }},
		{"is mirrored", func(x, y int) goban.Point { return at(last-x, y) }},
		{"runs backwards", func(x, y int) goban.Point { return at(last-x, last-y) }},
		{"runs column by column", func(x, y int) goban.Point { return at(y, x) }},
		{"is turned", func(x, y int) goban.Point { return at(last-y, x) }},
		{"is turned", func(x, y int) goban.Point { return at(y, last-x) }},
	}
	name, best := "says nothing", 0.0
	for _, view := range views {
		if fit := d.fit(ownership, view.from); fit > best {
			name, best = view.name, fit
		} else if -fit > best {
			name, best = "has the signs reversed", -fit
		}
	}
	return name, best
}
