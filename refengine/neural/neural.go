// Package neural is the kit's neural engine: package search over one of KataGo's
// networks, with refengine's explanations.
package neural

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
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
			gkeabi.PathOption("network", "network.bin.gz", "A model file of KataGo's. The default lies beside the library.").WithRestart(),
			gkeabi.IntOption("strength", len(strengths), 1, len(strengths), "How well to play. It does not weaken analysis."),
			gkeabi.ChoiceOption("rank", noRank, append([]string{noRank}, ranks...), "Play like a person of this rank, in place of a strength."),
			gkeabi.PathOption("human_network", "", "A human-style model of KataGo's, to play a rank with.").WithRestart(),
			gkeabi.TextOption("human_profile", "", "Whom that model imitates, such as preaz_5k or proyear_1950. It also gives the reported policy."),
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

type neural struct {
	tree  *search.Tree
	human *network.Evaluator // or nil
}

func newEngine(env gkeabi.Env) (gkeabi.Engine, error) {
	net, err := load(env, "network", false)
	if err != nil {
		return nil, err
	}
	n := neural{tree: search.New(func() engine.Evaluator { return net.NewEvaluator() })}
	if env.Options.Text("human_network") != "" {
		human, err := load(env, "human_network", true)
		if err != nil {
			return nil, err
		}
		n.human = human.NewEvaluator()
	}
	return n, nil
}

func load(env gkeabi.Env, option string, human bool) (*network.Network, error) {
	path := env.Options.Text(option)
	if !filepath.IsAbs(path) {
		path = filepath.Join(env.Dir, path)
	}
	net, err := network.Load(path)
	switch {
	case err != nil:
		return nil, err
	case net.Human && !human:
		return nil, fmt.Errorf("%s is a human-style network: give it as the option human_network", path)
	case human && !net.Human:
		return nil, fmt.Errorf("%s is no human-style network: give it as the option network", path)
	}
	env.Log.Info("loaded the network", "name", net.Name, "version", net.Version, "MiB", net.Bytes>>20, "accelerated", network.Accelerated())
	return net, nil
}

// Think searches, and explains what it found.
func (n neural) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	human, err := n.humanPolicy(ctx, job)
	if err != nil {
		return gkeabi.Report{}, err
	}
	drawn := n.weaken(job, human)
	report, err := n.tree.Think(ctx, job)
	if job.Options.Text("human_profile") != "" {
		report.Policy = human
	}
	switch {
	case err != nil:
	case report.Finished():
		explain.Count(&report, job.Board())
	case drawn != "" && job.Kind == gkeabi.KindMove:
		report.Explanation = drawn
	default:
		explain.TrustedMove(&report, job.Board(), n.tree.IfPassed())
	}
	return report, err
}

// weaken sets how the tree chooses a move to play. If that is by a draw, it says how.
func (n neural) weaken(job *gkeabi.Job, human []float64) (explanation string) {
	tree, rank := n.tree, job.Options.Text("rank")
	tree.Params.MaxNodes, tree.Params.PolicyTemperature, tree.Prefer = 1, 0, nil
	switch {
	case human != nil:
		tree.Prefer = func([]float64) []float64 { return human }
		return "The move is drawn from the human-style network, without a search.\n"
	case rank != noRank:
		tree.Prefer = func(policy []float64) []float64 { return overlook(job.Position, job.Board(), policy, chanceAt(rank)) }
		return "At this rank the move is the best that the engine happened to notice, without a search.\n"
	}
	strength := strengths[job.Options.Int("strength")-1]
	if tree.Params.MaxNodes, tree.Params.PolicyTemperature = strength.nodes, strength.temperature; strength.temperature > 0 {
		return "At this strength the move is drawn from the network's policy, without a search.\n"
	}
	return ""
}

// humanPolicy returns what the human-style network expects, or nil if the job has no use for that.
func (n neural) humanPolicy(ctx context.Context, job *gkeabi.Job) (policy []float64, err error) {
	profile := job.Options.Text("human_profile")
	if rank := job.Options.Text("rank"); rank != noRank && n.human != nil && job.Kind == gkeabi.KindMove {
		profile = cmp.Or(profile, "rank_"+rank)
	}
	if profile == "" {
		return nil, nil
	} else if n.human == nil {
		return nil, errors.New("the option human_profile needs a human_network")
	}
	if n.human.Profile, err = network.ParseProfile(profile); err != nil {
		return nil, err
	}
	game, err := board.NewGame(job.Position)
	if err != nil {
		return nil, err
	}
	batch := []engine.Evaluation{{Game: game}}
	// Even a job that is stopped at once needs it for its answer.
	if err := n.human.Evaluate(context.WithoutCancel(ctx), batch); err != nil {
		return nil, err
	}
	return search.PolicyMap(job.Board(), &batch[0]), nil
}
