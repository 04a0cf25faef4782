package checks

import (
	"bytes"
	"math"
	"slices"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

var memoryChecks = []Check{{
	Name:        "memory/null-pointers",
	Description: "a null pointer is GKE_E_ARGUMENT",
	Advice:      "Test every pointer before using it. Only an array whose count is 0 may be null.",
	Run: func(t *T) {
		j, r := t.analysed()
		null := func(what string) Step { return t.Step("%s with a null pointer", what) }
		for _, c := range j.structCalls(r) {
			null(c.name).gives(wire.EArgument, c.call(nil))
		}
		for _, a := range j.arrays(r) {
			null(a.name).gives(wire.EArgument, a.call(nil, 8))
		}
		var id wire.Job
		null("gke_open").gives(wire.EArgument, t.Open(nil))
		null("gke_supports").gives(wire.EArgument, t.Supports(j.handle, nil))
		null("gke_start's request").gives(wire.EArgument, t.Start(j.handle, nil, nil, 0, &id))
		null("gke_start's items").gives(wire.EArgument, t.Start(j.handle, &j.query.Request, nil, 1, &id))
		null("gke_start's job").gives(wire.EArgument, t.Start(j.handle, &j.query.Request, nil, 0, nil))
		null("gke_set_option's name").gives(wire.EArgument, t.SetOption(j.handle, nil, wire.CText("1")))
		null("gke_get_option's name").gives(wire.EArgument, t.GetOption(j.handle, nil, nil, 0))
		for _, o := range t.options(j.handle) {
			null("gke_set_option's value").gives(wire.EArgument, t.SetOption(j.handle, wire.CText(o.name), nil))
		}
		j.answer(gkeabi.KindMove, t.easy(goban.Black), quick) // it is still usable
	},
}, {
	Name:        "memory/negative-counts",
	Description: "a negative count or capacity is GKE_E_ARGUMENT",
	Advice:      "Counts and capacities are signed: refuse those below 0 before converting them to a size.",
	Run: func(t *T) {
		j, r := t.analysed()
		for _, n := range []int32{-1, math.MinInt32} {
			for _, a := range j.arrays(r) {
				t.Step("%s with capacity %d", a.name, n).gives(wire.EArgument, a.call(newBuffer(0).pointer(), n))
			}
			var id wire.Job
			t.Step("gke_start with %d items", n).gives(wire.EArgument, t.Start(j.handle, &j.query.Request, &j.query.items[0], n, &id))
		}
	},
}, {
	Name:        "memory/failed-call",
	Description: "a call that fails writes to none of its arguments",
	Advice:      "Finish all checks before the first write.",
	Run: func(t *T) {
		j, r := t.analysed()
		j.query.Width = 0 // for gke_start to refuse
		for _, c := range slices.Concat(j.everyCall(^j.handle, j.id, r.Serial), j.everyCall(j.handle, ^j.id, ^r.Serial)) {
			if c.size == 0 {
				continue
			}
			b := newBuffer(c.size)
			*b.sizeField() = uint32(c.size)
			before, step := slices.Clone(b.all), t.Step("%s, to be refused", c.name)
			if code := c.call(b.pointer()); code < 0 && !bytes.Equal(b.all, before) {
				t.Failf("%s: expected its argument to be untouched after %s, but it changed", step.what, codeName(code))
			}
		}
	},
}, {
	Name:        "memory/input-not-kept",
	Description: "gke_start neither changes its request and items nor reads them after it returns",
	Advice:      "Copy the request and the items in gke_start: the host may free them at once.",
	Run: func(t *T) {
		in := t.ready()
		in.answer(gkeabi.KindMove, t.easy(goban.White), quick) // finds how long the engine needs
		q := t.limited(gkeabi.KindMove, t.easy(goban.White), thorough)
		items := slices.Clone(q.items)
		j := in.start(q)
		if j.query.Request != q.Request || !slices.Equal(q.items, items) {
			t.Failf("gke_start: expected its request and items to be untouched, but they changed")
		}
		j.query.Request = wire.Request{}
		clear(j.query.items)
		if j.lend(1); j.finish() == wire.StateDone {
			t.legalMove("after the request was overwritten", j.report())
		}
	},
}, {
	Name:        "memory/map-capacity",
	Description: "a map is cut to the capacity, and its whole length is returned",
	Advice:      "Copy min(capacity, width * height) entries, and return width * height.",
	Run:         func(t *T) { t.cutArrays("gke_result_map", 4) },
}, {
	Name:        "memory/variation-capacity",
	Description: "a variation is cut to the capacity, and its whole length is returned",
	Advice:      "Copy no more moves than the capacity, and return the length of the whole variation.",
	Run:         func(t *T) { t.cutArrays("gke_result_move", sizeOf[wire.Move]()) },
}, {
	Name:        "structs/invalid-size",
	Description: "a size below 8, above GKE_MAX_STRUCT or not a multiple of 4 is GKE_E_SIZE",
	Advice:      "Test the size field of every struct before reading or writing the rest.",
	Run: func(t *T) {
		j, r := t.analysed()
		start := call{name: "gke_start", size: sizeOf[wire.Request](), call: j.startFrom}
		for _, c := range append(j.structCalls(r), start) {
			for _, size := range []uint32{0, 4, 7, uint32(c.size) - 1, uint32(c.size) + 2, wire.MaxStruct + 4, 1 << 31, math.MaxUint32 - 3} {
				b := newStruct(c.size)
				if c.name == start.name {
					*(*wire.Request)(b.pointer()) = j.query.Request
				}
				*b.sizeField() = size
				t.Step("%s with size %d", c.name, size).gives(wire.ESize, c.call(b.pointer()))
			}
		}
	},
}, {
	Name:        "structs/short-output",
	Description: "an older host's shorter struct is filled as far as it goes",
	Advice:      "Fill in a struct of your own, and copy min(size, sizeof) bytes of it.",
	Run: func(t *T) {
		j, r := t.analysed()
		for _, c := range j.structCalls(r) {
			whole := newStruct(c.size)
			t.Step("%s", c.name).must(c.call(whole.pointer()))
			for size := 8; size < c.size; size += 4 {
				b, step := newStruct(size), t.Step("%s with size %d", c.name, size)
				step.succeeds(c.call(b.pointer()))
				step.keptTo(b, size)
				*whole.sizeField() = uint32(size)
				if n := min(size, c.numbers); !bytes.Equal(b.bytes(n), whole.bytes(n)) {
					t.Failf("%s: expected the bytes %x, got %x", step.what, whole.bytes(n), b.bytes(n))
				}
			}
		}
	},
}, {
	Name:        "structs/long-output",
	Description: "a newer host's longer struct keeps its size and its unknown fields",
	Advice:      "Copy min(size, sizeof) bytes, and never write the size field or clear the rest.",
	Run: func(t *T) {
		j, r := t.analysed()
		for _, c := range j.structCalls(r) {
			// An engine of a later revision may know more fields than we do.
			known := c.size
			if t.Version() > wire.Version {
				known = wire.MaxStruct / 2
			}
			for _, size := range []uint32{uint32(c.size) + 4, wire.MaxStruct} {
				b, step := newBuffer(wire.MaxStruct), t.Step("%s with size %d", c.name, size)
				clear(b.bytes(c.size))
				*b.sizeField() = size
				step.succeeds(c.call(b.pointer()))
				step.keptTo(b, min(known, int(size)))
				if got := *b.sizeField(); got != size {
					t.Failf("%s: expected the size field to stay, got %d", step.what, got)
				}
			}
		}
	},
}, {
	Name:        "structs/short-request",
	Description: "the fields that an older host's request lacks are read as 0",
	Advice:      "Copy min(size, sizeof) bytes of the request into a zeroed one of your own.",
	Run: func(t *T) {
		in, q := t.open(), t.short()
		for size := int(unsafe.Offsetof(q.ToMove)); size < sizeOf[wire.Request](); size += 4 {
			b := newBuffer(size)
			q.Size = uint32(size)
			copy(b.bytes(size), unsafe.Slice((*byte)(unsafe.Pointer(&q.Request)), size))
			t.Step("gke_start with size %d and rubbish after it", size).succeeds(in.startFrom(b.pointer()))
		}
	},
}, {
	Name:        "structs/long-request",
	Description: "the fields of a newer host's request that the engine does not know are ignored",
	Advice:      "Take any valid size, and read only the fields that you know.",
	Run: func(t *T) {
		in, q := t.open(), t.short()
		for _, size := range []int{sizeOf[wire.Request]() + 4, wire.MaxStruct} {
			b := newBuffer(size)
			if t.Version() > wire.Version { // it may know more fields than we do
				clear(b.bytes(size))
			}
			q.Size = uint32(size)
			*(*wire.Request)(b.pointer()) = q.Request
			t.Step("gke_start with size %d", size).succeeds(in.startFrom(b.pointer()))
		}
	},
}}

// startFrom is offer for a request in raw memory, on an empty board.
func (in instance) startFrom(request unsafe.Pointer) wire.Code {
	var id wire.Job
	code := in.t.Start(in.handle, (*wire.Request)(request), nil, 0, &id)
	if code >= 0 {
		in.t.Stop(in.handle, id)
	}
	return code
}

// structCalls lists the calls that can fill in a struct, with r latched.
func (j *job) structCalls(r *report) []call {
	available := map[string]bool{
		"gke_option": j.t.describe(j.handle).OptionCount > 0, "gke_result_move": r.MoveCount > 0, "gke_result_label": r.LabelCount > 0,
	}
	return slices.DeleteFunc(j.everyCall(j.handle, j.id, r.Serial), func(c call) bool {
		ok, depends := available[c.name]
		return c.numbers == 0 || depends && !ok
	})
}

// An array is a call that can fill an array or a text.
type array struct {
	name string
	call arrayCall
}

func (j *job) arrays(r *report) []array {
	arrays := []array{{"gke_result_text", j.textCall(r.Serial)}, {"gke_error", j.errorCall}}
	for which := int32(wire.MapOwnership); which <= wire.MapTerritory; which++ {
		arrays = append(arrays, array{"gke_result_map", j.mapCall(r.Serial, which)})
	}
	if r.policy != nil {
		arrays = append(arrays, array{"gke_result_map", j.mapCall(r.Serial, wire.MapPolicy)})
	}
	if r.MoveCount > 0 {
		arrays = append(arrays, array{"gke_result_move", j.variationCall(r.Serial, 0)})
	}
	if options := j.t.options(j.handle); len(options) > 0 {
		arrays = append(arrays, array{"gke_get_option", j.getCall(options[0].name)})
	}
	return arrays
}

// cutArrays reads a function's arrays at capacities round their length.
func (t *T) cutArrays(function string, entrySize int) {
	j, r := t.analysed()
	for _, a := range j.arrays(r) {
		if a.name != function {
			continue
		}
		length := min(t.Step("%s with no array", a.name).succeeds(a.call(nil, 0)), wire.MaxList)
		whole := newBuffer(length * entrySize)
		t.Step("%s", a.name).must(a.call(whole.pointer(), int32(length)))
		for _, capacity := range []int{0, 1, length / 2, max(length-1, 0), length, length + 3} {
			b, step := newBuffer(capacity*entrySize), t.Step("%s with capacity %d", a.name, capacity)
			step.gives(wire.Code(length), a.call(b.pointer(), int32(capacity)))
			n := min(capacity, length) * entrySize
			if step.keptTo(b, n); !bytes.Equal(b.bytes(n), whole.bytes(n)) {
				t.Failf("%s: expected the first entries of the whole, got others", step.what)
			}
		}
	}
}
