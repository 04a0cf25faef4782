package analysis

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

var whole = Plan{Move: sgf.End, All: true}

// In rows, a move loses as many points as it has rows above it.
const rows = "(;SZ[19]PB[<b>Ann</b>];B[aa];W[be];B[ck];W[ba];B[en]TE[1];W[fb];B[gm])"

// swinging judges rows, and gives whoever has just moved a bonus that grows with the game.
func swinging(p goban.Position) (gkeabi.Report, error) {
	board, err := goban.NewBoard(p)
	score := p.Next().Opponent().Sign() * 15 * float64(len(p.Moves))
	for _, m := range p.Moves {
		score -= m.Color.Sign() * float64(m.Point.Y)
	}
	best := goban.Point{}
	for err == nil && board.At(best) != goban.Empty {
		best.X++
	}
	return gkeabi.Report{Move: p.Next().Play(best), Score: &score}, err
}

func column(t *testing.T, study *Study, key string) (values []any) {
	for _, e := range study.Evaluations {
		values = append(values, toJSON(t, e)[key])
	}
	return values
}

func TestASwingOfTheScoreIsNoGain(t *testing.T) {
	study := run(t, swinging, rows, whole)
	assert.Equal(t, []any{nil, 0.0, 4.0, 10.0, 0.0, 13.0, 1.0, 12.0}, column(t, study, "loss"))
	assert.Equal(t, []any{nil, true, false, false, true, false, false, false}, column(t, study, "agrees"))
	assert.Equal(t, []any{nil, nil, "doubtful", "bad", nil, "very bad", nil, "very bad"}, column(t, study, "grade"))
	assert.Equal(t, map[string]any{
		"B": map[string]any{"moves": 4.0, "mean_loss": 8.75, "agreement": 0.25, "worst": []any{5.0, 7.0, 3.0}},
		"W": map[string]any{"moves": 3.0, "mean_loss": 1.6667, "agreement": 0.3333, "worst": []any{2.0, 6.0}},
	}, toJSON(t, study.Last())["players"])

	tried := run(t, swinging, rows, Plan{Move: 2, WhatIf: []string{"K12"}})
	assert.Equal(t, "Black loses 7.0 points. The engine's choice was B19.", tried.Last().Verdict())
}

func TestAnEngineThatOnlyScoresIsAskedForItsMove(t *testing.T) {
	study, err := New(parse(t, rows), whole)
	require.NoError(t, err)
	require.NoError(t, study.Run(t.Context(), open(t, scorer{}), ignore))
	assert.Equal(t, []any{nil, 0.0, 4.0, 10.0, 0.0, 13.0, 1.0, 12.0}, column(t, study, "loss"))
}

type scorer struct{}

func (scorer) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	report, err := swinging(job.Position)
	if job.Kind != gkeabi.KindMove {
		report.Move = goban.Move{}
	}
	return report, err
}

func TestARangeKnowsWhatItsFirstMoveLost(t *testing.T) {
	study := run(t, swinging, rows, Plan{All: true, From: 3, Move: 5})
	assert.Equal(t, []any{3.0, 4.0, 5.0}, column(t, study, "move_number"))
	assert.Equal(t, []any{10.0, 0.0, 13.0}, column(t, study, "loss"))
}

func TestEachPositionIsThatOfTheRecord(t *testing.T) {
	for _, record := range []string{rows, walls, "(;SZ[9];B[aa];B[bb];W[cc];AB[dd]AE[aa];W[];AW[ee]PL[W])", "(;SZ[9]HA[2]AB[cc][gg];B[aa];W[bb])"} {
		game := parse(t, record)
		study, err := New(game, whole)
		require.NoError(t, err)
		for number := range study.Len() {
			want, err := game.Position(number)
			require.NoError(t, err)
			got := study.position(number)
			assert.Equal(t, want.With(), got.With(), "%s, move %d", record, number)
		}
	}
}

func TestMistakesAreMarkedInTheRecord(t *testing.T) {
	var marks []string
	for _, node := range annotated(t, swinging, rows, whole).MainLine()[1:8] {
		mark := ""
		for _, name := range []string{"DO", "BM", "TE", "HO"} {
			if node.Values(name) != nil {
				mark += name + node.Get(name)
			}
		}
		marks = append(marks, mark)
	}
	assert.Equal(t, []string{"", "DOHO1", "BM1HO1", "", "TE1HO1", "", "BM2HO1"}, marks)
}

func TestThePageShowsEachMistakeBesideTheBetterLine(t *testing.T) {
	data, err := run(t, swinging, rows, whole).HTML()
	require.NoError(t, err)
	page := string(data)
	assert.Contains(t, page, "<polyline")
	assert.Equal(t, 2*5+1, strings.Count(page, `aria-label="The board"`))
	assert.Regexp(t, `(?s)id="move-3".*Black loses 10.0 points, a bad move.*Played: C9.*Better: B19.*id="move-5"`, page)
	assert.Contains(t, page, "&lt;b&gt;Ann")
	assert.NotRegexp(t, `<b>Ann|<script|src=|https?:|%!`, page)
}

func TestAJournalSparesTheJobsThatWereDone(t *testing.T) {
	path, jobs := filepath.Join(t.TempDir(), "journal"), 0
	review := func(stopAt int) *Study {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		study, err := New(parse(t, walls), whole)
		require.NoError(t, err)
		study.Journal, err = OpenJournal(path)
		require.NoError(t, err)
		err = study.Run(ctx, script(func(p goban.Position) (gkeabi.Report, error) {
			if jobs++; jobs == stopAt {
				interrupt()
				return gkeabi.Report{Score: new(99.0)}, nil // a hasty answer
			}
			return expert(p)
		}).open(t), ignore)
		assert.Equal(t, stopAt > 0, err != nil)
		require.NoError(t, study.Journal.Err())
		return study
	}
	review(6)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, data[:len(data)-10], 0o600)) // as when the disk was full
	jobs = 0
	resumed := review(0)
	assert.Equal(t, 9-4, jobs)
	assert.Equal(t, run(t, expert, walls, whole).Text(Style{}), resumed.Text(Style{}))
	review(0)
	assert.Equal(t, 9-4, jobs)
}
