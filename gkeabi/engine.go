// Package gkeabi is all that an engine author sees of gke. An engine is one
// method, Think, and a Descriptor that says what it can do:
//
//	func init() { shim.Register(gkeabi.Descriptor{Name: "Mine", New: newEngine}) }
//	func main() {}
//
// Built with -buildmode=c-shared, that main package is a gke library.
package gkeabi

import (
	"context"
	"log/slog"
)

// An Engine thinks about positions, one job at a time. If it is also an
// io.Closer, Close is called once, after its last job.
type Engine interface {
	// Think does one job. When ctx ends, because the host said stop or the
	// time is up, it should return its best answer so far; if it returns the
	// context's error instead, the last published report stands. Any other
	// error, a panic or runtime.Goexit fails the job and spares the host. After
	// those two the engine is closed, and the next job gets a new one. An error
	// may wrap a Failure, to tell the host what kind it is.
	Think(ctx context.Context, job *Job) (Report, error)
}

// A Descriptor presents an engine to hosts. Only Name and New are required.
type Descriptor struct {
	Name, Version, Author string

	// MinSize and MaxSize bound a side of the board. Zero means 2 and 25.
	MinSize, MaxSize int
	// MaxThreads is the most threads that a job can use. Zero means one.
	MaxThreads int

	Features []Feature
	Options  []Option
	// Commands names GTP commands of the engine's own, which its program adds to
	// the usual ones. Each comes to Think as a job with a Command.
	Commands []string

	// New makes the engine of one instance. It runs on a lent thread as part
	// of the first job, so heavy work belongs here and not in package init.
	New func(env Env) (Engine, error)

	// Admit, if set, holds each job in the waiting state until it returns.
	// The kit calls release once all of the job's code has returned. Serialize
	// sets it; few engines need to.
	Admit func(ctx context.Context) (release func(), err error)
}

// Env is what an engine is given when it is made.
type Env struct {
	// Context is that of the job which New is a part of, so a slow start can heed a
	// stop. It is of no use once New has returned, and nil in an Env made by hand.
	Context context.Context
	// Dir is the folder of the library itself, the place for weights.
	// os.Executable would name the host.
	Dir string
	// Options are the values at this moment. Each job brings current ones.
	Options Options
	// Log writes to the file named by the standard option log_file.
	Log *slog.Logger
	// Describe replaces what this instance tells hosts, for an engine that
	// learns its name, sizes, threads or features only as it starts. Options,
	// New and Admit stay as they were registered.
	Describe func(Descriptor)
}

// A Feature is a promise to hosts, which gke verify checks. The header gke.h
// defines each one exactly.
type Feature string

// Parts of a report that an engine fills in.
const (
	FeatureBestMoves   Feature = "best_moves"
	FeatureVariations  Feature = "variations"
	FeatureScore       Feature = "score"
	FeatureRange       Feature = "range"
	FeatureWinRate     Feature = "win_rate"
	FeatureOwnership   Feature = "ownership"
	FeatureDeadStones  Feature = "dead_stones"
	FeatureLabels      Feature = "labels"
	FeatureExplanation Feature = "explanation"
	FeaturePrior       Feature = "prior"
	FeatureLCB         Feature = "lcb"
	FeatureScoreStdev  Feature = "score_stdev"
	FeaturePolicy      Feature = "policy"
	FeatureRootVisits  Feature = "root_visits"
)

// Ways in which an engine behaves.
const (
	// FeatureStop promises that Think returns promptly when its context ends.
	FeatureStop Feature = "stop"
	// FeatureProgress promises that a long job publishes reports as it goes.
	FeatureProgress Feature = "progress"
	// FeatureNodes promises that the engine counts nodes and obeys Limits.Nodes.
	FeatureNodes Feature = "nodes"
	// FeatureClock says that the engine plans its own use of Limits.Clock.
	// For any other engine, the kit ends the context after Clock.Budget.
	FeatureClock Feature = "clock"
	// FeatureSeed promises that new instances give the same report for the
	// same request, on one thread and with no limit but nodes.
	FeatureSeed Feature = "seed"
	// FeatureSuperko promises moves that obey the superko rules.
	FeatureSuperko Feature = "superko"
	// FeatureRectangular accepts boards whose sides differ.
	FeatureRectangular Feature = "rectangular"
	// FeatureHandicapBonus promises scores by Rules.HandicapBonus. Any other
	// engine always sees goban.BonusN, and hosts put the difference in komi.
	FeatureHandicapBonus Feature = "handicap_bonus"
	// FeatureCaptureDead promises play and scores by Rules.CaptureDead.
	FeatureCaptureDead Feature = "capture_dead"
	// FeatureRestriction promises moves that obey Request.Restriction.
	FeatureRestriction Feature = "restriction"
	// FeatureMoveOwnership promises that each best move with visits has its
	// Ownership when Request.MoveOwnership asks for it.
	FeatureMoveOwnership Feature = "move_ownership"
	// FeatureFailureCode says that a failed job has a Failure. The kit claims
	// it for every engine.
	FeatureFailureCode Feature = "failure_code"
	// FeatureJudge says that the library can apply the rules for its host, as Judge
	// does. The kit claims it for every engine.
	FeatureJudge Feature = "judge"
)

// Features returns every feature of this revision of gke.
func Features() []Feature {
	return []Feature{
		FeatureBestMoves, FeatureVariations, FeatureScore, FeatureRange, FeatureWinRate,
		FeatureOwnership, FeatureDeadStones, FeatureLabels, FeatureExplanation,
		FeaturePrior, FeatureLCB, FeatureScoreStdev, FeaturePolicy, FeatureRootVisits,
		FeatureStop, FeatureProgress, FeatureNodes, FeatureClock, FeatureSeed,
		FeatureSuperko, FeatureRectangular,
		FeatureHandicapBonus, FeatureCaptureDead, FeatureRestriction, FeatureMoveOwnership, FeatureFailureCode, FeatureJudge,
	}
}
