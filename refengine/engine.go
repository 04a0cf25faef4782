package refengine

import (
	"context"

	"github.com/gkekit/gkekit/engine/judge"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/search"
)

// Descriptor presents the engine to hosts.
func Descriptor() gkeabi.Descriptor {
	return gkeabi.Descriptor{
		Name: "refengine", Version: "1.0", Author: "The gkekit authors",
		MaxThreads: 64,
		Features: []gkeabi.Feature{
			gkeabi.FeatureBestMoves, gkeabi.FeatureVariations, gkeabi.FeatureScore, gkeabi.FeatureRange,
			gkeabi.FeatureWinRate, gkeabi.FeatureOwnership, gkeabi.FeatureDeadStones,
			gkeabi.FeatureLabels, gkeabi.FeatureExplanation,
			gkeabi.FeatureStop, gkeabi.FeatureProgress, gkeabi.FeatureNodes, gkeabi.FeatureSeed,
			gkeabi.FeatureSuperko, gkeabi.FeatureRectangular,
			gkeabi.FeaturePrior, gkeabi.FeatureLCB, gkeabi.FeatureScoreStdev,
			gkeabi.FeaturePolicy, gkeabi.FeatureRootVisits, gkeabi.FeatureMoveOwnership,
			gkeabi.FeatureHandicapBonus, gkeabi.FeatureCaptureDead, gkeabi.FeatureRestriction,
		},
		Options: options,
		New:     newEngine,
	}
}

var options = []gkeabi.Option{
	gkeabi.IntOption("memory", 128, 1, 16384, "The most memory for the search tree, in MiB. A 32-bit library takes 512 at most."),
	gkeabi.FloatOption("resign", 0.05, 0, 0.5, "Resign after three turns with a win rate below this. 0 never resigns."),
	gkeabi.BoolOption("reuse_tree", true, "Keep what is still of use from the last search."),
	gkeabi.FloatOption("cpuct", 0.9, 0, 100, "How much the priors weigh against the results, in a search of 3,000 playouts or more."),
	gkeabi.FloatOption("rave_equivalence", 425, 1, 1e6, "About how many of a move's own playouts count as much as all its RAVE results."),
	gkeabi.FloatOption("rave_prior", 140, 1, 1e6, "The imaginary RAVE results that a move starts with."),
	gkeabi.IntOption("expand_after", 3, 1, 1000, "The playouts that a move gets before it has a node."),
	gkeabi.FloatOption("score_utility", 0.085, 0, 0.9, "The part of a result that depends on the margin."),
	gkeabi.FloatOption("prior_temperature", 0.35, 0.05, 10, "Below 1 the priors are sharper than the network's, and above 1 flatter."),
	gkeabi.IntOption("best_moves", usualBestMoves, usualBestMoves, goban.MaxSize*goban.MaxSize+1, "The most moves that a final report lists."),
}

type engine struct {
	tree     search.Tree
	last     goban.Position // what the tree holds
	resigner judge.Resigner
}

func newEngine(gkeabi.Env) (gkeabi.Engine, error) {
	return new(engine), search.Prepare()
}

// Think searches until a limit is reached, and reports what it found.
func (e *engine) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	game := newGame(job)
	e.tree.Start(game.root(), e.pathTo(game), max(job.Threads, 1), game.memory())
	e.last = job.Position.With()

	limits := newTimeManager(job, e.tree.Gap, func() { job.Publish(game.progress(&e.tree)) })
	e.tree.Grow(ctx, job.Parallel, limits.more)
	decision := game.decide(&e.tree)
	if decision.final && e.tree.StudyPass(trustedPlayouts, func() bool { return ctx.Err() == nil && limits.inTime() }) {
		decision = game.decide(&e.tree)
	}
	return game.conclude(&e.tree, decision, &e.resigner), nil
}

// pathTo returns the moves that lead from the last search to this one, or nil
// if the tree must start afresh.
func (e *engine) pathTo(g *game) []goban.Move {
	change := g.Position.Since(e.last)
	// The same question again gets the same answer again. An old tree has no ownership for its moves.
	if g.MoveOwnership || change.Restart || change.Undo > 0 || len(change.Play) == 0 || !g.options.Bool("reuse_tree") {
		return nil
	}
	return change.Play
}
