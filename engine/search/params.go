package search

import (
	"math/bits"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// Params are the constants of the search, under KataGo's names where it has
// them. Utility runs from -1 for a loss to 1 for a win, plus a term for the score.
type Params struct {
	// CPUCT weighs exploration. It grows by CPUCTLog·ln(1 + visits/CPUCTBase).
	CPUCT, CPUCTLog, CPUCTBase float64
	// Exploration also grows, by the share CPUCTStdevScale, with the standard
	// deviation of a node's utility over CPUCTStdevPrior.
	CPUCTStdevScale, CPUCTStdevPrior float64
	// First-play urgency: an unvisited move is taken to be worse than its parent by
	// this, times the square root of the priors that have been visited.
	FPUReduction, RootFPUReduction float64

	// The utility of the score: around zero, and around the expected score. The
	// latter keeps a game that is won or lost worth playing well.
	StaticScoreUtility, DynamicScoreUtility float64
	// RootEndingBonus is the points that the root gives to a move that finishes the
	// game, over a pass or a play in settled territory.
	RootEndingBonus float64

	// A node's value leans to its better moves by ValueWeightExponent. Visits that a
	// move got beyond its prior count less as it falls NoisePruneScale behind.
	ValueWeightExponent, NoisePruneScale float64
	// An evaluation is corrected by this share of the error that was found after the
	// same local moves. A subtree's error counts as its weight to the exponent.
	SubtreeValueBiasFactor, SubtreeValueBiasWeightExponent float64
	// An evaluation that knows its error weighs UncertaintyCoeff over that error,
	// and at most UncertaintyMaxWeight.
	UncertaintyCoeff, UncertaintyMaxWeight float64
	// The move to play has the best lower confidence bound, of LCBStdevs standard
	// errors, among those with MinVisitPropForLCB of the most visits.
	LCBStdevs, MinVisitPropForLCB float64
	// The logarithm of a move's prior is added to that bound, times LCBPriorWeight. It
	// counts more on a large board and in a lopsided game, where noise hides the
	// differences between good moves. It fades beyond 100 visits.
	LCBPriorWeight float64

	// A thread evaluates up to Batch positions at once, with up to BatchPoints points
	// in all. A search begins with one, and adds one for each BatchRamp visits.
	// With an engine.Helper that is for all threads together, and the rest help. One
	// thread that only nodes limit takes 16 times as long to add one.
	Batch, BatchPoints, BatchRamp int
	// VirtualLoss is the weight of the loss that a running visit counts as.
	VirtualLoss float64

	// AdvantagePerPoint is the doublings of playouts that the side that gives a handicap
	// assumes for each point of it. See engine.Evaluation.
	AdvantagePerPoint float64

	// MaxNodes, if set, limits the search for a move to play. PolicyTemperature, if
	// set, draws that move from the priors. Both make a weaker opponent.
	MaxNodes          int64
	PolicyTemperature float64
}

// DefaultParams returns the constants for KataGo's networks.
func DefaultParams() Params {
	return Params{
		CPUCT: 1, CPUCTLog: 0.45, CPUCTBase: 500, CPUCTStdevScale: 0.85, CPUCTStdevPrior: 0.4,
		FPUReduction: 0.2, RootFPUReduction: 0.1,
		StaticScoreUtility: 0.1, DynamicScoreUtility: 0.3, RootEndingBonus: 0.5,
		ValueWeightExponent: 0.25, NoisePruneScale: 0.15,
		SubtreeValueBiasFactor: 0.45, SubtreeValueBiasWeightExponent: 0.85, AdvantagePerPoint: 0.045,
		UncertaintyCoeff: 0.25, UncertaintyMaxWeight: 8,
		LCBStdevs: 3, MinVisitPropForLCB: 0.15, LCBPriorWeight: 0.03,
		Batch: 8, BatchPoints: 1500, BatchRamp: 8, VirtualLoss: 0.25,
	}
}

// Features returns what an engine may promise if a Tree does its thinking.
func Features() []gkeabi.Feature {
	return []gkeabi.Feature{
		gkeabi.FeatureBestMoves, gkeabi.FeatureVariations, gkeabi.FeatureScore, gkeabi.FeatureRange,
		gkeabi.FeatureWinRate, gkeabi.FeatureOwnership, gkeabi.FeatureDeadStones,
		gkeabi.FeaturePrior, gkeabi.FeatureLCB, gkeabi.FeatureScoreStdev,
		gkeabi.FeaturePolicy, gkeabi.FeatureRootVisits, gkeabi.FeatureMoveOwnership,
		gkeabi.FeatureStop, gkeabi.FeatureProgress, gkeabi.FeatureNodes, gkeabi.FeatureSeed,
		gkeabi.FeatureSuperko, gkeabi.FeatureRectangular,
		gkeabi.FeatureHandicapBonus, gkeabi.FeatureCaptureDead, gkeabi.FeatureRestriction,
	}
}

// Options returns the options that a Tree reads from its jobs. One that an
// engine does not declare keeps its default.
func Options() []gkeabi.Option {
	return []gkeabi.Option{
		gkeabi.IntOption("memory", 128, 1, 16384, "The most memory for the search tree, in MiB. A 32-bit library takes 512 at most."),
		gkeabi.FloatOption("resign", 0.02, 0, 0.5, "Resign after three turns with a win rate below this. 0 never resigns."),
		gkeabi.BoolOption("reuse_tree", true, "Keep what earlier searches found."),
		gkeabi.IntOption("symmetry", -1, -1, 7, "How the board is turned for the evaluator. -1 draws that from the seed, for each position."),
		gkeabi.FloatOption("root_policy_optimism", 0.2, 0, 1, "How much of a network's optimistic policy the root takes."),
		gkeabi.FloatOption("policy_optimism", 0.2, 0, 1, "The same below the root. KataGo takes 1, which needs a network that was trained for it."),
		gkeabi.FloatOption("root_noise", 0, 0, 1, "The share of Dirichlet noise in the root's priors, for self-play. KataGo takes 0.25."),
		gkeabi.IntOption("best_moves", 20, 20, goban.MaxSize*goban.MaxSize+1, "The most moves that a report lists."),
	}
}

func memoryLimit(options gkeabi.Options) int64 {
	mib := options.Int("memory")
	if bits.UintSize == 32 {
		mib = min(mib, 512)
	}
	return int64(mib) << 20
}
