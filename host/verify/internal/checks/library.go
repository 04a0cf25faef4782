package checks

import (
	"bytes"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/wire"
)

var libraryChecks = []Check{{
	Name:        "library/version",
	Description: "gke_version names a revision of the interface",
	Advice:      "Return GKE_VERSION.",
	Run: func(t *T) {
		t.Step("gke_version")
		if v := t.Version(); v < 1 {
			t.Failf("gke_version: expected 1 or more, got %d", v)
		}
	},
}, {
	Name:        "library/describe",
	Description: "the library and an instance give a name, board sizes and a thread count",
	Advice:      "Fill in every field of GkeInfo within the ranges of gke.h, and end each text with a NUL.",
	Run: func(t *T) {
		for _, h := range []wire.Handle{0, t.open().handle} {
			info := t.describe(h)
			t.fieldText("version", info.Version[:])
			t.fieldText("author", info.Author[:])
			if t.fieldText("name", info.Name[:]) == "" {
				t.Failf("name: expected a text, got an empty one")
			}
			t.within("min_board", float64(info.MinBoard), wire.MinBoard, wire.MaxBoard)
			t.within("max_board", float64(info.MaxBoard), float64(info.MinBoard), wire.MaxBoard)
			t.within("max_threads", float64(info.MaxThreads), 1, wire.MaxThreads)
			t.within("option_count", float64(info.OptionCount), 0, wire.MaxList)
		}
	},
}, {
	Name:        "library/features",
	Description: "gke_supports answers 1 or 0, and 0 for a name that it does not know",
	Advice:      "Compare the whole name with the features that you have, and return 0 for all others.",
	Run: func(t *T) {
		for _, h := range []wire.Handle{0, t.open().handle} {
			for _, f := range gkeabi.Features() {
				answer := t.Step("gke_supports of %s", f).succeeds(t.Supports(h, wire.CText(string(f))))
				t.within("gke_supports of "+string(f), float64(answer), 0, 1)
			}
			for _, name := range []string{"", "no_such_feature", "sco", "score_of_a_later_revision", "囲碁"} {
				t.Step("gke_supports of %q", name).gives(0, t.Supports(h, wire.CText(name)))
			}
		}
	},
}, {
	Name:        StartCheck,
	Description: "an instance takes the given options, and its engine starts",
	Advice:      "Let gke_open, a prepare job and gke_close work on their own.",
	Run:         func(t *T) { t.engine() },
}}

// fieldText returns the text in a struct's char array.
func (t *T) fieldText(field string, array []byte) string {
	text := goText(array)
	if !bytes.Contains(array, []byte{0}) || !utf8.ValidString(text) {
		t.Failf("%s: expected UTF-8 and a NUL within %d bytes, got %.80q", field, len(array), text)
	}
	return text
}

func (t *T) within(field string, value, low, high float64) {
	if inside := low <= value && value <= high; !inside { // NaN is outside
		t.Failf("%s: expected %.6g to %.6g, got %.6g", field, low, high, value)
	}
}

// leastHandles is how many instances every library allows.
const leastHandles = 16

var handleChecks = []Check{{
	Name:        "handles/distinct",
	Description: "16 instances can be open at once, each with a handle of its own that is not 0",
	Advice:      "Keep a table of at least 16 instances, and never use 0 as a handle.",
	Run: func(t *T) {
		seen := []wire.Handle{0}
		for n := range leastHandles {
			var h wire.Handle
			t.Step("gke_open of instance %d", n+1).gives(wire.OK, t.Open(&h))
			if slices.Contains(seen, h) {
				t.Failf("gke_open of instance %d: expected a new handle that is not 0, got %d", n+1, h)
			}
			seen = append(seen, t.adopt(h).handle)
		}
	},
}, {
	Name:        "handles/invalid",
	Description: "a handle that was never opened is GKE_E_HANDLE, and so is 0 where it has no meaning",
	Advice:      "Look every handle up in a table before using it. Only describe, supports, option and error take 0.",
	Run: func(t *T) {
		j, r := t.analysed()
		for _, h := range []wire.Handle{0, j.handle ^ 0x40000000, ^j.handle, 0xdeadbeef} {
			for _, c := range j.everyCall(h, j.id, r.Serial) {
				if h != 0 || !c.takesZero {
					t.Step("%s with the handle %#x", c.name, h).gives(wire.EHandle, c.call(newStruct(c.size).pointer()))
				}
			}
		}
	},
}, {
	Name:        "handles/stale",
	Description: "a closed handle is GKE_E_HANDLE, also after others have been opened",
	Advice:      "Put a generation count into each handle, so that a slot that is used again gets a new one.",
	Run: func(t *T) {
		j, r := t.analysed()
		j.close()
		for range 4 {
			for _, c := range j.everyCall(j.handle, j.id, r.Serial) {
				t.Step("%s with a closed handle", c.name).gives(wire.EHandle, c.call(newStruct(c.size).pointer()))
			}
			t.open()
		}
	},
}, {
	Name:        "handles/limit",
	Description: "too many instances are GKE_E_LIMIT, and closing makes room again",
	Advice:      "Return GKE_E_LIMIT from gke_open when the table is full, and free the slot in gke_close.",
	Run: func(t *T) {
		for open := 0; ; open++ {
			var h wire.Handle
			step := t.Step("gke_open with %d open", open)
			if code := t.Open(&h); code < 0 || open == wire.MaxHandles {
				step.gives(wire.ELimit, code)
				break
			}
			t.adopt(h)
		}
		t.Tidy()
		t.Step("gke_open, waiting for room after every instance was closed")
		var h wire.Handle
		for t.Open(&h) == wire.ELimit {
			t.pause()
		}
		t.adopt(h)
	},
}}

// A call is a function with sound arguments, but for the one that it writes to.
type call struct {
	name      string
	size      int // of what it writes to
	numbers   int // of a struct: the bytes before its first text
	takesZero bool
	takesJob  bool
	isPart    bool // of the latched report
	call      func(out unsafe.Pointer) wire.Code
}

// everyCall lists the functions that take a handle, gke_close last.
func (j *job) everyCall(h wire.Handle, id wire.Job, serial uint32) []call {
	t, name, value := j.t, "no_such_option", ""
	if options := t.options(0); len(options) > 0 {
		name, value = options[0].name, options[0].initial
	}
	type out = unsafe.Pointer
	const room = 64
	request := j.query.Request
	return []call{
		{name: "gke_describe", size: sizeOf[wire.Info](), numbers: 20, takesZero: true, call: func(p out) wire.Code { return t.Describe(h, (*wire.Info)(p)) }},
		{name: "gke_supports", takesZero: true, call: func(out) wire.Code { return t.Supports(h, wire.CText("score")) }},
		{name: "gke_option", size: sizeOf[wire.Option](), numbers: 8, takesZero: true, call: func(p out) wire.Code { return t.Option(h, 0, (*wire.Option)(p)) }},
		{name: "gke_error", size: room, takesZero: true, call: func(p out) wire.Code { return t.Error(h, (*byte)(p), room) }},
		{name: "gke_set_option", call: func(out) wire.Code { return t.SetOption(h, wire.CText(name), wire.CText(value)) }},
		{name: "gke_get_option", size: room, call: func(p out) wire.Code { return t.GetOption(h, wire.CText(name), (*byte)(p), room) }},
		{name: "gke_start", size: 4, call: func(p out) wire.Code { return t.Start(h, &request, nil, 0, (*wire.Job)(p)) }},
		{name: "gke_poll", size: sizeOf[wire.Status](), numbers: sizeOf[wire.Status](), takesJob: true, call: func(p out) wire.Code { return t.Poll(h, id, (*wire.Status)(p)) }},
		{name: "gke_result", size: sizeOf[wire.Result](), numbers: sizeOf[wire.Result](), takesJob: true, call: func(p out) wire.Code { return t.Result(h, id, (*wire.Result)(p)) }},
		{name: "gke_stop", takesJob: true, call: func(out) wire.Code { return t.Stop(h, id) }},
		{name: "gke_work", takesJob: true, call: func(out) wire.Code { return t.Work(h, id) }},
		{name: "gke_result_move", size: sizeOf[wire.Candidate](), numbers: sizeOf[wire.Candidate](), isPart: true, call: func(p out) wire.Code {
			return t.ResultMove(h, serial, 0, (*wire.Candidate)(p), nil, 0)
		}},
		{name: "gke_result_map", size: room, isPart: true, call: func(p out) wire.Code { return t.ResultMap(h, serial, wire.MapStatus, p, room/4) }},
		{name: "gke_result_label", size: sizeOf[wire.Label](), numbers: 12, isPart: true, call: func(p out) wire.Code { return t.ResultLabel(h, serial, 0, (*wire.Label)(p)) }},
		{name: "gke_result_text", size: room, isPart: true, call: func(p out) wire.Code { return t.ResultText(h, serial, (*byte)(p), room) }},
		{name: "gke_close", call: func(out) wire.Code { return t.Close(h) }},
	}
}
