package gtp

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

type position struct {
	Visits    int64
	WinRate   float64
	Ownership []float64
}

type reply struct {
	RootInfo  position
	MoveInfos []position
	Policy    []float64
}

// query runs gke, and returns its replies. None may be an error or a warning.
func query(t *testing.T, input string, args ...string) (replies []reply) {
	cmd := exec.CommandContext(t.Context(), kittest.GKE(t), args...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	output, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	for line := range strings.Lines(string(output)) {
		var r reply
		require.NoError(t, json.Unmarshal([]byte(line), &r))
		require.NotEmpty(t, r.MoveInfos, line)
		replies = append(replies, r)
	}
	return replies
}

// ask returns a query for 9x9.
func ask(more string) string {
	return `{"id":"a","rules":"japanese","boardXSize":9,"boardYSize":9,"moves":[["B","E5"]]` + more + "}\n"
}

func eachSearch(t *testing.T, test func(t *testing.T, command []string)) {
	for _, name := range []string{"refengine", "neural"} {
		t.Run(name, func(t *testing.T) {
			command := []string{"query", kittest.Engine(t, toolchain.LinuxAMD64, name), "--jobs=1", "--threads=1", "--seed=1"}
			if name == "neural" {
				command = append(command, "-o", "network="+kittest.Network(t, networks.B10))
			}
			test(t, command)
		})
	}
}

func TestAFinishedGamesPolicyFavorsThePass(t *testing.T) {
	input, err := os.ReadFile("testdata/finished-policy.jsonl")
	require.NoError(t, err)
	eachSearch(t, func(t *testing.T, command []string) {
		replies := query(t, string(input), command...)
		require.Len(t, replies, 2)
		for _, r := range replies {
			require.Len(t, r.Policy, 50)
			assert.Equal(t, slices.Max(r.Policy), r.Policy[49])
		}
	})
}

func TestThePolicyIsTheNetworksForEveryPoint(t *testing.T) {
	eachSearch(t, func(t *testing.T, command []string) {
		const limits = `,"maxVisits":4,"includePolicy":true`
		free := query(t, ask(limits), command...)[0].Policy
		assert.Greater(t, len(slices.Compact(slices.Sorted(slices.Values(free)))), 10)
		assert.Less(t, 5*free[0], free[11], "the corner is far worse than the second line")
		kept := query(t, ask(limits+`,"allowMoves":[{"player":"W","moves":["A1"],"untilDepth":1}]`), command...)[0].Policy
		assert.Equal(t, free, kept)
	})
}

func TestARootHasWhatEarlierSearchesLeft(t *testing.T) {
	eachSearch(t, func(t *testing.T, command []string) {
		for _, r := range query(t, ask(`,"maxVisits":100`)+ask(`,"maxVisits":2,"includeMovesOwnership":true`), command...) {
			var sum int64
			for _, m := range r.MoveInfos {
				sum += m.Visits
				assert.Len(t, m.Ownership, len(r.MoveInfos[0].Ownership))
			}
			assert.GreaterOrEqual(t, r.RootInfo.Visits, sum)
		}
	})
}

func TestItStartsAsKataGoDoes(t *testing.T) {
	config := filepath.Join(t.TempDir(), "my analysis.cfg")
	require.NoError(t, os.WriteFile(config, []byte("\ufeff# maxVisits = 1\r\nmaxVisits = 30 # few\r\nmaxTime=1e20\r\nnnCacheSizePowerOfTwo = 23\r\n"), 0o666))
	refengine, model := kittest.Engine(t, toolchain.LinuxAMD64, "refengine"), kittest.Network(t, networks.B6)
	for _, command := range [][]string{
		{"analysis", "-config", config, "-model", refengine},
		{"query", refengine, "analysis", "-config", config, "-model", model, "-analysis-threads", "1"},
		{"query", kittest.Engine(t, toolchain.LinuxAMD64, "neural"), "analysis", "-model", model, "-config", config},
	} {
		root := query(t, ask(`,"komi":-30`), command...)[0].RootInfo
		assert.InDelta(t, 30, root.Visits, 15, command)
		assert.Less(t, root.WinRate, 0.5, "KataGo reports for the side to move")
		root = query(t, ask(`,"komi":-30`), append(command, "-override-config", "homeDataDir=x,reportAnalysisWinratesAs=BLACK")...)[0].RootInfo
		assert.Greater(t, root.WinRate, 0.5)
	}
	query(t, "", "analysis", "-config", config, "-model", refengine, "-quit-without-waiting")
}

func TestGamesDifferWithoutASeed(t *testing.T) {
	refengine := kittest.Engine(t, toolchain.LinuxAMD64, "refengine")
	game := "boardsize 9\n" + strings.Repeat("genmove b\ngenmove w\n", 20)
	for name, run := range map[string]func(more ...string) string{
		"gtp": func(more ...string) string {
			return fmt.Sprint(serve(t, game, append(more, refengine, "--nodes=30", "--threads=1")...))
		},
		"query": func(more ...string) string {
			return fmt.Sprint(query(t, ask(`,"includeMovesOwnership":true`), slices.Concat([]string{"query", refengine, "--nodes=30", "--threads=1"}, more)...))
		},
	} {
		first, seeded := run(), run("--seed=0")
		assert.NotEqual(t, first, run(), name)
		assert.Equal(t, seeded, run("--seed=0"), name)
	}
}
