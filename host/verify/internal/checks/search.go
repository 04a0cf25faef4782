package checks

import (
	"fmt"
	"math"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

// searchChecks hold an engine to what it says of its search's root.
var searchChecks = []Check{{
	Name:        "sense/policy",
	Description: "the policy covers exactly the legal moves, in a finished game and under a restriction too",
	Advice:      "Give -1 to illegal moves, share 1 among the rest with the pass last, and take the policy before any restriction.",
	Needs:       needs(gkeabi.FeaturePolicy),
	Run: func(t *T) {
		in := t.ready()
		free := t.limited(gkeabi.KindAnalyze, t.opening(), quick)
		queries := []query{free, t.limited(gkeabi.KindAnalyze, randomGame(t.emptyBoard(), t.side()*t.side()/2, t.rand), quick)}
		if t.side() >= smallSide {
			queries = append(queries, t.limited(gkeabi.KindAnalyze, t.lopsided().over(), quick),
				t.limited(gkeabi.KindAnalyze, t.lopsided().koTaken(goban.Japanese), quick))
		}
		for _, q := range queries {
			t.soundPolicy(in.answerTo(q, quick).report())
		}
		if !t.has(gkeabi.FeatureRestriction) {
			return
		}
		// All else is the same, so that what the seed draws is too.
		only := free
		_, only.items = wire.EncodeRequest(gkeabi.Request{Position: free.position, Restriction: gkeabi.Restriction{Allow: []goban.Move{goban.Black.Play(at(0, 0))}}})
		want, got := t.ready().answerTo(free, quick).report(), t.ready().answerTo(only, quick).report()
		t.soundPolicy(want)
		t.soundPolicy(got)
		for i := range want.policy {
			if math.Abs(float64(want.policy[i]-got.policy[i])) > 0.25 {
				t.Failf("entry %d of the policy with one allowed move: expected %v as without, got %v", i, want.policy[i], got.policy[i])
			}
		}
	},
}, {
	Name:        "sense/root-visits",
	Description: "the root has at least its best moves' visits, also when a search is taken up again",
	Advice:      "Count in root_visits what earlier jobs left in the tree, too.",
	Needs:       needs(gkeabi.FeatureRootVisits),
	Run: func(t *T) {
		in, p := t.ready(), t.opening()
		for _, e := range []effort{thorough, quick, quick} {
			r := in.ask(gkeabi.KindAnalyze, p, e)
			var sum int64
			for _, c := range r.moves {
				sum += c.Visits.Int64()
			}
			if r.RootVisits.Int64() < sum {
				t.Failf("root_visits: expected at least the best moves' %d, got %d", sum, r.RootVisits.Int64())
			}
			if move, ok := asTurn(r.Move); ok && e == quick && r.board.Legal(move) {
				p = p.With(move)
			}
		}
	},
}, {
	Name:        "feature/move-ownership",
	Description: "on request each best move with visits has its ownership, from Black's side, as claimed",
	Advice:      "With GKE_FLAG_MOVE_OWNERSHIP, give each such move a map and GKE_HAS_OWNERSHIP, or do not claim the feature move_ownership.",
	Needs:       needs(gkeabi.FeatureMoveOwnership, gkeabi.FeatureBestMoves),
	Run: func(t *T) {
		in := t.ready()
		ask := func(p goban.Position) *report {
			q := t.limited(gkeabi.KindAnalyze, p, quick)
			q.Flags |= wire.FlagMoveOwnership
			j := in.answerTo(q, quick)
			r := j.report()
			t.Step("gke_result_map of the ownership after the last best move").gives(0, j.mapCall(r.Serial, wire.MapMoveOwnership+wire.MaxList-1)(nil, 0))
			for i, c := range r.moves {
				if c.ownership == nil && c.Visits.Int64() > 0 {
					t.Failf("best move %d: expected an ownership map, got none (has = %#x)", i, c.Has)
				}
				for k, value := range c.ownership {
					t.within(fmt.Sprintf("ownership at %s after best move %d", r.vertex(k), i), float64(value), -1, 1)
				}
			}
			return r
		}
		ask(t.opening())
		if t.side() < smallSide {
			return
		}
		p := t.easy(goban.White)
		p.Rules = goban.Chinese // the neutral point is then worth a move
		for i, c := range ask(p).moves {
			if last := len(c.ownership) - 1; last > 0 && c.ownership[last] <= 0 {
				t.misjudgedf(t.lopsided().fit(c.ownership, at) <= -sure, "ownership of Black's corner after White's best move %d: expected more than 0, got %v", i, c.ownership[last])
			}
		}
	},
}}

func (t *T) soundPolicy(r *report) {
	t.promised(r, gkeabi.FeaturePolicy)
	size, mover, sum := r.position.Size, r.position.Next(), 0.0
	for i, value := range r.policy {
		move := mover.Pass()
		if i < size.Area() {
			move = mover.Play(size.Point(i))
		}
		if r.board.Legal(move) {
			t.within("the policy of the legal move "+size.MoveName(move), float64(value), 0, 1)
			sum += float64(value)
		} else if value != -1 {
			t.Failf("the policy of the illegal move %s: expected -1, got %v\n%v", size.MoveName(move), value, r.board)
		}
	}
	t.within("the sum of the policy", sum, 0.99, 1.01)
}
