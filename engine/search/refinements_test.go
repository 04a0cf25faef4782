package search

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

func TestAnErrorCorrectsTheSameTacticElsewhere(t *testing.T) {
	tree, _ := newTree()
	think(t, tree, newJob(goban.Position{Size: goban.Square(9), Rules: goban.Chinese}, 1))
	s := tree.last
	after := func(points ...goban.Point) *node {
		e := engine.Evaluation{Game: new(board.Game), Answer: engine.Answer{WinRate: 0.5}}
		e.Game.CopyFrom(s.main.game)
		for _, p := range points {
			e.Game.Play(board.From(p))
		}
		n := &node{ownership: make([]int8, 81)}
		s.expand(n, &e, len(points))
		return n
	}
	tactic := func(elsewhere goban.Point) *node {
		return after(elsewhere, goban.Point{X: 1, Y: 1}, goban.Point{X: 2, Y: 1})
	}
	searched := tactic(goban.Point{X: 8, Y: 8})
	plain := searched.utility
	s.correct(searched, plain-0.4, 10)
	assert.InDelta(t, plain-0.4*s.SubtreeValueBiasFactor, tactic(goban.Point{X: 7, Y: 7}).utility, 1e-9)
	assert.InDelta(t, plain, tactic(goban.Point{X: 3, Y: 2}).utility, 1e-9, "another shape")
	s.leave(searched)
	assert.InDelta(t, plain, tactic(goban.Point{X: 6, Y: 7}).utility, 1e-9, "once the node has gone")
}

func TestSymmetricMovesAreSearchedOnceAndAllReported(t *testing.T) {
	for drawing, distinct := range map[string]int{
		"..... ..... ..... ..... .....": 6, "..... .X... ..... ..... .....": 14, "..... ..... .....": 6, "..... .XO.. ..... ..... .....": 23,
	} {
		tree, _ := newTree()
		job := newJob(position(goban.Chinese, drawing), 600)
		job.Kind, job.Options["best_moves"], job.MoveOwnership = gkeabi.KindAnalyze, "30", true
		r, root := think(t, tree, job), &tree.last.main
		assert.Equal(t, distinct+1, len(root.edges)+len(root.moves), drawing)

		visits, priors, listed := int64(1), 0.0, map[goban.Move]bool{}
		for _, c := range r.BestMoves {
			visits, priors, listed[c.Move] = visits+c.Visits, priors+*c.Prior, true
			b := job.Board()
			for _, m := range append([]goban.Move{c.Move}, c.Variation...) {
				require.NoError(t, b.Play(m))
			}
			if c.Move.Kind == goban.Play && c.Visits > 0 {
				assert.Positive(t, c.Ownership[b.Size().Index(c.Move.Point)]*c.Move.Color.Sign())
			}
		}
		assert.Len(t, listed, job.Position.Size.Area()-len(job.Position.Moves)+1)
		assert.Equal(t, r.RootVisits, visits)
		assert.InDelta(t, 1, priors, 0.01)
		for _, turn := range root.symmetries {
			assert.InDeltaSlice(t, r.Ownership, turnedMap(r.Ownership, turn, job.Position.Size), 1e-9)
		}
	}
}

func TestTheGiverOfAHandicapAssumesAnAdvantage(t *testing.T) {
	tree, c := newTree()
	var asked, blacksWinRate float32
	c.after = func(_ context.Context, batch []engine.Evaluation) error {
		for i := range batch {
			asked, batch[i].WinRate = batch[i].Advantage, blacksWinRate
		}
		return nil
	}
	ask := func(kind gkeabi.Kind, p goban.Position) float32 {
		job := newJob(p, 3)
		job.Kind, job.Options["resign"] = kind, "0"
		think(t, tree, job)
		return asked
	}
	p := goban.Position{Size: goban.Square(19), Komi: 0.5, Handicap: 3}
	for i := range 3 {
		p.Moves = append(p.Moves, goban.Black.Setup(goban.Point{X: 3 + 6*i, Y: 3}))
	}
	assert.Zero(t, ask(gkeabi.KindAnalyze, p))
	assert.Zero(t, ask(gkeabi.KindMove, p.With(play(goban.White, 9, 9))), "for Black")
	assert.Zero(t, ask(gkeabi.KindMove, goban.Position{Size: p.Size, Komi: 6.5, ToMove: goban.White}), "in an even game")

	var course []float32
	for i, winRate := range []float32{0.99, 0.5, 0.5, 0.9, 0.99, 0.99} {
		blacksWinRate = winRate
		course = append(course, ask(gkeabi.KindMove, p))
		p = p.With(play(goban.White, 2*i, 10), play(goban.Black, 2*i, 15))
	}
	assert.Equal(t, []float32{-1.375, -1.375, -1.25, -1.125, -1.125, -1.25}, course)
}

func TestAWeakLevelInheritsNoStrongerSearch(t *testing.T) {
	tree, _ := newTree()
	think(t, tree, newJob(empty5, 500))
	tree.Params.MaxNodes = 8
	assert.LessOrEqual(t, think(t, tree, newJob(empty5, 500)).RootVisits, int64(8))
}

func TestNoVisitIsSpentOnATransposition(t *testing.T) {
	tree, c := newTree()
	c.after = func(_ context.Context, batch []engine.Evaluation) error {
		for i := range batch {
			for x := range 6 { // so few good moves that their orders soon meet
				batch[i].Policy[board.From(goban.Point{X: x, Y: x % 2 * 3})] = 1e6
			}
		}
		return nil
	}
	report := think(t, tree, newJob(goban.Position{Size: goban.Square(9), Rules: goban.Chinese}, 150))
	edges := len(tree.last.main.edges)
	for _, n := range tree.last.nodeOf {
		edges += len(n.edges)
	}
	require.Greater(t, edges, len(tree.last.nodeOf), "some nodes have two parents")
	assert.Equal(t, report.Nodes+1, c.evaluations.Load(), "one more is of the position after a pass")
}
