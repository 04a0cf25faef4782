// Package rawnn holds the network's answers against those of KataGo's command
// kata-raw-nn, whether live or recorded.
package rawnn

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/network"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/kittest/randomnet"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// A Case is a question, and KataGo's reply as it was printed.
type Case struct {
	Position            goban.Position
	Symmetry            board.Symmetry
	Optimism, Advantage float32
	Profile             string `json:",omitempty"` // for a human-style model
	Reply               string
}

// SamplePath is the file of recorded cases: gzipped JSON, by the name of the model.
func SamplePath() string {
	return filepath.Join(kittest.Root(), "tests", "network", "testdata", "katago.json.gz")
}

// Model returns the file for "b6", "b10", "human", or "v" and the version of a random model.
func Model(t *testing.T, name string) string {
	t.Helper()
	if trained, ok := map[string]networks.Network{"b6": networks.B6, "b10": networks.B10}[name]; ok {
		return kittest.Network(t, trained)
	}
	if name == "human" {
		path := filepath.Join(t.TempDir(), "human.bin.gz")
		require.NoError(t, os.WriteFile(path, randomnet.Human(), 0o666))
		return path
	}
	version, err := strconv.Atoi(name[1:])
	require.NoError(t, err)
	text := version%3 == 0
	path := filepath.Join(t.TempDir(), name+map[bool]string{false: ".bin.gz", true: ".txt.gz"}[text])
	require.NoError(t, os.WriteFile(path, randomnet.Model(version, text), 0o666))
	return path
}

// The products of 16 bits lose more in a trained network than in a shallow random one.
var (
	trainedTolerances = map[string]float64{"policy": 0.01, "win rate": 0.01, "score": 0.1, "ownership": 0.02}
	randomTolerances  = map[string]float64{"policy": 0.001, "win rate": 0.001, "score": 0.02, "ownership": 0.002}
)

// Check evaluates the cases, and logs the largest differences.
func Check(t *testing.T, model string, cases []Case) {
	t.Helper()
	require.NotEmpty(t, cases)
	net, err := network.Load(model)
	require.NoError(t, err)
	e, worst := net.NewEvaluator(), map[string]float64{}
	tolerances := trainedTolerances
	if strings.HasPrefix(net.Name, "random") {
		tolerances = randomTolerances
	}
	for i, c := range cases {
		game, err := board.NewGame(c.Position)
		require.NoError(t, err)
		if e.Advantage = c.Advantage; c.Profile != "" {
			e.Profile, err = network.ParseProfile(c.Profile)
			require.NoError(t, err)
		}
		batch := []engine.Evaluation{{Game: game, Symmetry: c.Symmetry, Optimism: c.Optimism}}
		require.NoError(t, e.Evaluate(t.Context(), batch))
		for kind, difference := range differences(t, &batch[0], parse(c.Reply)) {
			worst[kind] = max(worst[kind], difference)
			assert.LessOrEqual(t, difference, tolerances[kind], "%s of case %d: %v, %+v, %d steps",
				kind, i, game.Size, game.Rules, len(c.Position.Moves))
		}
	}
	t.Logf("%s, %d positions, largest differences: %v", net.Name, len(cases), worst)
}

// parse returns the numbers after each word. An illegal move's policy is NaN.
func parse(reply string) map[string][]float64 {
	values, key := map[string][]float64{}, ""
	for word := range strings.FieldsSeq(reply) {
		if x, err := strconv.ParseFloat(word, 64); err == nil {
			values[key] = append(values[key], x)
		} else {
			key = word
		}
	}
	return values
}

func differences(t *testing.T, got *engine.Evaluation, want map[string][]float64) map[string]float64 {
	t.Helper()
	found := map[string]float64{}
	note := func(kind string, got float32, want float64) {
		found[kind] = max(found[kind], math.Abs(float64(got)-want))
	}
	if want["whiteScore"] != nil { // a human-style model's reply has other names, and no lead
		want["whiteScoreSelfplay"], want["whiteScoreSelfplaySq"] = want["whiteScore"], want["whiteScoreSq"]
	} else {
		note("score", got.Score, -want["whiteLead"][0])
	}
	size, mean := got.Game.Size, want["whiteScoreSelfplay"][0]
	note("win rate", got.WinRate, want["whiteLoss"][0]+want["noResult"][0]/2)
	note("score", got.FinalScore, -mean)
	// The reply has the mean square, and the mean too roughly to take it out again.
	note("score", float32(math.Hypot(float64(got.FinalScore), float64(got.ScoreDeviation))), math.Sqrt(want["whiteScoreSelfplaySq"][0]))
	note("win rate", got.WinRateError, max(want["shorttermWinlossError"][0], 0)/2)
	note("score", got.ScoreError, max(want["shorttermScoreError"][0], 0))
	note("policy", got.Policy[board.Pass], want["policyPass"][0])
	for p := range size.Points() {
		q, prior := board.From(p), want["policy"][size.Index(p)]
		note("ownership", got.Ownership[q], -want["whiteOwnership"][size.Index(p)])
		if assert.Equal(t, !math.IsNaN(prior), got.Game.Legal(q), "is %v legal", p) && got.Game.Legal(q) {
			note("policy", got.Policy[q], prior)
		}
	}
	return found
}
