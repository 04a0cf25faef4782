package gtpserver_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

func TestAnalysisStreamsFromTheMoversSide(t *testing.T) {
	s := start(t, fullEngine())
	s.expect("boardsize 2\nplay b a1")
	const black, white = "info move A2 visits 5 winrate 7500 prior 10000 lcb 7500 order 0 pv A2",
		"info move A2 visits 5 winrate 2500 prior 10000 lcb 2500 order 0 pv A2"
	for command, want := range map[string]string{
		"lz-analyze 1 maxmoves 1":                           white,
		"lz-analyze BLACK 1 maxmoves 1":                     black,
		"lz-analyze b 1 avoid b B2,pass 1":                  black,
		"lz-analyze b 1 allow b a2 9 allow w b1 9":          black,
		"lz-analyze w interval 1 minmoves 9 maxmoves 1":     white,
		"lz-analyze b interval 1 maxmoves 1 ownership true": black,
		"kata-analyze 1 maxmoves 1 ownership true rootInfo true": "info move A2 visits 5 winrate 0.2500 scoreMean -4.0000 scoreLead -4.0000 " +
			"prior 1.0000 lcb 0.2500 order 0 pv A2 rootInfo visits 11 winrate 0.2500 scoreMean -4.0000 scoreLead -4.0000 " +
			"ownership -0.5000 -0.5000 -0.5000 -0.5000",
	} {
		s.send("8 " + command)
		assert.Equal(t, []string{"=8", want}, []string{s.line(), s.line()}, command)
		s.send("9 name")
		assert.Equal(t, []string{"", "=9 Stub", ""}, []string{s.line(), s.line(), s.line()}, "the stream closes first")
	}
	s.expect(`
		lz-analyze b 1 avoid b a1 -> ? syntax error...
		lz-analyze b 1 allow b z9 1 -> ? syntax error...
		lz-analyze interval -> ? syntax error...`)
}

func TestAStreamEndsWithAnEmptyLineOrTheInput(t *testing.T) {
	for _, input := range []string{"lz-analyze 1\n\n", "lz-analyze 1"} {
		assert.Regexp(t, "^=(\ninfo .*| )\n\n$", talk(t, fullEngine(), input))
	}
}

func TestAnEngineWithoutProgressSpeaksOnceAndTheStreamStaysOpen(t *testing.T) {
	s := start(t, over(optimist, gkeabi.FeatureBestMoves, gkeabi.FeatureWinRate))
	s.expect("boardsize 2\nplay b a1\nplay b b2")
	s.send("lz-analyze w")
	assert.Equal(t, []string{"=", "info move pass visits 11 winrate 2500 prior 10000 lcb 2500 order 0 pv pass"}, []string{s.line(), s.line()})
	assert.Equal(t, "Stub", s.ask("name"))
}

func TestGenMoveAnalyzePlays(t *testing.T) {
	assert.Regexp(t, `^=3\ninfo move A19 .* info move B19 .*\nplay A19\n\n=\ninfo move B19 .*ownership.*\nplay B19\n\n\? illegal move\n\n$`,
		talk(t, fullEngine(), "3 lz-genmove_analyze b 50\nkata-genmove_analyze ownership true\nplay b b19"))
}

func TestAFailureEndsAStream(t *testing.T) {
	seen := make(chan struct{})
	s := start(t, over(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		if job.Kind == gkeabi.KindMove {
			return gkeabi.Report{}, errors.New("early")
		}
		job.Limits.UntilStopped = false
		report, _ := optimist(ctx, job)
		job.Publish(report)
		<-seen
		return report, errors.New("late\n\nnews")
	}, gkeabi.Features()...))
	assert.Regexp(t, `^\? .*early`, s.ask("lz-genmove_analyze b"))
	s.send("lz-analyze 1")
	assert.Equal(t, "=", s.line())
	assert.Contains(t, s.line(), "info move")
	close(seen)
	assert.Regexp(t, "^error .*late news$", s.line())
	assert.Empty(t, s.line())
}

func TestPonder(t *testing.T) {
	config, requests := spy()
	config.Ponder = true
	s := start(t, config)
	s.expect("genmove b -> A19")
	assert.Equal(t, gkeabi.KindMove, (<-requests).Kind)
	ponder := <-requests
	assert.Equal(t, []any{gkeabi.KindAnalyze, true, goban.White, 1},
		[]any{ponder.Kind, ponder.Limits.UntilStopped, ponder.Position.Next(), len(ponder.Position.Moves)})
	s.expect("time_left w 10 0\nplay w b19\ngenmove b -> C19")
	assert.Equal(t, gkeabi.KindMove, (<-requests).Kind)

	config, requests = spy()
	talk(t, config, "genmove b\nplay w b19\ngenmove b")
	assert.Len(t, requests, 2, "it ponders only when asked to")
}
