// Package rules_test holds the built gke, and each of our engines, to the rules.
package rules_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func gke(t *testing.T, input string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), kittest.GKE(t), args...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.Output()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func eachEngine(t *testing.T, test func(t *testing.T, engine []string)) {
	for name, engine := range map[string][]string{
		"refengine": {kittest.Engine(t, toolchain.Native(), "refengine"), "--nodes", "1500", "--threads", "1", "--seed", "1"},
		"gnulink":   {kittest.Engine(t, toolchain.Native(), "gnulink"), "--seed", "1"},
		"gtplink":   {"gtp:" + kittest.GNUGo(t) + " --mode gtp --seed 1"},
	} {
		t.Run(name, func(t *testing.T) { test(t, engine) })
	}
}

// lastReply returns the answer to the last of some GTP commands.
func lastReply(t *testing.T, engine []string, commands string) string {
	t.Helper()
	output := gke(t, commands, append([]string{"gtp"}, engine...)...)
	require.NotContains(t, output, "?")
	return strings.TrimSpace(output[strings.LastIndex(output, "= ")+2:])
}

func TestFinalScore(t *testing.T) {
	moves, err := os.ReadFile("testdata/handicap-as-moves.gtp")
	require.NoError(t, err)
	eachEngine(t, func(t *testing.T, engine []string) {
		for commands, want := range map[string]string{
			"loadsgf testdata/seki.sgf\nfinal_score":                                                              "W+9.5",
			"loadsgf testdata/handicap-aga.sgf\nfinal_score":                                                      "B+4.5",
			"loadsgf testdata/handicap-aga.sgf\nkgs-rules nz\nfinal_score":                                        "B+6.5",
			"loadsgf testdata/handicap-aga.sgf\nkgs-rules cn\nfinal_score":                                        "B+3.5",
			"loadsgf testdata/tromp-taylor.sgf\nplay b pass\nfinal_score":                                         "W+4.5",
			"loadsgf testdata/tromp-taylor.sgf\n" + strings.Repeat("genmove b\nplay w pass\n", 6) + "final_score": "B+7.5", // A9 is captured
			string(moves): "B+3.5",
		} {
			assert.Equal(t, want, lastReply(t, engine, commands), commands)
		}
	})
}

func TestAStoneWithoutLibertiesIsDead(t *testing.T) {
	for _, name := range []string{"refengine", "gnulink"} { // GTP cannot set one up
		engine := []string{kittest.Engine(t, toolchain.Native(), name), "--nodes", "300"}
		assert.Equal(t, "A5", lastReply(t, engine, "loadsgf testdata/no-liberties.sgf\nfinal_status_list dead"), name)
	}
}

func TestAnalysisCountsByTheRulesAndShowsSeki(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine []string) {
		var report struct {
			Score     float64
			Seki      []string
			Territory map[string][]string
		}
		analyze := func(file string, more ...string) string {
			return gke(t, "", append(append([]string{"analyze", engine[0], "testdata/" + file}, engine[1:]...), more...)...)
		}
		require.NoError(t, json.Unmarshal([]byte(analyze("handicap-aga.sgf", "--json")), &report))
		assert.Equal(t, 4.5, report.Score)

		require.NoError(t, json.Unmarshal([]byte(analyze("seki.sgf", "--json")), &report))
		assert.Equal(t, -9.5, report.Score)
		assert.Subset(t, report.Seki, []string{"B9", "D9", "H9"})
		assert.NotContains(t, report.Territory["W"], "A9")

		picture := filepath.Join(t.TempDir(), "seki.svg")
		assert.Contains(t, analyze("seki.sgf", "--out", picture), " 9 . @ . # # # . @ . 9")
		svg, err := os.ReadFile(picture)
		require.NoError(t, err)
		assert.Equal(t, len(report.Seki), strings.Count(string(svg), `class="seki"`))
	})
}
