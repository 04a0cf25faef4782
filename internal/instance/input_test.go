package instance_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/driver"
	"github.com/gkekit/gkekit/internal/instance"
	"github.com/gkekit/gkekit/internal/wire"
)

func TestBadRequestsGetACodeAndAMessage(t *testing.T) {
	s := open(t, descriptor(passes))
	stone := wire.Move{Kind: 1, Color: 1, X: 2, Y: 2}
	with := func(change func(*wire.Request), items ...wire.Move) func() wire.Code {
		return func() wire.Code {
			request, _ := wire.EncodeRequest(moveRequest())
			change(&request)
			return s.Start(s.h, &request, &append(items, stone)[0], int32(len(items)), new(wire.Job))
		}
	}
	same := func(*wire.Request) {}
	good, _ := wire.EncodeRequest(moveRequest())
	for _, c := range []struct {
		call    func() wire.Code
		code    wire.Code
		message string
	}{
		{func() wire.Code { return s.Start(s.h, nil, nil, 0, new(wire.Job)) }, wire.EArgument, "request is a null pointer"},
		{func() wire.Code { return s.Start(s.h, &good, nil, 1, new(wire.Job)) }, wire.EArgument, "items are a null pointer"},
		{func() wire.Code { return s.Start(s.h, &good, nil, 0, nil) }, wire.EArgument, "job's id is null"},
		{func() wire.Code { return s.Start(s.h, &good, &stone, math.MaxInt32, new(wire.Job)) }, wire.ELimit, "the limit is 65536"},
		{with(func(r *wire.Request) { r.Size = 4 }), wire.ESize, "size field is 4"},
		{with(func(r *wire.Request) { r.Size = 1 << 20 }), wire.ESize, "size field is 1048576"},
		{with(func(r *wire.Request) { r.Size = 12 }), wire.EPosition, "board size 9x0"},
		{with(func(r *wire.Request) { r.Kind = 258 }), wire.EUnsupported, "job kind 258"},
		{with(func(r *wire.Request) { r.Flags = 64 }), wire.EUnsupported, "flags 0x40"},
		{with(func(r *wire.Request) { r.Width = 26 }), wire.EPosition, "must be 2 to 25"},
		{with(func(r *wire.Request) { r.Width, r.Height = 21, 21 }), wire.EUnsupported, "Test cannot play on 21x21: its boards have 2 to 19 lines"},
		{with(func(r *wire.Request) { r.Height = 13 }), wire.EUnsupported, "cannot play on 9x13: its boards are square"},
		{with(func(r *wire.Request) { r.Komi = float32(math.NaN()) }), wire.EArgument, "komi must be from -1000 to 1000, not NaN"},
		{with(same, stone, stone), wire.EPosition, "move 2: Black C7 is on a stone"},
		{with(same, wire.Move{Kind: 1, Color: 257}), wire.EPosition, "item 0 has color 257"},
		{with(same, wire.Move{Kind: 3, Color: 1}), wire.EUnsupported, "item 0 has kind 3"},
		{func() wire.Code { return s.set("level", "11") }, wire.EValue, `takes a whole number from 0 to 10, not "11"`},
		{func() wire.Code { return s.set("depth", "1") }, wire.EOption, "it has level, weights, log_file"},
		{func() wire.Code { return s.set("weights", "caf\xe9") }, wire.EArgument, "not UTF-8"},
		{func() wire.Code { return s.set("weights", strings.Repeat("x", wire.MaxText+1)) }, wire.ELimit, "longer than 4096"},
		{func() wire.Code { return s.SetOption(s.h, nil, nil) }, wire.EArgument, "null pointer"},
	} {
		assert.Equal(t, c.code, c.call(), c.message)
		assert.Contains(t, s.reason(), c.message)
		assert.EqualValues(t, wire.StateDone, s.run(moveRequest()).State)
		assert.Empty(t, s.reason())
	}
}

func TestStaleNamesAreErrors(t *testing.T) {
	s := open(t, descriptor(passes))
	old := s.start(moveRequest())
	s.Work(s.h, old)
	first := s.report(old)
	job := s.start(moveRequest())
	assert.Equal(t, wire.EJob, s.Work(s.h, old))
	assert.Equal(t, wire.EJob, s.Stop(s.h, old))
	assert.Equal(t, wire.OK, s.ResultText(s.h, first.Serial, nil, 0), "the latch outlives its job")
	assert.EqualValues(t, wire.StateWaiting, s.report(job).State)
	assert.Equal(t, wire.EStale, s.ResultText(s.h, first.Serial, nil, 0))

	s.Close(s.h)
	var next wire.Handle
	for range wire.MaxHandles {
		require.Equal(t, wire.OK, s.Open(&next))
		require.NotEqual(t, s.h, next)
	}
	assert.Equal(t, wire.ELimit, s.Open(&next))
	_, err := driver.Open(s.Library)
	assert.ErrorContains(t, err, "too many instances are open: the limit is 256")
	assert.Equal(t, wire.EHandle, s.Close(s.h))
	assert.Equal(t, wire.EHandle, s.Close(0))
}

func TestFaultyDescriptorsAreExplained(t *testing.T) {
	option := func(o gkeabi.Option) func(*gkeabi.Descriptor) {
		return func(d *gkeabi.Descriptor) { d.Options = append(d.Options, o) }
	}
	for message, spoil := range map[string]func(*gkeabi.Descriptor){
		"no Name":              func(d *gkeabi.Descriptor) { d.Name = "" },
		"no New":               func(d *gkeabi.Descriptor) { d.New = nil },
		"sizes 2 to 52":        func(d *gkeabi.Descriptor) { d.MaxSize = 52 },
		"declared twice":       option(gkeabi.BoolOption("level", true, "")),
		`name "a B c"`:         option(gkeabi.BoolOption("a B c", true, "")),
		"has no Type":          option(gkeabi.Option{Name: "x"}),
		"bad default":          option(gkeabi.FloatOption("x", 2, 0, 1, "")),
		"not single lines":     option(gkeabi.ChoiceOption("x", "a", []string{"a", "b\nc"}, "")),
		"of under 256 bytes":   option(gkeabi.TextOption("x", strings.Repeat("x", 256), "")),
		"is not finite":        option(gkeabi.FloatOption("x", 1, 0, math.Inf(1), "")),
		"does not fit in 32 b": option(gkeabi.Option{Name: "x", Type: gkeabi.TypeInt, Max: 1e10}),
	} {
		d := descriptor(passes)
		spoil(&d)
		s := &session{Library: instance.New(d, "")}
		assert.Equal(t, wire.EInternal, s.Open(&s.h))
		assert.Contains(t, s.reason(), message)
	}
}
