// Package search is a PUCT search for any engine.Evaluator. A Tree is a whole
// gkeabi.Engine:
//
//	gkeabi.Descriptor{
//		Name: "Mine", MaxThreads: 64, Features: search.Features(), Options: search.Options(),
//		New: func(gkeabi.Env) (gkeabi.Engine, error) { return search.New(newEvaluator), nil },
//	}
//
// A route through the code: tree.go runs a job, worker.go gathers batches, and
// node.go chooses moves and backs values up. Positions that transpose share a
// node, which table.go finds and keeps within the memory. ending.go asks
// package judge when a game is over, and report.go writes what was found.
// bias.go, symmetry.go, handicap.go and noise.go each add one of KataGo's refinements.
package search

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/judge"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

const (
	defaultTime      = time.Second
	defaultScoreTime = 500 * time.Millisecond
	reportEvery      = 100 * time.Millisecond
)

// A Tree searches one job at a time, and keeps what it found for the next.
type Tree struct {
	// Params may be changed between jobs.
	Params Params
	// Prefer, if set, makes an opponent with a style of its own. It is given the policy,
	// as a report has it, and an ordinary move to play is drawn by the weights that it
	// returns. The search still ends the game.
	Prefer func(policy []float64) (weights []float64)

	newEvaluator func() engine.Evaluator
	workers      []*worker
	table        table
	last         *search
	resigner     judge.Resigner
	advantage    advantage
}

// New returns a tree with DefaultParams. It makes an evaluator for each thread
// that comes, on that thread.
func New(newEvaluator func() engine.Evaluator) *Tree {
	return &Tree{Params: DefaultParams(), newEvaluator: newEvaluator}
}

// A search is the work on one job. Its lock guards all nodes, and is not held
// while an evaluator runs.
type search struct {
	sync.Mutex
	Params
	*table
	job     *gkeabi.Job
	options gkeabi.Options
	board   *goban.Board
	scratch board.Game // too large to make anew for each report
	// position is the job's, and outlasts it.
	position  goban.Position
	policy    []float64 // the evaluator's, before any restriction or steering
	preferred []float64 // by Tree.Prefer
	salt      uint64    // a hash of what else a node depends on
	advantage float32   // see engine.Evaluation
	optimism  float32   // below the roots

	// The position, and the same after a pass. The second shows what is at stake.
	main, passed root
	center       float64 // the score around which the dynamic utility lies
	// The first evaluations say that the job will end in a count, or may end in a pass.
	counting, nearEnd bool
	// steered says that finishing plays have priors that the evaluator did not give them.
	steered bool
	focus   focus
	// noiseless has the priors of the main root before any noise was added.
	noiseless map[board.Point]float64

	began, deadline time.Time
	maxNodes        int64
	nodes, running  int64 // playouts done and under way
	err             error

	threads    atomic.Int64 // at work
	evaluating []*worker    // those with a batch, in the order in which they get help
}

// A focus sends all visits through one root and, if set, one of its moves.
type focus struct {
	root *root
	move *board.Point
}

// A root is a node outside the table, since its moves depend on the job.
type root struct {
	node
	game *board.Game
	// penalty is the points that the root takes from a move.
	penalty [board.Span]float32
	// If the position has symmetries, each move stands for its twins too, and priors
	// keeps what each had by itself.
	symmetries []board.Symmetry
	priors     [board.Span]float32
}

// Think searches until the job reaches a limit, and publishes as it goes.
func (t *Tree) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	s, err := t.begin(ctx, job)
	if t.last = s; err != nil {
		return gkeabi.Report{}, err
	}
	job.Publish(s.report())
	job.Parallel(func(i int) { t.worker(i).work(ctx, s, i == 0) })
	t.advantage.note(job, s.main.winRate)
	return s.conclude(ctx, t.workers[0], &t.resigner)
}

func (t *Tree) worker(i int) *worker {
	if t.workers[i] == nil {
		w := &worker{evaluator: t.newEvaluator()}
		w.helper, _ = w.evaluator.(engine.Helper)
		t.workers[i] = w
	}
	return t.workers[i]
}

// evaluateTogether lets the job's threads share one batch, if they can.
func (t *Tree) evaluateTogether(ctx context.Context, job *gkeabi.Job, batch []engine.Evaluation) error {
	owner := t.worker(0)
	if owner.helper == nil || job.Threads < 2 {
		return owner.evaluate(ctx, batch)
	}
	var done atomic.Bool
	err := errors.New("the evaluator panicked")
	job.Parallel(func(i int) {
		if i == 0 {
			defer done.Store(true)
			err = owner.evaluate(ctx, batch)
		}
		for i > 0 && !done.Load() {
			t.worker(i).help(owner)
		}
	})
	return err
}

// IfPassed returns what the last search expects if the mover passes: the
// opponent's best move, the score and the ownership.
func (t *Tree) IfPassed() gkeabi.Report {
	if t.last == nil {
		return gkeabi.Report{}
	}
	return t.last.describe(&t.last.passed, t.last.rank(&t.last.passed))
}

func (t *Tree) begin(ctx context.Context, job *gkeabi.Job) (*search, error) {
	s := &search{Params: t.Params, table: &t.table, job: job, options: gkeabi.Defaults(Options()), began: time.Now()}
	maps.Copy(s.options, job.Options)
	if s.Batch < 1 || s.BatchRamp < 1 || s.CPUCTBase <= 0 || s.CPUCTStdevPrior <= 0 {
		return nil, fmt.Errorf("search: Batch, BatchRamp, CPUCTBase and CPUCTStdevPrior must be positive in %+v", s.Params)
	}
	game, err := board.NewGame(job.Position)
	if err != nil {
		return nil, err
	}
	s.board, s.main.game, s.passed.game = job.Board(), game, new(board.Game)
	s.passed.game.CopyFrom(game)
	s.passed.game.Play(board.Pass)
	s.optimism = float32(s.options.Float("policy_optimism"))
	if !s.weakened() {
		s.advantage = t.advantage.next(job, s.AdvantagePerPoint)
	}
	s.setLimits()
	s.setKeys(t.last)
	samePriors := t.last == nil || t.last.optimism == s.optimism
	t.table.prepare(game.Size, memoryLimit(s.options), s.options.Bool("reuse_tree") && samePriors)

	for len(t.workers) < max(job.Threads, 1) {
		t.workers = append(t.workers, nil)
	}
	// Even a job that is stopped at once has these two evaluations for its answer.
	// The first is not turned by its key, through which a restriction would change the policy.
	batch := []engine.Evaluation{
		{Game: game, Symmetry: s.symmetry(hashOf(game.Turns())), Resume: game.Passes() >= 2 || game.Rules.CaptureDead || job.Kind == gkeabi.KindScore},
		{Game: s.passed.game, Symmetry: s.symmetry(s.passed.key), Resume: true},
	}
	for i := range batch {
		batch[i].Optimism, batch[i].Advantage = float32(s.options.Float("root_policy_optimism")), s.advantage
	}
	if err := t.evaluateTogether(context.WithoutCancel(ctx), job, batch); err != nil {
		return nil, err
	}
	s.center, s.nodes = s.centerFor(float64(batch[0].FinalScore)), 1
	for depth, r := range []*root{&s.main, &s.passed} {
		r.moves, r.ownership = make([]move, 0, game.Size.Area()+1), make([]int8, game.Size.Area())
		s.expand(&r.node, &batch[depth], depth)
	}
	s.policy = PolicyMap(s.board, &batch[0])
	if job.Kind == gkeabi.KindMove && t.Prefer != nil {
		s.preferred = t.Prefer(s.policy)
	}
	s.steerEnding()
	s.foldSymmetries(&s.main)
	s.addNoise()
	s.adopt(&s.main, 1)
	s.adopt(&s.passed, 2)
	return s, nil
}

// centerFor leans a little from the expected score towards an even game.
func (s *search) centerFor(score float64) float64 {
	most := 0.75 * math.Sqrt(float64(s.size.Area()))
	return score - min(max(0.2*score, -most), most)
}

func (s *search) setLimits() {
	limits, kind := s.job.Limits, s.job.Kind
	span := limits.Time
	if limits.Clock != nil {
		if budget := limits.Clock.Budget(s.job.Position); span == 0 || budget < span {
			span = budget
		}
	}
	s.maxNodes = limits.Nodes
	switch {
	case span > 0 || limits.Nodes > 0 || limits.UntilStopped && kind != gkeabi.KindScore:
	case kind == gkeabi.KindScore:
		span = defaultScoreTime
	default:
		span = defaultTime
	}
	if span > 0 {
		s.deadline = s.began.Add(span)
	}
	if s.weakened() && (s.maxNodes == 0 || s.MaxNodes < s.maxNodes) {
		s.maxNodes = s.MaxNodes
	}
}

func (s *search) weakened() bool { return s.job.Kind == gkeabi.KindMove && s.MaxNodes > 0 }

// adopt links a root to the nodes that earlier searches left for its moves.
func (s *search) adopt(r *root, depth int) {
	if len(s.nodeOf) == 0 {
		return
	}
	g := &s.scratch
	r.moves = slices.DeleteFunc(r.moves, func(m move) bool {
		g.CopyFrom(r.game)
		g.Play(m.point())
		child := s.nodeOf[s.key(g, r.key, depth)]
		if child == nil || child.visits == 0 {
			return false
		}
		r.edges = append(r.edges, edge{child: child, move: m, visits: child.visits})
		return true
	})
	s.update(&r.node)
}

func (s *search) symmetry(key uint64) board.Symmetry {
	if fixed := s.options.Int("symmetry"); fixed >= 0 {
		return board.Symmetry(fixed)
	}
	return board.Symmetry(mix(key, uint64(s.job.Seed)) % board.Symmetries)
}
