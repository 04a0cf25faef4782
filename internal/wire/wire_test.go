package wire_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

func TestRequestRoundTrip(t *testing.T) {
	want := gkeabi.Request{
		Kind: gkeabi.KindScore, Seed: math.MaxUint32, Threads: 3, MoveOwnership: true,
		Position: goban.Position{
			Size: goban.Size{Width: 9, Height: 13}, Komi: -0.1, Handicap: 2, ToMove: goban.White,
			Rules:     goban.Rules{Scoring: goban.AreaScoring, Ko: goban.SituationalSuperko, Suicide: true},
			Prisoners: goban.Prisoners{ByBlack: 4, ByWhite: 5},
			Moves:     []goban.Move{goban.Empty.Setup(goban.Point{X: 1}), goban.Black.Play(goban.Point{}), goban.White.Pass()},
		},
		Limits: gkeabi.Limits{
			Time: time.Second, Nodes: 1<<40 + 7, UntilStopped: true,
			Clock: &gkeabi.Clock{Main: time.Hour, Increment: time.Second, Period: time.Minute, Periods: 3, Stones: 25},
		},
	}
	request, items := wire.EncodeRequest(want)
	got, refusal := request.Decode(items)
	require.Nil(t, refusal)
	assert.Equal(t, want, got)
}

func TestAShortTimeIsStillALimit(t *testing.T) {
	for _, limit := range []time.Duration{time.Nanosecond, -time.Second} {
		request, _ := wire.EncodeRequest(gkeabi.Request{Limits: gkeabi.Limits{Time: limit}})
		assert.EqualValues(t, 1, request.TimeMs)
	}
}

func TestZeroIsNotUnknown(t *testing.T) {
	board, err := goban.NewBoard(goban.Position{Size: goban.Square(2)})
	require.NoError(t, err)
	corner := goban.Black.Play(goban.Point{})
	for _, want := range []gkeabi.Report{
		{},
		{Score: new(0.0), Range: &gkeabi.Range{}, WinRate: new(0.0), BestMoves: []gkeabi.Candidate{}},
		{
			Move: corner, Nodes: 1 << 33, RootVisits: 1 << 34, Policy: []float64{0.5, -1, 0, 0.25, 0.25},
			Ownership: []float64{1, -1, 0, 0.5}, Status: make([]gkeabi.Status, 4),
			BestMoves: []gkeabi.Candidate{{Move: corner, Value: new(0.0), Ownership: []float64{0, 1, 0, -1}, Variation: []goban.Move{goban.White.Pass()}}},
			Labels:    []gkeabi.Label{{Text: "é"}}, Explanation: "why",
		},
	} {
		encoded, err := wire.EncodeReport(want, board, goban.Black)
		require.NoError(t, err)
		got, _ := encoded.Decode(board.Size())
		assert.Equal(t, want, got)
	}
}

func TestFaultyReportsAreRefused(t *testing.T) {
	board, err := goban.NewBoard(goban.Position{Size: goban.Square(2)})
	require.NoError(t, err)
	for message, report := range map[string]gkeabi.Report{
		"score is NaN":                   {Score: new(math.NaN())},
		"win rate is 55, outside 0 to 1": {WinRate: new(55.0)},
		"Ownership has 3 entries":        {Ownership: make([]float64, 3)},
		"Policy has 4 entries":           {Policy: make([]float64, 4)},
		"policy is -0.5":                 {Policy: []float64{1, 0, 0, -0.5, 0.5}},
		"a move's Ownership has 1":       {BestMoves: []gkeabi.Candidate{{Move: goban.Black.Pass(), Ownership: []float64{0}}}},
		"4 is not a stone's status":      {Status: []gkeabi.Status{0, 0, 0, 4}},
		"a move at 2,0 is off the 2x2":   {Move: goban.Black.Play(goban.Point{X: 2})},
		"a label at 0,-1 is off":         {Labels: []gkeabi.Label{{Point: goban.Point{Y: -1}, Text: "A"}}},
		"not a move that can stand":      {BestMoves: []gkeabi.Candidate{{Move: goban.Black.Resign()}}},
	} {
		_, err := wire.EncodeReport(report, board, goban.Black)
		assert.ErrorContains(t, err, message)
	}
}

func TestDecodeKeepsAHostInsideTheBoard(t *testing.T) {
	offBoard := wire.Move{Kind: 1, Color: 1, X: 7}
	hostile := wire.Report{
		Result:    wire.Result{Has: math.MaxUint32, Score: float32(math.Inf(1)), Move: wire.Move{Kind: 257}},
		Lines:     []wire.Line{{Candidate: wire.Candidate{Move: offBoard}}},
		Ownership: make([]float32, 9), Status: []int32{2, 99, -1, 258}, Territory: []int32{1, 3, -1, 257},
		Labels: []wire.Label{{X: 2}},
	}
	report, territory := hostile.Decode(goban.Square(2))
	assert.Equal(t, gkeabi.Report{
		WinRate: new(0.0), ScoreStdev: new(0.0), Range: &gkeabi.Range{}, BestMoves: []gkeabi.Candidate{}, Status: []gkeabi.Status{gkeabi.Dead, 0, 0, 0},
	}, report)
	assert.Equal(t, []goban.Color{goban.Black, 0, 0, 0}, territory)
}

func TestARangeIsReadAsFinite(t *testing.T) {
	encoded := wire.EncodeOption(gkeabi.FloatOption("x", 1, math.NaN(), math.Inf(1), ""))
	assert.Equal(t, gkeabi.FloatOption("x", 1, 0, math.MaxFloat64, ""), encoded.Decode())
}

func TestTextIsCutBetweenCharacters(t *testing.T) {
	for capacity, want := range []string{"#######", "\x00######", "a\x00#####", "a\x00#####", "a\x00#####", "a碁\x00##", "a碁\x00##"} {
		buffer := []byte("#######")
		assert.EqualValues(t, 4, wire.FillText(&buffer[0], int32(capacity), "a碁"))
		assert.Equal(t, want, string(buffer))
	}
	assert.EqualValues(t, 1, wire.FillText(nil, 0, "a"))
	assert.Equal(t, wire.EArgument, wire.FillText(nil, 1, ""))
	assert.Equal(t, wire.EArgument, wire.FillText(new(byte), -1, ""))
}
