// Package neural is the kit's neural engine: package search over one of KataGo's
// networks, with refengine's explanations.
package neural

import (
	"context"
	"path/filepath"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/network"
	"github.com/gkekit/gkekit/engine/search"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/refengine/internal/explain"
)

// Descriptor presents the engine to hosts.
func Descriptor() gkeabi.Descriptor {
	return gkeabi.Descriptor{
		Name: "neural", Version: "1.0", Author: "The gkekit authors",
		MaxThreads: 64,
		Features:   append(search.Features(), gkeabi.FeatureLabels, gkeabi.FeatureExplanation),
		Options: append(search.Options(),
			gkeabi.PathOption("network", "network.bin.gz", "A model file of KataGo's. A relative path starts at the library's folder.").WithRestart(),
			gkeabi.IntOption("strength", len(strengths), 1, len(strengths), "How well to play. It does not weaken analysis."),
		),
		New: newEngine,
	}
}

// The lower strengths draw a move from the policy, ever less at random. The
// higher ones search ever further.
var strengths = [...]struct {
	nodes       int64
	temperature float64
}{{1, 2.4}, {1, 1.9}, {1, 1.5}, {1, 1.2}, {1, 0.9}, {1, 0.5}, {8, 0}, {64, 0}, {0, 0}}

type neural struct{ tree *search.Tree }

func newEngine(env gkeabi.Env) (gkeabi.Engine, error) {
	path := env.Options.Text("network")
	if !filepath.IsAbs(path) {
		path = filepath.Join(env.Dir, path)
	}
	net, err := network.Load(path)
	if err != nil {
		return nil, err
	}
	env.Log.Info("loaded the network", "name", net.Name, "version", net.Version, "MiB", net.Bytes>>20, "accelerated", network.Accelerated())
	return neural{search.New(func() engine.Evaluator { return net.NewEvaluator() })}, nil
}

// Think searches, and explains what it found.
func (n neural) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	strength := strengths[job.Options.Int("strength")-1]
	n.tree.Params.MaxNodes, n.tree.Params.PolicyTemperature = strength.nodes, strength.temperature
	report, err := n.tree.Think(ctx, job)
	switch {
	case err != nil:
	case report.Finished():
		explain.Count(&report, job.Board())
	case strength.temperature > 0 && job.Kind == gkeabi.KindMove:
		report.Explanation = "At this strength the move is drawn from the network's policy, without a search.\n"
	default:
		explain.TrustedMove(&report, job.Board(), n.tree.IfPassed())
	}
	return report, err
}
