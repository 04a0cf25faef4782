package query_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/query"
)

type object = map[string]any

// toy favors Black, names A1, and says what it was asked. With a limit of 777
// nodes it searches until it is stopped, and with 666 it fails.
type toy struct{ jobs chan *gkeabi.Job }

func (e toy) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	e.jobs <- job
	p := job.Position
	move := p.Next().Play(goban.Point{Y: p.Size.Height - 1})
	report := gkeabi.Report{
		Move: move, Nodes: 10, Score: new(3.5), WinRate: new(0.75), Ownership: make([]float64, p.Size.Area()),
		BestMoves: []gkeabi.Candidate{{Move: move, Visits: 9, Score: new(4.0), WinRate: new(0.875), Prior: new(0.5)}},
	}
	report.Ownership[0] = 1
	report.Policy = gkeabi.PolicyMap(job.Board(), p.Next(), func(m goban.Move) float64 { return map[goban.Move]float64{move: 3, m.Color.Pass(): 1}[m] })
	if job.MoveOwnership {
		report.BestMoves[0].Ownership = slices.Repeat([]float64{0.5}, p.Size.Area())
	}
	if job.Limits.Nodes == 5 { // as if an earlier search had left visits
		report.BestMoves[0].Visits = 250
	}
	for job.Limits.Nodes == 777 && ctx.Err() == nil {
		job.Publish(report)
		time.Sleep(time.Millisecond)
	}
	if job.Limits.Nodes == 666 {
		return report, errors.New("out of ideas")
	}
	return report, nil
}

type client struct {
	*testing.T
	in     io.WriteCloser
	out    *bufio.Reader
	jobs   chan *gkeabi.Job
	starts atomic.Int32
}

func serve(t *testing.T, side goban.Color) *client {
	queries, in := io.Pipe()
	out, replies := io.Pipe()
	c := &client{T: t, in: in, out: bufio.NewReaderSize(out, 1<<20), jobs: make(chan *gkeabi.Job, 100)}
	open := func(context.Context) (*host.Engine, error) {
		c.starts.Add(1)
		return host.New(gkeabi.Descriptor{
			Name: "Toy", Options: []gkeabi.Option{gkeabi.IntOption("level", 1, 1, 9, "")},
			Features: []gkeabi.Feature{
				gkeabi.FeatureNodes, gkeabi.FeatureScore, gkeabi.FeatureWinRate, gkeabi.FeatureOwnership, gkeabi.FeaturePrior,
				gkeabi.FeatureBestMoves, gkeabi.FeatureProgress, gkeabi.FeatureStop, gkeabi.FeatureRestriction,
				gkeabi.FeatureHandicapBonus, gkeabi.FeatureCaptureDead, gkeabi.FeaturePolicy, gkeabi.FeatureMoveOwnership,
			},
			New: func(gkeabi.Env) (gkeabi.Engine, error) { return toy{c.jobs}, nil },
		})
	}
	done := make(chan error)
	go func() { done <- query.Serve(t.Context(), queries, replies, query.Config{Open: open, Side: side}) }()
	t.Cleanup(func() {
		go io.Copy(io.Discard, out) //nolint:errcheck // only drains
		assert.NoError(t, errors.Join(<-done, in.Close(), replies.Close()))
	})
	return c
}

func (c *client) send(line string) {
	_, err := fmt.Fprintln(c.in, line)
	require.NoError(c, err)
}

// ask sends a query for 5x5, in which later keys replace earlier ones.
func (c *client) ask(id, more string) {
	c.send(fmt.Sprintf(`{"id":%q,"rules":"japanese","boardXSize":5,"boardYSize":5,"moves":[["B","C3"]]%s}`, id, more))
}

func (c *client) read() (reply object) {
	line, err := c.out.ReadBytes('\n')
	require.NoError(c, err)
	require.NoError(c, json.Unmarshal(line, &reply))
	return reply
}

func TestNumbersAreFromTheChosenSide(t *testing.T) {
	c := serve(t, goban.Empty)
	for side, sign := range map[string]float64{"": -1, "BLACK": 1, "WHITE": -1, "sidetomove": -1} {
		if side != "" {
			side = `,"overrideSettings":{"reportAnalysisWinratesAs":"` + side + `"}`
		}
		c.ask("a", `,"includeOwnership":true,"gke":{}`+side)
		reply := c.read()
		assert.Subset(t, reply["rootInfo"], object{"scoreLead": 3.5 * sign, "winrate": 0.5 + 0.25*sign, "currentPlayer": "W"})
		assert.Subset(t, reply["moveInfos"].([]any)[0], object{"move": "A1", "scoreLead": 4 * sign, "winrate": 0.5 + 0.375*sign})
		assert.Equal(t, sign, reply["ownership"].([]any)[0])
		assert.Subset(t, reply["gke"], object{"score": 3.5})
	}
}

func TestTheJobIsThatOfTheQuery(t *testing.T) {
	c := serve(t, goban.Black)
	c.ask("a", `,"initialStones":[["B","B2"],["b","(3,1)"]],"moves":[["W","pass"],["B","C3"]],"analyzeTurns":[1],"rules":"aga","komi":0.5,`+
		`"maxVisits":40,"includePolicy":true,"avoidMoves":[{"player":"B","moves":["E5"],"untilDepth":3}]`)
	reply, job := c.read(), <-c.jobs
	assert.Equal(t, []goban.Move{goban.Black.Setup(goban.Point{X: 1, Y: 3}), goban.Black.Setup(goban.Point{X: 3, Y: 1}), goban.White.Pass()}, job.Position.Moves)
	assert.Equal(t, []any{goban.AGA, 0.5, 2, int64(40)}, []any{job.Position.Rules, job.Position.Komi, job.Position.Handicap, job.Limits.Nodes})
	assert.Equal(t, gkeabi.Restriction{Avoid: []goban.Move{goban.Black.Play(goban.Point{X: 4})}, Depth: 3}, job.Restriction)
	policy := reply["policy"].([]any)
	require.Len(t, policy, 26)
	assert.Equal(t, []any{-1.0, 0.0, 0.75, 0.25}, []any{policy[8], policy[9], policy[20], policy[25]})
}

func TestARootHasItsMovesVisits(t *testing.T) {
	c := serve(t, goban.White)
	c.ask("a", `,"maxVisits":5,"overrideSettings":{"maxVisits":9},"includeMovesOwnership":true`)
	reply := c.read()
	assert.EqualValues(t, 5, (<-c.jobs).Limits.Nodes, "maxVisits beats overrideSettings")
	assert.Subset(t, reply["rootInfo"], object{"visits": 250.0})
	assert.Equal(t, slices.Repeat([]any{-0.5}, 25), reply["moveInfos"].([]any)[0].(object)["ownership"])
}

func TestKomiMayComeWithTheRules(t *testing.T) {
	c := serve(t, goban.Black)
	for more, komi := range map[string]float64{
		`"rules":{"score":"TERRITORY","komi":0.5}`: 0.5, `"rules":"scoreTERRITORYkomi-2"`: -2, `"rules":{"score":"TERRITORY","komi":0.5},"komi":3`: 3,
	} {
		c.ask("a", ","+more)
		require.Contains(t, c.read(), "rootInfo", more)
		p := (<-c.jobs).Position
		assert.Equal(t, []any{goban.TerritoryScoring, komi}, []any{p.Rules.Scoring, p.Komi}, more)
	}
}

func TestEachQueryHasItsOwnSeed(t *testing.T) {
	c := serve(t, goban.Black)
	seed := func(more string) uint32 {
		c.ask("a", more)
		c.read()
		return (<-c.jobs).Seed
	}
	assert.NotEqual(t, [2]uint32{seed(""), seed("")}, [2]uint32{seed(""), seed("")})
	assert.Zero(t, seed(`,"gke":{"seed":0}`))
}

func TestJudgingWaitsForNoSearch(t *testing.T) {
	c := serve(t, goban.Black)
	c.ask("long", `,"maxVisits":777`)
	c.ask("a", `,"moves":[["B","A2"],["W","A1"],["B","B1"],["W","E5"]],"gke":{"kind":"judge","dead":["E5"]}`)
	got := c.read()["gke"].(object)
	assert.Subset(t, got, object{"to_move": "B", "prisoners": object{"B": 1.0, "W": 0.0}, "dead": []any{"E5"}, "score": 23 + 2 - 6.5})
	assert.Len(t, got["legal"], 22)
}

func TestPrioritiesAndTerminate(t *testing.T) {
	c := serve(t, goban.Black)
	c.ask("long", `,"maxVisits":777`)
	<-c.jobs
	c.ask("low", `,"priority":-1`)
	c.ask("gone", `,"analyzeTurns":[0,1]`)
	c.ask("high", `,"analyzeTurns":[0,1],"priorities":[5,6]`)
	c.send(`{"id":"t","action":"terminate","terminateId":"gone","turnNumbers":[1]}`)
	assert.Equal(t, object{"id": "gone", "isDuringSearch": false, "turnNumber": 1.0, "noResults": true}, c.read())
	assert.Equal(t, object{"id": "t", "action": "terminate", "terminateId": "gone", "turnNumbers": []any{1.0}}, c.read())
	c.send(`{"id":"u","action":"terminate","terminateId":"long"}`)
	results := 0
	for range 6 {
		if c.read()["rootInfo"] != nil {
			results++
		}
	}
	assert.Equal(t, 5, results, "a search that was ended reports what it has")
	var turns []int
	for range 4 {
		turns = append(turns, len((<-c.jobs).Position.Moves))
	}
	assert.Equal(t, []int{1, 0, 0, 1}, turns, "high twice, gone, low")
}

func TestReportsDuringTheSearch(t *testing.T) {
	c := serve(t, goban.Black)
	c.ask("a", `,"maxVisits":777,"reportDuringSearchEvery":0.01`)
	assert.Equal(t, true, c.read()["isDuringSearch"])
	c.send(`{"id":"t","action":"terminate_all"}`)
	reply := c.read()
	for reply["isDuringSearch"] != false {
		reply = c.read()
	}
	assert.NotEmpty(t, reply["moveInfos"])
}

func TestABadLineCostsOnlyItself(t *testing.T) {
	c := serve(t, goban.Black)
	for _, line := range []string{"nonsense", "[1]", "null", `{"moves":[]}`, `{"id":7}`, strings.Repeat("[", 100000), strings.Repeat(" x", 1<<20)} {
		c.send(line)
		assert.Len(t, c.read(), 1, "an error without an id")
	}
	for _, more := range []string{
		`"boardXSize":99`, `"rules":"chess"`, `"komi":1e9`, `"moves":[["B","C3"],["W","C3"]]`, `"moves":[["B"]]`, `"moves":[["B","Z9"]]`,
		`"initialStones":[["B","pass"]]`, `"analyzeTurns":[2]`, `"maxVisits":0`, `"priorities":[1]`, `"allowMoves":[{}]`,
		`"action":"dance"`, `"rules":{"scorring":"AREA"}`, `"gke":{"kind":"judge","dead":["Z9"]}`, `"includePolicy":"yes"`,
	} {
		c.ask("bad", ","+more)
		reply := c.read()
		assert.Subset(t, reply, object{"id": "bad", "field": strings.Split(more, `"`)[1]})
		assert.NotEmpty(t, reply["error"], more)
	}
	c.ask("fails", `,"maxVisits":666`)
	reply := c.read()
	assert.Subset(t, reply, object{"id": "fails", "turnNumber": 1.0, "gkeFailure": "other"})
	assert.Contains(t, reply["error"], "out of ideas")

	for _, more := range []string{`"rootPolicyTemperature":2`, `"includePVVisits":true`, `"rules":"stone-scoring"`, `"overrideSettings":{"wideRootNoise":1}`} {
		c.ask("warned", ","+more)
		reply := c.read()
		assert.Subset(t, reply, object{"id": "warned", "field": strings.Split(more, `"`)[1]})
		assert.NotEmpty(t, reply["warning"], more)
		assert.NotEmpty(t, c.read()["moveInfos"])
	}
}

func TestOnlySoMuchMayWait(t *testing.T) {
	c := serve(t, goban.Black)
	c.ask("long", `,"maxVisits":777`)
	var turns []string
	for turn := range 4000 {
		turns = append(turns, fmt.Sprint(turn))
	}
	for i := range 17 {
		c.ask(fmt.Sprint(i), `,"moves":[`+strings.Repeat(`["B","pass"],`, 3998)+`["W","pass"]],"analyzeTurns":[`+strings.Join(turns, ",")+"]")
	}
	reply := c.read()
	assert.Equal(t, "16", reply["id"])
	assert.Contains(t, reply["error"], "65536 positions")
}

func TestOptionsOutliveClearCache(t *testing.T) {
	c := serve(t, goban.Black)
	c.send(`{"id":"a","action":"gke_set_option","name":"level","value":"10"}`)
	assert.Contains(t, c.read()["error"], "level")
	for _, action := range []string{`"gke_set_option","name":"level","value":"7"`, `"clear_cache"`} {
		c.send(`{"id":"a","action":` + action + `}`)
		assert.NotContains(t, c.read(), "error")
		c.ask("b", "")
		c.read()
		assert.Equal(t, 7, (<-c.jobs).Options.Int("level"))
	}
	assert.EqualValues(t, 2, c.starts.Load())
	c.send(`{"id":"a","action":"gke_describe"}`)
	assert.Subset(t, c.read()["engine"].(object)["options"].([]any)[0], object{"name": "level", "value": "7"})
}
