package rules_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/toolchain/networks"
)

func neural(t *testing.T, more ...string) []string {
	return append([]string{kittest.Engine(t, toolchain.Native(), "neural"), "-o", "network=" + kittest.Network(t, networks.B10), "--threads", "1"}, more...)
}

type queryReply struct {
	RootInfo  struct{ WinRate, ScoreLead float64 }
	MoveInfos []struct{ Move string }
}

func query(t *testing.T, file string) (replies []queryReply) {
	queries, err := os.ReadFile(filepath.Join("testdata", file))
	require.NoError(t, err)
	for line := range strings.Lines(gke(t, string(queries), append([]string{"query"}, neural(t, "--jobs", "1")...)...)) {
		var reply queryReply
		require.NoError(t, json.Unmarshal([]byte(line), &reply))
		require.NotEmpty(t, reply.MoveInfos, line)
		replies = append(replies, reply)
	}
	return replies
}

func TestARestrictedQueryLeavesNoFavorite(t *testing.T) {
	replies := query(t, "after-allow.jsonl")
	require.Len(t, replies, 3)
	assert.Equal(t, "A1", replies[1].MoveInfos[0].Move)
	assert.NotEqual(t, "A1", replies[2].MoveInfos[0].Move)
	assert.InDelta(t, replies[0].RootInfo.ScoreLead, replies[2].RootInfo.ScoreLead, 1)
}

func TestTwoPassesInAnOpenGameAreAnalyzed(t *testing.T) {
	replies := query(t, "early-passes.jsonl")
	require.Len(t, replies, 2)
	assert.NotEqual(t, "pass", replies[1].MoveInfos[0].Move)
	assert.InDelta(t, 0.45, replies[1].RootInfo.WinRate, 0.15)
}

func TestCleanupTakesAllDeadStonesWhileTheOpponentPasses(t *testing.T) {
	commands := "loadsgf ../../refengine/neural/testdata/cleanup.sgf\n" + strings.Repeat("kgs-genmove_cleanup w\nplay b pass\n", 16)
	assert.Empty(t, lastReply(t, neural(t, "--nodes", "64"), commands+"final_status_list dead"))
}
