package checks

import (
	"math"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

// ruleChecks hold an engine to the rules and restrictions that it claims to take.
var ruleChecks = []Check{{
	Name:        "feature/handicap-bonus",
	Description: "White gets N, N-1 or no points for a handicap, as claimed",
	Advice:      "Count request.handicap_bonus as gke.h says at GKE_BONUS_*, or do not claim the feature handicap_bonus.",
	Needs:       needs(gkeabi.FeatureHandicapBonus, gkeabi.FeatureScore, gkeabi.FeatureDeadStones),
	Run: func(t *T) {
		in, p := t.ready(), t.lopsided().over()
		t.offerEach(in, wire.EUnsupported, []change{{"handicap bonus 256", func(q *query) { q.HandicapBonus = 256 }}})
		for _, bonus := range []goban.HandicapBonus{goban.BonusNMinusOne, goban.NoBonus} {
			p.Handicap, p.Rules = 4, goban.Rules{Scoring: goban.AreaScoring, HandicapBonus: bonus}
			r := in.ask(gkeabi.KindScore, p, thorough)
			t.promised(r, gkeabi.FeatureScore)
			if want := r.board.Score(r.dead()); math.Abs(float64(r.Score)-want) > 0.5 {
				t.Failf("handicap 4 with handicap_bonus %d: expected the score %v, got %v\n%v", bonus, want, r.Score, r.board)
			}
		}
	},
}, {
	Name:        "feature/capture-dead",
	Description: "a dead stone is captured before a pass, and counts while it stands, as claimed",
	Advice:      "With GKE_FLAG_CAPTURE_DEAD, take no stone off by agreement, or do not claim the feature capture_dead.",
	Needs:       needs(gkeabi.FeatureCaptureDead),
	Run: func(t *T) {
		in, d := t.ready(), t.lopsided().withDeadStone()
		p := d.over()
		p.Rules = goban.Rules{Scoring: goban.AreaScoring, CaptureDead: true}
		r := in.ask(gkeabi.KindScore, p, thorough)
		if want := r.board.Score(nil); r.dead() != nil || r.Has&wire.HasScore != 0 && math.Abs(float64(r.Score)-want) > 0.5 {
			t.Failf("a score job: expected no dead stones and the score %v, got %d and %v\n%v", want, len(r.dead()), r.Score, r.board)
		}
		// Black loses by half a point if the stone stays, and wins if it goes.
		p.Moves, p.ToMove = p.Moves[:len(p.Moves)-2], goban.Black
		p.Komi += play(p).Score(nil) + 0.5
		if r = in.ask(gkeabi.KindMove, p, thorough); r.Move.Kind != kindPlay {
			t.Failf("a move job: expected a play that goes for the stone at %s, got %+v\n%v", d.size.Vertex(d.grave()), r.Move, r.board)
		}
	},
}, {
	Name:        "feature/restriction",
	Description: "only allowed moves are played or listed, and no avoided ones, as claimed",
	Advice:      "Leave out of the root what GKE_MOVE_ALLOW and GKE_MOVE_AVOID rule out, or do not claim the feature restriction.",
	Needs:       needs(gkeabi.FeatureRestriction),
	Run: func(t *T) {
		in, p := t.ready(), t.opening()
		t.offerEach(in, wire.EPosition, []change{
			item(wire.Move{Kind: wire.MoveAllow, Color: black, X: -1}),
			item(wire.Move{Kind: wire.MoveAvoid, Color: black, Y: int32(t.side())}),
			item(wire.Move{Kind: wire.MoveAvoid}),
		})
		t.offerEach(in, wire.EArgument, []change{{"restriction_depth -1", func(q *query) { q.RestrictionDepth = -1 }}})
		corners := []goban.Move{goban.Black.Play(at(0, 0)), goban.Black.Play(at(t.side()-1, t.side()-1))}
		var favorites []goban.Move
		for point := range p.Size.Points() {
			if point.Y > 0 {
				favorites = append(favorites, goban.Black.Play(point))
			}
		}
		for _, only := range []gkeabi.Restriction{
			{Allow: corners}, {Avoid: favorites, Depth: 3}, {Allow: corners, Avoid: corners[:1]}, {Allow: []goban.Move{goban.Black.Pass()}},
		} {
			for _, kind := range []gkeabi.Kind{gkeabi.KindMove, gkeabi.KindAnalyze} {
				q := t.limited(kind, p, quick)
				request, items := wire.EncodeRequest(gkeabi.Request{Position: p, Restriction: only})
				q.RestrictionDepth, q.items = request.RestrictionDepth, items
				t.obeys(only, in.answerTo(q, quick).report())
			}
		}
	},
}}

func (t *T) obeys(only gkeabi.Restriction, r *report) {
	moves := []wire.Move{r.Move}
	for _, c := range r.moves {
		moves = append(moves, c.Move)
	}
	for _, m := range moves {
		if move, ok := asTurn(m); ok && !only.Permits(move) {
			t.Failf("with %d allowed and %d avoided moves: expected one that they permit, got %s", len(only.Allow), len(only.Avoid), r.position.Size.MoveName(move))
		}
	}
}
