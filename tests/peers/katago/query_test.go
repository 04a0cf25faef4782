//go:build peers

package katago_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/tests/internal/rawnn"
	"github.com/gkekit/gkekit/toolchain/networks"
)

// Later keys of a query replace the earlier ones.
var queries = []string{
	`"includeOwnership":true,"includePolicy":true`,
	`"analyzeTurns":[0,2],"priorities":[1,2],"analysisPVLen":2`,
	`"initialStones":[["B","C3"],["B","G7"]],"initialPlayer":"W","moves":[],"rules":"aga","komi":0.5`,
	`"rules":{"ko":"POSITIONAL","scoring":"AREA","tax":"NONE","suicide":false,"hasButton":false,"whiteHandicapBonus":"N"}`,
	`"allowMoves":[{"player":"B","moves":["A1"],"untilDepth":1}]`,
	`"avoidMoves":[{"player":"B","moves":["A1"],"untilDepth":1}],"boardXSize":7,"includeOwnership":true`,
	`"overrideSettings":{"reportAnalysisWinratesAs":"WHITE","maxTime":60}`,
	`"misspelt":1`,
	`"includeMovesOwnership":true`, `"rules":{"score":"AREA","komi":3}`, `"rules":"koSIMPLEscoreAREAtaxNONEsui0"`, `"rules":{"misspelt":1}`,
	`"rules":"chess"`, `"boardXSize":99`, `"komi":9999`, `"maxVisits":-1`, `"analyzeTurns":[3]`, `"priorities":[1]`,
	`"moves":[["B","E5"],["W","E5"]]`, `"moves":[["B","Z99"]]`, `"moves":7`, `"initialPlayer":"Q"`, `"includePolicy":1`,
	`"action":"query_version"`, `"action":"query_models"`, `"action":"clear_cache"`,
	`"action":"terminate","terminateId":"nobody"`, `"action":"terminate"`,
}

// shape lists the keys below a value, with each type. It keeps the values, and
// the lengths, that depend on no search.
func shape(path string, value any) (keys []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			keys = append(keys, shape(path+"."+key, inner)...)
		}
	case []any:
		if path == ".ownership" || path == ".policy" {
			keys = append(keys, fmt.Sprint(path, " has ", len(value)))
		}
		for _, inner := range value {
			keys = append(keys, shape(path+"[]", inner)...)
		}
	default:
		if slices.Contains([]string{".field", ".turnNumber", ".isDuringSearch", ".action", ".rootInfo.currentPlayer"}, path) {
			return []string{fmt.Sprint(path, " is ", value)}
		}
		return []string{fmt.Sprintf("%s %T", path, value)}
	}
	return keys
}

// replies returns the shape of all that is said of each query, and Black's lead
// as each point of view has it.
func replies(t *testing.T, command ...string) (shapes map[any][]string, leads map[any]float64) {
	input := "not JSON\n{}\n"
	for _, query := range queries {
		id, _ := json.Marshal(query)
		input += fmt.Sprintf(`{"id":%s,"rules":"japanese","komi":-20,"boardXSize":9,"boardYSize":9,"maxVisits":8,"moves":[["B","E5"],["W","C3"]],%s}`+"\n", id, query)
	}
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(input)
	output, err := cmd.Output()
	require.NoError(t, err)
	shapes, leads = map[any][]string{}, map[any]float64{}
	for line := range strings.Lines(string(output)) {
		var reply map[string]any
		require.NoError(t, json.Unmarshal([]byte(line), &reply))
		keys := append(shapes[reply["id"]], shape("", reply)...)
		slices.Sort(keys)
		shapes[reply["id"]] = slices.Compact(keys)
		if root, ok := reply["rootInfo"].(map[string]any); ok && reply["turnNumber"] == 2.0 {
			leads[reply["id"]] = root["scoreLead"].(float64)
		}
	}
	return shapes, leads
}

func TestQueriesGetRepliesOfKataGosShape(t *testing.T) {
	model, config := kittest.Network(t, networks.B6), filepath.Join(t.TempDir(), "analysis.cfg")
	// Without that cache, clear_cache crashes KataGo 1.16.4.
	require.NoError(t, os.WriteFile(config, []byte("numAnalysisThreads=1\nnumSearchThreads=1\nnnMaxBatchSize=1\nuseEvalCache=true\nreportAnalysisWinratesAs=BLACK\n"), 0o666))
	want, theirLeads := replies(t, kittest.KataGo(t), "analysis", "-config", config, "-model", model)
	got, leads := replies(t, kittest.GKE(t), "query", kittest.Engine(t, toolchain.LinuxAMD64, "neural"), "-o", "network="+model)
	require.Len(t, want, len(queries)+1)
	leftOut := regexp.MustCompile(`^\.rootInfo\.raw|^\.moveInfos\[\]\.isSymmetryOf`)
	for id, keys := range want {
		assert.Equal(t, slices.DeleteFunc(keys, leftOut.MatchString), got[id], id)
	}
	require.NotEmpty(t, theirLeads)
	for id, lead := range theirLeads {
		assert.Equal(t, lead > 0, leads[id] > 0, id)
	}
}

func TestGTPLinkPassesOnKataGosRoot(t *testing.T) {
	config := filepath.Join(t.TempDir(), "gtp.cfg")
	require.NoError(t, os.WriteFile(config, []byte("numSearchThreads=1\nrules=japanese\nlogAllGTPCommunication=false\nlogSearchInfo=false\nlogToStderr=false\nponderingEnabled=false\n"), 0o666))
	source, err := host.Find(t.Context(), fmt.Sprintf("gtp:%q gtp -config %q -model %q", kittest.KataGo(t), config, kittest.Network(t, networks.B6)))
	require.NoError(t, err)
	engine, err := source.Open(t.Context())
	require.NoError(t, err)
	defer engine.Close()
	_, err = engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindPrepare}, nil)
	require.NoError(t, err)
	position := goban.Position{Size: goban.Square(9), Komi: 6.5}.With(goban.Black.Play(goban.Point{X: 4, Y: 4}))
	r, err := engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: position, Limits: gkeabi.Limits{Nodes: 20}, MoveOwnership: true}, nil)
	require.NoError(t, err)
	assert.True(t, slices.ContainsFunc(r.BestMoves, func(c gkeabi.Candidate) bool { return c.Visits == 0 }), "the position is symmetric")
	assert.Equal(t, r.Nodes, r.Visits())
	assert.Len(t, r.BestMoves[0].Ownership, 81)
	require.Len(t, r.Policy, 82)
	assert.Equal(t, -1.0, r.Policy[40])
	assert.InDelta(t, *r.BestMoves[0].Prior, r.Policy[position.Size.Index(r.Move.Point)], 0.1)
}

func TestHumanPolicyIsKataGos(t *testing.T) {
	config := filepath.Join(t.TempDir(), "analysis.cfg")
	require.NoError(t, os.WriteFile(config, []byte("numAnalysisThreads=1\nnumSearchThreads=1\nnnMaxBatchSize=1\nnnRandomize=false\n"), 0o666))
	flags := []string{"analysis", "-config", config, "-model", kittest.Network(t, networks.B6), "-human-model", rawnn.Model(t, "human")}
	type reply struct {
		Policy, HumanPolicy []float64
		MoveInfos           []struct{ HumanPrior float64 }
	}
	ask := func(command ...string) (last reply) {
		cmd := exec.CommandContext(t.Context(), command[0], append(command[1:], flags...)...)
		// As KaTrain asks for its human styles.
		cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(`{"id":"a","rules":"japanese","komi":6.5,"boardXSize":9,"boardYSize":9,"maxVisits":4,`+
			`"moves":[["B","E5"],["W","C3"]],"includePolicy":true,"overrideSettings":{"humanSLProfile":"preaz_8k","ignorePreRootHistory":false}}`+"\n")
		output, err := cmd.Output()
		require.NoError(t, err)
		for line := range strings.Lines(string(output)) {
			require.NoError(t, json.Unmarshal([]byte(line), &last))
		}
		require.Len(t, last.HumanPolicy, 82, string(output))
		return last
	}
	want, got := ask(kittest.KataGo(t)), ask(kittest.GKE(t), "query", kittest.Engine(t, toolchain.LinuxAMD64, "neural"), "-o", "symmetry=0")
	assert.InDeltaSlice(t, want.HumanPolicy, got.HumanPolicy, 0.001)
	assert.InDeltaSlice(t, want.Policy, got.Policy, 0.01)
	assert.Contains(t, got.HumanPolicy, got.MoveInfos[0].HumanPrior)
}
