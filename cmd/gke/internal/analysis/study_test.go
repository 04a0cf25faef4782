package analysis

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
)

// A script is an engine whose answers a test decides.
type script func(position goban.Position) (gkeabi.Report, error)

func (s script) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	return s(job.Position)
}

func (s script) open(t *testing.T) *host.Player { return open(t, s) }

func open(t *testing.T, s gkeabi.Engine) *host.Player {
	engine, err := host.New(gkeabi.Descriptor{
		Name: "Script", Version: "1", Features: gkeabi.Features(),
		New: func(gkeabi.Env) (gkeabi.Engine, error) { return s, nil },
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	return &host.Player{Open: func(context.Context) (*host.Engine, error) { return engine, nil }}
}

func parse(t *testing.T, record string) *sgf.Node {
	file, err := sgf.Parse([]byte(record))
	require.NoError(t, err)
	require.Empty(t, file.Warnings)
	return file.Games[0]
}

func ignore(*Evaluation) error { return nil }

func run(t *testing.T, engine script, record string, plan Plan) *Study {
	t.Helper()
	study, err := New(parse(t, record), plan)
	require.NoError(t, err)
	require.NoError(t, study.Run(t.Context(), engine.open(t), ignore))
	require.Len(t, study.Evaluations, study.Len())
	return study
}

func toJSON(t *testing.T, e *Evaluation) map[string]any {
	data, err := json.Marshal(e.JSON("walls.sgf", 1))
	require.NoError(t, err)
	var object map[string]any
	require.NoError(t, json.Unmarshal(data, &object))
	return object
}

// In walls, Black holds the left and White the right, and A5 is dead.
const walls = "(;SZ[5]KM[0.5]PB[Ann]BR[2k]PW[Bo]AB[ca:cd]AW[da:dd];B[ce];W[de];B[];W[aa])"

var last = Plan{Move: sgf.End}

// expert gives every part of a report. Its score goes by the moves of walls,
// and its own choice keeps the score.
func expert(p goban.Position) (gkeabi.Report, error) {
	board, err := goban.NewBoard(p)
	if err != nil {
		return gkeabi.Report{}, err
	}
	moves := len(p.Moves) - 8
	if p.Moves[len(p.Moves)-1].Point == (goban.Point{X: 1, Y: 1}) {
		moves--
	}
	score := []float64{1, -4, 3, 2.5, 5.5, 8.5, 9}[moves]
	ownership := make([]float64, p.Size.Area())
	for point := range p.Size.Points() {
		ownership[p.Size.Index(point)] = []float64{1, 0.5, 1, -1, -0.75}[point.X]
	}
	best, second := p.Next().Play(goban.Point{X: 1, Y: 1}), p.Next().Play(goban.Point{X: 4, Y: 2})
	return gkeabi.Report{
		Move: best, Score: &score, Range: &gkeabi.Range{Low: score - 2, High: score + 1}, WinRate: new(0.9), Nodes: 700,
		BestMoves: []gkeabi.Candidate{
			{Move: best, Visits: 600, Score: &score, WinRate: new(0.9), Variation: []goban.Move{p.Next().Opponent().Pass()}},
			{Move: second, Visits: 100, Score: new(0.0), WinRate: new(0.5)},
		},
		Ownership: ownership, Status: gkeabi.StatusMap(board, []goban.Point{{}}),
		Labels: []gkeabi.Label{{Point: goban.Point{X: 1, Y: 3}, Text: "A"}}, Explanation: "A is Black's.",
	}, nil
}

// novice only names a move.
func novice(p goban.Position) (gkeabi.Report, error) {
	return gkeabi.Report{Move: p.Next().Pass()}, nil
}

func TestJSON(t *testing.T) {
	object := toJSON(t, run(t, expert, walls, last).Last())
	assert.Len(t, object["ownership"], 25)
	assert.IsType(t, 0.0, object["seconds"])
	delete(object, "ownership")
	delete(object, "seconds")
	data, err := json.Marshal(object)
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"file": "walls.sgf", "game": 1, "agrees": null, "grade": null, "region": null, "players": null,
		"move_number": 4, "played": "A5", "what_if": [], "to_move": "B", "size": [5, 5], "komi": 0.5,
		"score": 5.5, "range": [3.5, 6.5], "win_rate": 0.9, "loss": null, "finished": false, "move": "B4",
		"best_moves": [
			{"move": "B4", "score": 5.5, "win_rate": 0.9, "value": null, "prior": null, "lcb": null, "score_stdev": null, "visits": 600, "variation": ["pass"]},
			{"move": "E3", "score": 0, "win_rate": 0.5, "value": null, "prior": null, "lcb": null, "score_stdev": null, "visits": 100, "variation": []}],
		"dead": ["A5"], "seki": [], "doubt": null, "stopped": false, "score_stdev": null,
		"territory": {"B": ["A5", "B5", "A4", "B4", "A3", "B3", "A2", "B2", "A1", "B1"], "W": ["E5", "E4", "E3", "E2", "E1"]},
		"labels": {"B2": "A"}, "remark": "A is Black's.", "nodes": 700, "lacks": []}`, string(data))
}

func TestWhatAnEngineLacksIsLeftOut(t *testing.T) {
	study := run(t, novice, walls, Plan{Move: sgf.End, All: true})
	object := toJSON(t, study.Last())
	for _, key := range []string{"score", "range", "best_moves", "dead", "territory", "loss"} {
		assert.Contains(t, object, key)
		assert.Nil(t, object[key], key)
	}
	assert.Contains(t, object["lacks"], "dead_stones")

	text := study.Text(Style{Verbose: true})
	assert.Contains(t, text, "Score: unknown\n")
	assert.Contains(t, text, "The engine would play pass.")
	assert.Contains(t, text, "Moves cannot be ranked")
	assert.Contains(t, text, "Left out, since the engine gave none: score, range, win rate, best moves, dead stones and territory,")
	assert.NotContains(t, picture(t, study), "SCORE")
}

func TestFinishedNeedsBothRangeAndNoMoves(t *testing.T) {
	for _, moves := range [][]gkeabi.Candidate{nil, {}} {
		study := run(t, func(goban.Position) (gkeabi.Report, error) {
			return gkeabi.Report{Score: new(11.5), Range: &gkeabi.Range{Low: 11.5, High: 11.5}, BestMoves: moves}, nil
		}, walls, last)
		assert.Equal(t, moves != nil, toJSON(t, study.Last())["finished"])
		want := map[bool]string{true: "the game is finished", false: "range B+11.5 to B+11.5"}[moves != nil]
		assert.Equal(t, "Move 4, White A5: B+11.5, "+want+"\n", study.Text(Style{Brief: true}))
	}
}

func TestLossIsFromTheMoversSide(t *testing.T) {
	study := run(t, expert, walls, Plan{Move: sgf.End, All: true})
	var losses []any
	for _, e := range study.Evaluations {
		losses = append(losses, toJSON(t, e)["loss"])
	}
	assert.Equal(t, []any{nil, 5.0, 7.0, 0.5, 3.0}, losses)
	assert.Contains(t, study.Text(Style{}), `Black: 2 moves, mean loss 2.8 points, 0% agree with the engine. Moves that lost most:
  Move  Played  Lost  Leads to  Engine's choice  Leads to
  1     C1      5.0   W+4       B4               B+1
  3     pass    0.5   B+2.5     B4               B+3

White: 2 moves, mean loss 5.0 points, 0% agree with the engine. Moves that lost most:
  Move  Played  Lost  Leads to  Engine's choice  Leads to
  2     D1      7.0   B+3       B4               W+4
  4     A5      3.0   B+5.5     B4               B+2.5
`)
}

func TestNeitherTheEnginesMoveNorSetupIsAMistake(t *testing.T) {
	study := run(t, func(p goban.Position) (gkeabi.Report, error) {
		return gkeabi.Report{Move: p.Next().Pass(), WinRate: new(0.9 - 0.1*float64(len(p.Moves)-p.Passes()))}, nil
	}, "(;SZ[5];B[];B[aa];AW[cc];B[bb])", Plan{Move: sgf.End, All: true})
	mistakes := study.Evaluations.worst(goban.Empty)
	require.Len(t, mistakes, 1)
	assert.Equal(t, 3, mistakes[0].number)
	assert.Equal(t, "10%", mistakes[0].costText())
	assert.Contains(t, picture(t, study), "BLACK'S WIN RATE")
}

func TestWhatIf(t *testing.T) {
	study := run(t, expert, walls, Plan{Move: 3, WhatIf: []string{"e1", "A1"}})
	assert.Contains(t, study.Text(Style{}), "What if White plays E1 A1 after move 3. White to play")
	assert.Contains(t, study.Text(Style{}), "White loses 6.0 points. The engine's choice was B4.")
	assert.Equal(t, goban.Black, study.Last().at(goban.Point{Y: 4}))
	assert.Equal(t, []any{"E1", "A1"}, toJSON(t, study.Last())["what_if"])

	for move, want := range map[string]string{"C3": "Black C3 is on a stone", "K9": "off the board", "I3": "not a vertex", "resign": "not a play or pass"} {
		_, err := New(parse(t, walls), Plan{Move: sgf.End, WhatIf: []string{move}})
		assert.ErrorContains(t, err, want)
	}
}

func TestRulesAndKomiReachTheEngine(t *testing.T) {
	var seen goban.Position
	run(t, func(p goban.Position) (gkeabi.Report, error) {
		seen = p
		return novice(p)
	}, walls, Plan{Move: 2, Rules: &goban.Chinese, Komi: new(0.0)})
	assert.Equal(t, goban.Chinese, seen.Rules)
	assert.Zero(t, seen.Komi)
	assert.Len(t, seen.Moves, 10)
}

func TestAReviewKeepsWhatItHasWhenItEndsEarly(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	for want, mishap := range map[string]func() error{
		"analyzing move 2":                   func() error { return errors.New("out of memory") },
		"interrupted after 2 of 5 positions": func() error { interrupt(); return nil },
	} {
		study, err := New(parse(t, walls), Plan{Move: sgf.End, All: true})
		require.NoError(t, err)
		engine := script(func(p goban.Position) (gkeabi.Report, error) {
			if len(p.Moves) == 10 && p.Moves[9].Point.Y == 4 {
				return gkeabi.Report{}, mishap()
			}
			return expert(p)
		})
		runCtx := t.Context()
		if want != "analyzing move 2" {
			runCtx = ctx
		}
		assert.ErrorContains(t, study.Run(runCtx, engine.open(t), ignore), want)
		assert.Len(t, study.Evaluations, 2)
	}
}

func TestAReviewSurvivesACrash(t *testing.T) {
	var warnings []string
	crashes := map[int]int{1: 1, 2: 99} // how often, by the number of moves
	engine := script(func(p goban.Position) (gkeabi.Report, error) {
		moves := len(slices.DeleteFunc(p.With().Moves, func(m goban.Move) bool { return m.Kind == goban.Setup }))
		if crashes[moves]--; crashes[moves] >= 0 {
			return gkeabi.Report{}, gkeabi.FailureCrash
		}
		return gkeabi.Report{Move: p.Next().Pass(), Score: new(float64(moves))}, nil
	})
	player := &host.Player{
		Open:    func(ctx context.Context) (*host.Engine, error) { return engine.open(t).Open(ctx) },
		Retries: 1, Warn: func(message string) { warnings = append(warnings, message) },
	}
	study, err := New(parse(t, walls), Plan{Move: sgf.End, All: true})
	require.NoError(t, err)
	assert.ErrorContains(t, study.Run(t.Context(), player, ignore), "analyzing move 2")
	var done []any
	for _, e := range study.Evaluations {
		done = append(done, e.number, toJSON(t, e)["loss"] != nil)
	}
	assert.Equal(t, []any{0, false, 1, true, 3, false, 4, true}, done, "no loss is measured across the gap")
	assert.Len(t, warnings, 2)
}

func TestACountThatContradictsTheEngineIsNamed(t *testing.T) {
	jobs := 0
	study := run(t, func(p goban.Position) (gkeabi.Report, error) {
		if jobs++; jobs == 2 { // the score job
			board, err := goban.NewBoard(p)
			return gkeabi.Report{Status: gkeabi.StatusMap(board, nil)}, err
		}
		return gkeabi.Report{WinRate: new(0.01)}, nil
	}, "(;SZ[5]AB[da:de];B[];W[])", Plan{Move: sgf.End})
	const doubt = "The count of B+20 contradicts the engine's own win rate of 1% for Black"
	assert.Contains(t, study.Text(Style{}), doubt)
	assert.Contains(t, toJSON(t, study.Last())["doubt"], doubt)
}
