package explain

import (
	"math"
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// fates names the largest group of each color whose life depends on whether the
// mover plays or passes.
func (w *writer) fates(mover goban.Color, played, passed []float64) {
	const decided = 0.3 // of ownership, on either side of zero
	size := w.board.Size()
	inDoubt := func(p goban.Point) bool {
		return played[size.Index(p)]*mover.Sign() > decided && passed[size.Index(p)]*mover.Sign() < -decided
	}
	var largest [goban.White + 1][]goban.Point
	seen := make([]bool, size.Area())
	for start := range size.Points() {
		if seen[size.Index(start)] || !inDoubt(start) {
			continue
		}
		// Stones are of one group if the points that change hands connect them.
		var groups [goban.White + 1][]goban.Point
		seen[size.Index(start)] = true
		for area := []goban.Point{start}; len(area) > 0; area = area[1:] {
			if c := w.board.At(area[0]); !w.labelled(area[0]) {
				groups[c] = append(groups[c], area[0])
			}
			for q := range size.Neighbors(area[0]) {
				if !seen[size.Index(q)] && inDoubt(q) {
					seen[size.Index(q)], area = true, append(area, q)
				}
			}
		}
		for c, group := range groups {
			if len(group) > len(largest[c]) {
				largest[c] = group
			}
		}
	}
	if own := largest[mover]; len(own) > 1 {
		w.say("A gives life to %s.", w.stones(own))
	}
	if enemy := largest[mover.Opponent()]; len(enemy) > 1 {
		w.say("A kills %s.", w.stones(enemy))
	}
}

// reply says what the opponent would do after a pass, if that would gain anything.
func (w *writer) reply(r *gkeabi.Report, passed gkeabi.Report) {
	m, best := passed.Move, r.BestMoves[0].Move
	gain := math.Round((*passed.Score - *r.Score) * m.Color.Sign())
	if m.Kind != goban.Play || gain < 1 {
		return
	}
	where := "there"
	if i := slices.IndexFunc(w.labels, func(l gkeabi.Label) bool { return l.Point == m.Point }); i < 0 {
		where = w.move(w.nextLetter(), m)
	} else if m.Point != best.Point {
		where = w.labels[i].Text + " (" + w.board.Size().Vertex(m.Point) + ")"
	}
	w.say("If %s passed, %s would play %s, and gain about %s.", best.Color, m.Color, where, plural(gain, "point"))
}
