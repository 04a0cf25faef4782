package checks

import (
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

// A promise is a feature that stands for a part of the report.
type promise struct {
	feature gkeabi.Feature
	part    string
	kept    func(*report) bool
}

var promises = []promise{
	{gkeabi.FeatureBestMoves, "best moves", func(r *report) bool { return r.Has&wire.HasBestMoves != 0 && r.MoveCount > 0 }},
	{gkeabi.FeatureVariations, "a variation of the best move", func(r *report) bool { return len(r.moves) > 0 && len(r.moves[0].variation) > 0 }},
	{gkeabi.FeatureScore, "a score", func(r *report) bool { return r.Has&wire.HasScore != 0 }},
	{gkeabi.FeatureRange, "a range", func(r *report) bool { return r.Has&wire.HasRange != 0 }},
	{gkeabi.FeatureWinRate, "a win rate", func(r *report) bool { return r.Has&wire.HasWinRate != 0 }},
	{gkeabi.FeatureOwnership, "an ownership map", func(r *report) bool { return r.Has&wire.HasOwnership != 0 }},
	{gkeabi.FeatureDeadStones, "a status map", func(r *report) bool { return r.Has&wire.HasStatus != 0 }},
	{gkeabi.FeatureLabels, "labels", func(r *report) bool { return r.LabelCount > 0 }},
	{gkeabi.FeatureExplanation, "an explanation", func(r *report) bool { return r.text != "" }},
	{gkeabi.FeaturePrior, "a prior of the best move", func(r *report) bool { return len(r.moves) > 0 && r.moves[0].Has&wire.HasPrior != 0 }},
	{gkeabi.FeatureLCB, "a confidence bound of the best move", func(r *report) bool { return len(r.moves) > 0 && r.moves[0].Has&wire.HasLCB != 0 }},
	{gkeabi.FeatureScoreStdev, "the score's standard deviation", func(r *report) bool { return r.Has&wire.HasScoreStdev != 0 }},
	{gkeabi.FeaturePolicy, "a policy map", func(r *report) bool { return r.Has&wire.HasPolicy != 0 }},
	{gkeabi.FeatureRootVisits, "the root's visits", func(r *report) bool { return r.RootVisits != wire.Count{} }},
}

// promised fails the check unless the report has what the feature promises.
func (t *T) promised(r *report, feature gkeabi.Feature) {
	p := promises[slices.IndexFunc(promises, func(p promise) bool { return p.feature == feature })]
	if !p.kept(r) {
		t.end(Fail, "Report "+p.part+", or do not claim the feature "+string(feature)+".",
			"a job that is done: expected %s, got none (has = %#x)", p.part, r.Has)
	}
}

func featureChecks() (checks []Check) {
	for _, p := range promises {
		job, analyze := "an analyze job", p.feature != gkeabi.FeatureDeadStones
		if !analyze {
			job = "a score job"
		}
		checks = append(checks, Check{
			Name:        "feature/" + strings.ReplaceAll(string(p.feature), "_", "-"),
			Description: job + " reports " + p.part + ", as claimed",
			Advice:      "Report " + p.part + ", or do not claim the feature.",
			Needs:       needs(p.feature),
			Run: func(t *T) {
				// On a busy machine a short job may end before the engine has anything to say.
				check := func(r *report, kind gkeabi.Kind) {
					if !p.kept(r) {
						r = t.ready().ask(kind, r.position, 8*thorough)
					}
					t.promised(r, p.feature)
				}
				if analyze {
					check(t.sampled()[0], gkeabi.KindAnalyze)
				}
				if !analyze || p.feature == gkeabi.FeatureScore {
					check(t.ready().ask(gkeabi.KindScore, t.easy(goban.Black), quick), gkeabi.KindScore)
				}
			},
		})
	}
	return append(checks, behaviourChecks...)
}

// SeedCheck names the check that leaves a Transcript.
const SeedCheck = "feature/seed"

var behaviourChecks = []Check{{
	Name:        "feature/progress",
	Description: "a long analyze job reports as it goes, as claimed",
	Advice:      "Publish a report several times a second, or do not claim the feature progress.",
	Needs:       needs(gkeabi.FeatureProgress),
	Run: func(t *T) {
		q := t.long()
		if q.Flags == 0 {
			q.Nodes.Lo, q.TimeMs = 0, 2000
		}
		j := t.ready().start(q)
		first := j.poll().Serial
		j.lend(1)
		j.await(wire.StateRunning)
		start, status := time.Now(), j.poll()
		for ; status.Serial == first && !ended(status.State); status = j.poll() {
			if t.pause(); time.Since(start) > t.Limit/3 {
				t.Failf("expected a report during a long job, got none in %v", t.Limit/3)
			}
		}
		waited := time.Since(start)
		if j.halt(); ended(status.State) && waited > 1500*time.Millisecond {
			t.Warnf("expected a report during a job of %v, got only the last", waited.Round(100*time.Millisecond))
		}
	},
}, {
	Name:        "feature/nodes",
	Description: "nodes are counted for each job and their limit is obeyed, as claimed",
	Advice:      "Count nodes from 0 in each job and stop at the limit, or do not claim the feature nodes.",
	Needs:       needs(gkeabi.FeatureNodes),
	Run: func(t *T) {
		in := t.ready()
		for range 3 {
			j := in.answer(gkeabi.KindAnalyze, t.opening(), 2)
			nodes, limit := j.latch().Nodes, float64(j.query.Nodes.Lo)
			t.within("nodes in a job limited to 400", float64(nodes.Hi)*(1<<32)+float64(nodes.Lo), 1, 2*limit)
		}
	},
}, {
	Name:        SeedCheck,
	Description: "new instances give the same reports for the same seed, as claimed",
	Advice:      "Draw all randomness from request.seed and put no times in reports, or do not claim the feature seed.",
	Needs:       needs(gkeabi.FeatureSeed),
	Run: func(t *T) {
		queries := []query{
			t.query(gkeabi.KindAnalyze, t.opening()),
			t.query(gkeabi.KindMove, randomGame(t.emptyBoard(), t.side(), t.rand)),
			t.query(gkeabi.KindScore, t.easy(goban.Black)),
		}
		transcribe := func() *Transcript {
			transcript := &Transcript{Engine: goText(t.engine().Name[:]) + " " + goText(t.engine().Version[:])}
			for _, q := range queries {
				q.Nodes.Lo = 500
				j := t.open().start(q)
				j.lend(1)
				j.finish()
				transcript.Lines = append(transcript.Lines, j.report().lines()...)
				j.close()
			}
			return transcript
		}
		first := transcribe()
		if text, differ := transcribe().Difference(first); differ {
			t.Failf("the same request on a new instance: %s", text)
		}
		t.verdict.Transcript = first
	},
}, {
	Name:        "feature/superko",
	Description: "no earlier board is brought back under superko, as claimed",
	Advice:      "Keep a hash of each earlier board, or do not claim the feature superko.",
	Needs:       needs(gkeabi.FeatureSuperko),
	Run: func(t *T) {
		for _, ko := range []goban.KoRule{goban.PositionalSuperko, goban.SituationalSuperko} {
			// The passes lift the simple ko.
			p := t.lopsided().koTaken(goban.Rules{Scoring: goban.AreaScoring, Ko: ko})
			t.avoids("where taking a ko repeats the board", p.With(goban.White.Pass(), goban.Black.Pass()))
		}
	},
}, {
	Name:        "feature/rectangular",
	Description: "boards whose sides differ work, as claimed",
	Advice:      "Keep width and height apart, with a point's entry at y * width + x, or do not claim the feature rectangular.",
	Needs:       needs(gkeabi.FeatureRectangular),
	Run: func(t *T) {
		in := t.ready()
		long := min(t.side()+1, int(t.engine().MaxBoard))
		short := max(long-3, int(t.engine().MinBoard))
		for _, size := range []goban.Size{{Width: short, Height: long}, {Width: long, Height: short}} {
			p := randomGame(goban.Position{Size: size, Komi: 0.5}, size.Area()/2, t.rand)
			t.legalMove("on "+size.String(), in.ask(gkeabi.KindMove, p, quick))
			t.statusOnStones(in.ask(gkeabi.KindAnalyze, p, quick))
		}
	},
}}
