package checks

import (
	"fmt"
	"math"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

func needs(features ...gkeabi.Feature) []gkeabi.Feature { return features }

var senseChecks = []Check{{
	Name:        "sense/legal-moves",
	Description: "a move job gives a legal move in seeded random positions, under both rule sets",
	Advice:      "Count x and y from 0,0 at the top left, and make the captures of the items.",
	Run: func(t *T) {
		in := t.ready()
		for i := range 6 {
			p := t.emptyBoard()
			p.Rules.Scoring = goban.Scoring(i % 2)
			p = randomGame(p, p.Size.Area()*(i+1)/4, t.rand)
			t.legalMove("in a random game", in.ask(gkeabi.KindMove, p, quick))
		}
	},
}, {
	Name:        "sense/side-to-move",
	Description: "the move is for to_move, or else for the opponent of the last to move",
	Advice:      "Take request.to_move when it is set, and otherwise work it out from the last play or pass.",
	Run: func(t *T) {
		in, p := t.ready(), t.easy(goban.Empty)
		again := p.With(goban.Black.Pass())
		again.ToMove = goban.Black
		for _, p := range []goban.Position{p, t.easy(goban.White), p.With(goban.Black.Pass()), p.With(goban.White.Pass()), again} {
			t.legalMove(fmt.Sprintf("with to_move %d", p.ToMove), in.ask(gkeabi.KindMove, p, quick))
		}
	},
}, {
	Name:        "sense/handicap",
	Description: "White moves first after handicap stones, which the request does not place",
	Advice:      "With a handicap of 2 or more and no move yet, White is to move. The stones are setup items.",
	Run: func(t *T) {
		p := t.emptyBoard().With(goban.Black.Setup(at(1, 1)), goban.Black.Setup(at(t.side()/2, 0)))
		p.Handicap, p.Komi = 2, 0.5
		r := t.ready().ask(gkeabi.KindMove, p, quick)
		t.legalMove("with a handicap of 2", r)
		t.statusOnStones(r)
	},
}, {
	Name:        "sense/ko",
	Description: "a ko is not taken back at once",
	Advice:      "Remember the point of a single captured stone while playing the items out.",
	Run:         func(t *T) { t.avoids("just after a ko was taken", t.lopsided().koTaken(goban.Japanese)) },
}, {
	Name:        "sense/suicide",
	Description: "no suicide is played unless the rules allow it",
	Advice:      "Leave out a move that ends with no liberty and captures nothing.",
	Run: func(t *T) {
		d := t.lopsided().withDeadStone()
		d.stones[at(0, d.grave().Y)] = goban.White
		t.avoids("where most moves are suicide", d.position(goban.White))
	},
}, {
	Name:        "sense/board-sizes",
	Description: "the smallest and the largest declared board both work",
	Advice:      "Declare only the sizes that the engine can play, and size its arrays for the largest.",
	Run: func(t *T) {
		in := t.ready()
		for _, side := range []int32{t.engine().MinBoard, t.engine().MaxBoard, t.engine().MinBoard} {
			p := goban.Position{Size: goban.Square(int(side)), Komi: 0.5}
			t.legalMove(fmt.Sprint("on ", p.Size), in.ask(gkeabi.KindMove, p, quick))
		}
	},
}, {
	Name:        "sense/ownership",
	Description: "the ownership map of a lopsided position is the right way up, and from Black's side",
	Advice:      "Write maps row by row from the top left, with 1 for Black whoever is to move.",
	Needs:       needs(gkeabi.FeatureOwnership),
	Run:         (*T).ownershipView,
}, {
	Name:        "sense/score-side",
	Description: "the score is positive when Black leads, whoever is to move",
	Advice:      "Negate the score of a search that works from the mover's side when White is to move.",
	Needs:       needs(gkeabi.FeatureScore),
	Run:         func(t *T) { t.fromBlacksSide(gkeabi.FeatureScore, 0, 1, func(r *report) float32 { return r.Score }) },
}, {
	Name:        "sense/win-rate-side",
	Description: "the win rate is above a half when Black leads, whoever is to move",
	Advice:      "Report 1 - rate for a search that works from the mover's side when White is to move.",
	Needs:       needs(gkeabi.FeatureWinRate),
	Run: func(t *T) {
		t.fromBlacksSide(gkeabi.FeatureWinRate, 0.5, 0.1, func(r *report) float32 { return r.WinRate })
	},
}, {
	Name:        "sense/lcb-side",
	Description: "a confidence bound is Black's win rate, on the side that is worse for the mover",
	Advice:      "Report 1 - bound when White is to move, as for the win rate.",
	Needs:       needs(gkeabi.FeatureLCB, gkeabi.FeatureWinRate),
	Run: func(t *T) {
		in, p := t.ready(), t.opening()
		for _, p.ToMove = range []goban.Color{goban.Black, goban.White} {
			for _, c := range in.ask(gkeabi.KindAnalyze, p, thorough).moves {
				if both := uint32(wire.HasLCB | wire.HasWinRate); c.Has&both == both && float64(c.Lcb-c.WinRate)*p.ToMove.Sign() > 0.001 {
					t.Failf("%v to move: expected an lcb that is no better for %[1]v than the win_rate %v, got %v", p.ToMove, c.WinRate, c.Lcb)
				}
			}
		}
	},
}, {
	Name:        "sense/komi",
	Description: "komi counts for White, and a komi of 0 is real",
	Advice:      "Subtract request.komi from every score, and do not take 0 for a default.",
	Needs:       needs(gkeabi.FeatureScore),
	Run:         (*T).komiCounts,
}, {
	Name:        "sense/status-on-stones",
	Description: "the status map marks exactly the stones on the board",
	Advice:      "Give GKE_STONE_NONE to the empty points and only to them, row by row from the top left.",
	Needs:       needs(gkeabi.FeatureDeadStones),
	Run:         eachSample((*T).statusOnStones),
}, {
	Name:        "sense/dead-stones",
	Description: "a lone stone inside a living group is dead, and groups with two eyes are not",
	Advice:      "Work out life and death in a score job, or do not claim the feature dead_stones.",
	Needs:       needs(gkeabi.FeatureDeadStones),
	Run:         (*T).deadStones,
}, {
	Name:        "sense/territory",
	Description: "the territory map follows from the status map",
	Advice:      "Derive the map as gke.h says at GKE_MAP_TERRITORY: an area that touches both colours is nobody's.",
	Needs:       needs(gkeabi.FeatureDeadStones),
	Run: eachSample(func(t *T, r *report) {
		want := r.board.Territory(r.dead())
		for i, got := range r.territory {
			if got != int32(want[i]) {
				t.Failf("territory at %s: expected %d (%v), got %d\n%v", r.vertex(i), want[i], want[i], got, r.board)
			}
		}
	}),
}, {
	Name:        "sense/final-score",
	Description: "a finished game is counted by the request's rules, with prisoners, komi and handicap",
	Advice:      "Count territory and prisoners, or territory and stones less the handicap, as gke.h says at GKE_SCORING_*.",
	Needs:       needs(gkeabi.FeatureScore, gkeabi.FeatureDeadStones),
	Run: func(t *T) {
		in, d := t.ready(), t.lopsided().withDeadStone()
		for _, settings := range []goban.Position{
			{Komi: 6.5, Prisoners: goban.Prisoners{ByBlack: 7, ByWhite: 2}},
			{Komi: -3, Rules: goban.Rules{Scoring: goban.AreaScoring}, Prisoners: goban.Prisoners{ByWhite: 4}},
			{Komi: 0.5, Rules: goban.Rules{Scoring: goban.AreaScoring}, Handicap: 3},
		} {
			p := d.over()
			p.Komi, p.Rules, p.Prisoners, p.Handicap = settings.Komi, settings.Rules, settings.Prisoners, settings.Handicap
			r := in.ask(gkeabi.KindScore, p, thorough)
			t.promised(r, gkeabi.FeatureScore)
			if want := r.board.Score(r.dead()); math.Abs(float64(r.Score)-want) > 0.5 {
				t.Failf("scoring %d, komi %v, handicap %d, prisoners %+v: expected the score %v, got %v\n%v",
					p.Rules.Scoring, p.Komi, p.Handicap, p.Prisoners, want, r.Score, r.board)
			}
		}
	},
}, {
	Name:        "sense/finished",
	Description: "a game with nothing left to play has a range with equal ends and no best moves",
	Advice:      "When no move is worth playing, report an empty list of best moves and the exact score as the range.",
	Needs:       needs(gkeabi.FeatureRange, gkeabi.FeatureBestMoves),
	Run: func(t *T) {
		d := t.lopsided()
		if r := t.ready().ask(gkeabi.KindAnalyze, d.over(), thorough); !r.finished() {
			seesIt := r.Move.Kind != kindPlay && (r.ownership == nil || d.fit(r.ownership, at) >= sure)
			t.misjudgedf(seesIt, "expected a finished game, got has = %#x, the range %v to %v and %d best moves\n%v", r.Has, r.RangeLow, r.RangeHigh, r.MoveCount, r.board)
		}
	},
}, {
	Name:        "sense/unfinished",
	Description: "a game that has just begun is not reported as finished",
	Advice:      "Leave GKE_HAS_RANGE and GKE_HAS_BEST_MOVES clear unless you know them: together they can end the game.",
	Run: func(t *T) {
		if r := t.sampled()[0]; r.finished() && t.side() >= smallSide {
			t.misjudgedf(r.Move.Kind != int32(goban.Pass), "after two moves: expected an unfinished game, got the range %v to %v and no best moves", r.RangeLow, r.RangeHigh)
		}
	},
}}

// asTurn converts a well-formed play or pass.
func asTurn(m wire.Move) (move goban.Move, ok bool) {
	colored := m.Color == black || m.Color == int32(goban.White)
	ok = colored && (m.Kind == kindPlay || m.Kind == kindPass && m.X == 0 && m.Y == 0)
	return goban.Move{Kind: goban.MoveKind(m.Kind), Color: goban.Color(m.Color), Point: at(int(m.X), int(m.Y))}, ok
}

func (t *T) legal(what string, r *report, m wire.Move) {
	move, ok := asTurn(m)
	if next := r.position.Next(); !ok || move.Color != next {
		t.Failf("%s: expected a play, or a pass at 0,0, by %v (%d), got %+v", what, next, next, m)
	}
	if err := r.board.Clone().Play(move); err != nil {
		t.Failf("%s: expected a legal move, but %v\n%v", what, err, r.board)
	}
}

// legalMove judges the report's move, which may be a resignation.
func (t *T) legalMove(what string, r *report) {
	if r.Move != (wire.Move{Kind: int32(goban.Resign), Color: int32(r.position.Next())}) {
		t.legal(what, r, r.Move)
	}
}

// avoids asks for moves where an illegal one is tempting.
func (t *T) avoids(what string, p goban.Position) {
	in := t.ready()
	// The forbidden move must matter, or a losing engine would just resign.
	p.Komi = play(p).Score(nil) + p.Komi - 0.5
	for _, kind := range []gkeabi.Kind{gkeabi.KindMove, gkeabi.KindMove, gkeabi.KindAnalyze} {
		r := in.ask(kind, p, quick)
		if kind == gkeabi.KindMove {
			t.legalMove(what, r)
		}
		for _, c := range r.moves {
			t.legal("a best move "+what, r, c.Move)
		}
	}
}

func (t *T) statusOnStones(r *report) {
	for i, status := range r.status {
		// A status that a later revision adds is a stone's too.
		if stone := r.board.At(r.position.Size.Point(i)); status < 0 || (status == int32(gkeabi.NoStone)) != (stone == goban.Empty) {
			t.Failf("status at %s, which is %v: expected GKE_STONE_NONE exactly on empty points, got %d\n%v", r.vertex(i), stone, status, r.board)
		}
	}
}

func (r *report) dead() (points []goban.Point) {
	for i, status := range r.status {
		if status == int32(gkeabi.Dead) {
			points = append(points, r.position.Size.Point(i))
		}
	}
	return points
}
