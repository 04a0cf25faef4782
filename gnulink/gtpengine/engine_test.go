package gtpengine_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/host"
)

func TestFeaturesComeFromListCommands(t *testing.T) {
	assert.Equal(t, []gkeabi.Feature{"handicap_bonus", "failure_code", "judge"}, puppet(t).Info().Features)
	info := puppet(t, "name=Deep", "version=2.1", "kata-analyze=", "final_status_list=",
		"boardsize 19=", "boardsize 9=", "boardsize=? unacceptable size").Info()
	assert.Equal(t, []any{"Deep", "2.1", 9, 19}, []any{info.Name, info.Version, info.MinSize, info.MaxSize})
	assert.ElementsMatch(t, []gkeabi.Feature{
		"best_moves", "variations", "win_rate", "progress", "score", "ownership", "dead_stones", "handicap_bonus", "failure_code", "judge",
	}, info.Features)
}

func TestAProgramMayDieOfAnOddSize(t *testing.T) {
	assert.Equal(t, newGame+"genmove B", puppet(t, "boardsize 25=!crash").move(game("")))
}

func TestMovesAreReadInAnyCase(t *testing.T) {
	assert.Equal(t, goban.Black.Pass(), puppet(t, "genmove=PASS").run(moveIn(game(""))).Move)
	assert.Equal(t, goban.Black.Play(goban.Point{X: 8}), puppet(t, "genmove=j9").run(moveIn(game(""))).Move)
	assert.ErrorContains(t, puppet(t, "genmove=I9").fail(moveIn(game(""))), `"I9" is not a vertex`)
}

func TestMuchStderrStallsNothing(t *testing.T) {
	assert.Equal(t, goban.Black.Pass(), puppet(t, "genmove=!shout pass").run(moveIn(game(""))).Move)
}

func TestAProgramThatCrashedOrHungIsNamedAndStartedAgain(t *testing.T) {
	for reply, want := range map[string][]string{
		"!crash out of memory": {gtp.ErrCrashed.Error(), "exit status 1", "out of memory"},
		"!hang":                {gtp.ErrHung.Error(), "genmove W"},
		"!flood":               {gtp.ErrTooLong.Error()},
	} {
		t.Run(reply, func(t *testing.T) {
			t.Parallel()
			l := puppet(t, "genmove W="+reply)
			l.move(game("B:E5 W:C3"))
			request := moveIn(game("B:E5 W:C3 B:pass"))
			if reply == "!hang" {
				require.NoError(t, l.SetOption("timeout", "0.1"))
				request.Limits.Time = time.Millisecond
			}
			err := l.fail(request)
			for _, text := range want {
				assert.ErrorContains(t, err, text)
			}
			require.NoError(t, l.SetOption("timeout", "60"))
			assert.Contains(t, l.move(game("B:E5 W:C3")), newGame+"play B E5; play W C3; genmove B")
		})
	}
}

func TestARefusalIsNotACrash(t *testing.T) {
	l := puppet(t, "genmove W=? not today")
	err := l.fail(moveIn(game("B:E5")))
	assert.ErrorContains(t, err, "not today")
	assert.NotContains(t, err.Error(), gtp.ErrCrashed.Error())
	assert.NotContains(t, l.move(game("")), "list_commands")
}

func TestStopEndsAMoveThatNeverComes(t *testing.T) {
	t.Parallel()
	l := puppet(t, "genmove W=!hang")
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer stop()
		assert.Eventually(t, func() bool { return strings.Contains(l.sent(), "genmove") }, time.Minute, 10*time.Millisecond)
	}()
	result, err := l.Run(ctx, moveIn(game("B:E5")), nil)
	require.NoError(t, err)
	assert.True(t, result.Stopped)
	assert.Equal(t, goban.Black.Pass(), l.run(moveIn(game(""))).Move)
}

func TestLimits(t *testing.T) {
	const s = time.Second
	plain := []string{"time_settings=", "time_left="}
	kata := append([]string{"kata-time_settings=", "kata-get-param=99", "kata-set-param="}, plain...)
	for _, c := range []struct {
		rules      []string
		limits     gkeabi.Limits
		want, lift string
	}{
		{nil, gkeabi.Limits{Time: time.Hour, Nodes: 5}, "", ""},
		{plain, gkeabi.Limits{Time: 90500 * time.Millisecond}, "time_settings 0 90 1; time_left B 90 1; ", "time_settings 0 1 0; "},
		{plain, gkeabi.Limits{Clock: &gkeabi.Clock{Main: -5 * s}}, "time_settings 1 0 0; time_left B 0 0; ", "time_settings 0 1 0; "},
		{
			plain, gkeabi.Limits{Clock: &gkeabi.Clock{Main: 60 * s, Period: 30 * s, Periods: 1, Stones: 5}},
			"time_settings 60 30 5; time_left B 60 0; ", "time_settings 0 1 0; ",
		},
		{
			append(plain, "kgs-time_settings="), gkeabi.Limits{Clock: &gkeabi.Clock{Period: 30 * s, Periods: 3}},
			"kgs-time_settings byoyomi 0 30 3; time_left B 30 3; ", "time_settings 0 1 0; ",
		},
		{
			kata, gkeabi.Limits{Clock: &gkeabi.Clock{Main: 1500 * time.Millisecond, Increment: s}},
			"kata-time_settings fischer 1.5 1; time_left B 1.5 0; ", "time_settings 0 1 0; ",
		},
		{
			kata, gkeabi.Limits{Time: 90500 * time.Millisecond, Nodes: 7},
			"kata-set-param maxTime 90.5; kata-set-param maxVisits 7; ", "kata-set-param maxTime 99; kata-set-param maxVisits 99; ",
		},
	} {
		l := puppet(t, c.rules...)
		l.run(gkeabi.Request{Kind: gkeabi.KindMove, Position: game(""), Limits: c.limits})
		assert.Equal(t, newGame+c.want+"genmove B", l.sent())
		assert.Equal(t, c.lift+"genmove W", l.move(game("B:pass")))
	}
}

func TestScoreAgreesWithTheDeadStones(t *testing.T) {
	l := puppet(t, "final_status_list dead=c3", "final_status_list seki=G7", "final_score=W+100")
	position := game("B:E5 W:C3 B:G7")
	result := l.run(gkeabi.Request{Kind: gkeabi.KindScore, Position: position})
	assert.Equal(t, []goban.Point{position.Moves[1].Point}, result.DeadStones(position.Size))
	assert.Equal(t, gkeabi.Seki, result.Status[position.Size.Index(position.Moves[2].Point)])
	assert.Equal(t, 79+1-6.5, *result.Score)
	assert.Equal(t, &gkeabi.Range{Low: -100, High: 79 + 1 - 6.5}, result.Range, "the program's own score is not hidden")

	assert.Equal(t, -100.0, *puppet(t, "final_score=W+100").run(gkeabi.Request{Kind: gkeabi.KindScore, Position: position}).Score)
}

func TestAnalysisIsTurnedToBlacksSide(t *testing.T) {
	l := puppet(t, "kata-analyze=!stream info move E5 visits 1 winrate 0.9 order 0 pv E5 "+
		"info move C3 visits 9 winrate 0.75 scoreLead 4 order 1 pv C3 D4 ownership"+strings.Repeat(" 0.5", 81))
	for steps, sign := range map[string]float64{"W:E5": 1, "B:E5": -1} {
		position := game(steps)
		result := l.run(gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: position, Limits: gkeabi.Limits{Nodes: 10}})
		require.Len(t, result.BestMoves, 1, "E5 is taken")
		assert.Equal(t, position.Next().Play(goban.Point{X: 2, Y: 6}), result.Move)
		assert.Equal(t, []float64{4 * sign, 0.5 + sign/4, sign / 2}, []float64{*result.Score, *result.WinRate, result.Ownership[0]})
		assert.Len(t, result.BestMoves[0].Variation, 1)
	}
}

func TestAnalysisEndsAndTheConversationGoesOn(t *testing.T) {
	l := puppet(t, "lz-analyze=!stream info move C3 visits 9 winrate 7500 pv C3", "genmove=E5")
	request := gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: game(""), Limits: gkeabi.Limits{Time: time.Millisecond}}
	assert.Equal(t, 0.75, *l.run(request).WinRate, "it waits for a first line, however short the time")

	request.Limits = gkeabi.Limits{UntilStopped: true}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	result, err := l.Run(ctx, request, func(r host.Result) {
		if r.WinRate != nil {
			stop()
		}
	})
	require.NoError(t, err)
	assert.EqualValues(t, 9, result.Nodes)
	assert.Equal(t, goban.Point{X: 4, Y: 4}, l.run(moveIn(game(""))).Move.Point)
}

func TestAFaultyAnalysisFails(t *testing.T) {
	request := gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: game(""), Limits: gkeabi.Limits{Time: time.Millisecond}}
	for reply, want := range map[string]string{"? no net": "no net", "!crash": gtp.ErrCrashed.Error(), "": "no move"} {
		assert.ErrorContains(t, puppet(t, "lz-analyze="+reply).fail(request), want)
	}
	for _, request.Limits = range []gkeabi.Limits{request.Limits, {Nodes: 10}} {
		l := puppet(t, "lz-analyze B 5 avoid=? syntax error", "lz-analyze=!hang")
		require.NoError(t, l.SetOption("timeout", "0.1"))
		assert.ErrorContains(t, l.fail(request), gtp.ErrHung.Error())
	}
}

// BenchmarkMove is the cost of a move job over a program that answers at once.
func BenchmarkMove(b *testing.B) {
	l := puppet(b)
	position := game("")
	for b.Loop() {
		if len(position.Moves) >= 300 {
			position.Moves = nil
		}
		position.Moves = append(position.Moves, l.run(moveIn(position)).Move, goban.White.Pass())
	}
}
