//go:build peers

package katago_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/arena/arenatest"
	"github.com/gkekit/gkekit/internal/arena/rows"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/refengine/neural"
	"github.com/gkekit/gkekit/tests/internal/rawnn"
)

type arrays = map[string]arenatest.Array

// TestSameRows has KataGo play a game, and our engine teach it with the same network.
// KataGo's games take no seed, so its moves have no temperature. The komi gives Black a lead that makes signs plain.
func TestSameRows(t *testing.T) {
	for name, c := range map[string]struct {
		rules  goban.Rules
		config string
	}{
		"area":      {goban.TrompTaylor, "bSizesXY=8-6,koRules=POSITIONAL,scoringRules=AREA,taxRules=NONE,multiStoneSuicideLegals=true"},
		"territory": {goban.Japanese, "bSizesXY=7-7,koRules=SIMPLE,scoringRules=TERRITORY,taxRules=SEKI,multiStoneSuicideLegals=false"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, model := t.TempDir(), rawnn.Model(t, "b6")
			record, theirs := selfPlay(t, dir, model, c.config)
			runner := rows.Runner{
				Dir: filepath.Join(dir, "ours"), Size: 9, Rules: &c.rules,
				Teacher:  arenatest.With(host.Linked(neural.Descriptor()), "network", model),
				Progress: func(*rows.Result, rows.Summary) {}, Warn: func(string) {}, Fail: func(err error) { t.Error(err) },
			}
			runner.Request.Limits.Nodes = 8
			_, err := runner.Run(t.Context(), []rows.Record{{Name: record, Read: func() (*sgf.File, error) { return sgf.ReadFile(record) }}})
			require.NoError(t, err)
			ours := arenatest.ReadNPZ(t, onlyFile(t, dir, "ours/data/*.npz"))

			require.Len(t, ours, len(theirs))
			for name, want := range theirs {
				require.Equal(t, []any{want.Type, want.Shape}, []any{ours[name].Type, ours[name].Shape}, name)
			}
			// Under territory scoring KataGo goes on into cleanup phases, which none of our rules has.
			const cleanupInput = 12
			n := slices.IndexFunc(theirs["globalInputNC"].Rows, func(row []float64) bool { return row[cleanupInput] != 0 })
			if n < 0 {
				n = len(theirs["globalInputNC"].Rows)
				// It may stop without passes once all is settled, and we teach that position too.
				require.Contains(t, []int{n, n + 1}, len(ours["globalInputNC"].Rows))
			}
			require.Greater(t, n, 8)
			compareFacts(t, theirs, ours, n, c.rules)
			compareOpinions(t, theirs, ours, n)
			checkOutcome(t, theirs, n)
			checkOutcome(t, ours, n)
		})
	}
}

func selfPlay(t *testing.T, dir, model, config string) (record string, written arrays) {
	models := filepath.Join(dir, "models")
	data, err := os.ReadFile(model)
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(models, 0o777))
	arenatest.Write(t, models, "b6.bin.gz", string(data))
	output, err := exec.CommandContext(t.Context(), kittest.KataGo(t), "selfplay", "-config", "testdata/selfplay.cfg", "-override-config", config,
		"-models-dir", models, "-output-dir", filepath.Join(dir, "theirs"), "-max-games-total", "1").CombinedOutput()
	require.NoError(t, err, "%s", output)
	return onlyFile(t, dir, "theirs/*/sgfs/*"), arenatest.ReadNPZ(t, onlyFile(t, dir, "theirs/*/tdata/*.npz"))
}

func onlyFile(t *testing.T, dir, pattern string) string {
	paths, _ := filepath.Glob(filepath.Join(dir, pattern))
	require.Len(t, paths, 1, pattern)
	return paths[0]
}

// compareFacts holds what follows from the game alone.
func compareFacts(t *testing.T, theirs, ours arrays, n int, rules goban.Rules) {
	for i := range n {
		require.Equal(t, theirs["binaryInputNCHWPacked"].Rows[i], ours["binaryInputNCHWPacked"].Rows[i], "turn %d", i)
		require.InDeltaSlice(t, theirs["globalInputNC"].Rows[i], ours["globalInputNC"].Rows[i], 1e-6, "turn %d", i)
		// Weights, the komi, the scoring, the turn and the version.
		for _, channel := range []int{24, 25, 26, 27, 33, 34, 35, 47, 48, 51, 63} {
			require.Equal(t, theirs["globalTargetsNC"].Rows[i][channel], ours["globalTargetsNC"].Rows[i][channel], "turn %d, channel %d", i, channel)
		}
		if rules.Scoring == goban.AreaScoring {
			require.Equal(t, theirs["valueTargetsNCHW"].Rows[i][2*81:4*81], ours["valueTargetsNCHW"].Rows[i][2*81:4*81], "the later boards of turn %d", i)
		}
	}
}

// compareOpinions holds that each target points the same way. With a wrong sign the
// cosine would be negative, and with a wrong place near 0.
func compareOpinions(t *testing.T, theirs, ours arrays, n int) {
	span := func(from, length int) func([]float64) []float64 {
		return func(row []float64) []float64 { return row[from : from+length] }
	}
	value := func(row []float64) []float64 { return []float64{row[16] - row[17]} }
	shares := func(from int) func([]float64) []float64 {
		return func(row []float64) (parts []float64) {
			for _, x := range row[from : from+82] {
				parts = append(parts, x/slices.Max(row[from:from+82]))
			}
			return parts
		}
	}
	for _, target := range []struct {
		name, array string
		take        func([]float64) []float64
	}{
		{"value", "globalTargetsNC", value}, {"score", "globalTargetsNC", span(19, 1)},
		{"policy", "policyTargetsNCMove", shares(0)}, {"reply", "policyTargetsNCMove", shares(82)},
		{"ownership", "valueTargetsNCHW", span(0, 81)}, {"scoring", "valueTargetsNCHW", span(4*81, 81)},
		{"moves' values", "qValueTargetsNCMove", span(0, 82)}, {"moves' scores", "qValueTargetsNCMove", span(82, 82)},
	} {
		var product, theirSquares, ourSquares float64
		first := 0
		if target.array == "valueTargetsNCHW" { // KataGo's is the final board, which only the last turns foretell
			first = n - 8
		}
		for i := first; i < n; i++ {
			our := target.take(ours[target.array].Rows[i])
			for j, their := range target.take(theirs[target.array].Rows[i]) {
				product, theirSquares, ourSquares = product+their*our[j], theirSquares+their*their, ourSquares+our[j]*our[j]
			}
		}
		cosine, scale := product/math.Sqrt(theirSquares*ourSquares), math.Sqrt(ourSquares/theirSquares)
		t.Logf("%s: cosine %.2f, scale %.2f", target.name, cosine, scale)
		assert.Greater(t, cosine, 0.2, target.name)
		assert.InDelta(t, 0, math.Log(scale), math.Log(4), target.name)
	}
}

// checkOutcome holds that the targets for the end of the game mean the same in both
// files. Their values cannot be compared: KataGo's follow from its later blunders.
func checkOutcome(t *testing.T, file arrays, n int) {
	agreement := 0.0
	for i, global := range file["globalTargetsNC"].Rows[:n] {
		distribution, mean := file["scoreDistrN"].Rows[i], 0.0
		for j, share := range distribution {
			mean += share / 100 * (float64(j-len(distribution)/2) + 0.5)
		}
		assert.InDeltaSlice(t, []float64{mean, mean}, []float64{global[3], global[20]}, 0.4, "turn %d", i)
		assert.InDelta(t, 1, global[0]+global[1]+global[2], 1e-6)
		agreement += (global[0] - global[1]) * mean
	}
	assert.GreaterOrEqual(t, agreement, 0.0, "the winner has the points")
}
