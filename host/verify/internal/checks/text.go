package checks

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gkekit/gkekit/internal/wire"
)

var textChecks = []Check{{
	Name:        "text/length",
	Description: "with capacity 0, a text function writes nothing and returns the whole length",
	Advice:      "Always return the whole length without the NUL, so that a host can size its buffer.",
	Run: func(t *T) {
		for _, text := range t.texts() {
			t.Step("%s with no buffer", text.name).gives(wire.Code(len(text.whole)), text.call(nil, 0))
			b, step := newBuffer(0), t.Step("%s with capacity 0", text.name)
			step.gives(wire.Code(len(text.whole)), text.call(b.pointer(), 0))
			step.keptTo(b, 0)
		}
	},
}, {
	Name:        "text/truncation",
	Description: "at every capacity, a text is cut to fit and ends with a NUL",
	Advice:      "Write at most capacity - 1 bytes and a NUL, and return the whole length.",
	Run: func(t *T) {
		t.cutTexts(func(step Step, got, want string) {
			if !strings.HasPrefix(got, want) {
				t.Failf("%s: expected %q and a NUL, got %q", step.what, want, got)
			}
		})
	},
}, {
	Name:        "text/whole-characters",
	Description: "a text is never cut inside a character",
	Advice:      "When a text does not fit, step back over UTF-8 continuation bytes before writing the NUL.",
	Run: func(t *T) {
		t.cutTexts(func(step Step, got, want string) {
			if got != want {
				t.Failf("%s: expected %q, got %q", step.what, want, got)
			}
		})
	},
}, {
	Name:        "text/not-utf8",
	Description: "input that is not UTF-8 is GKE_E_ARGUMENT",
	Advice:      "Validate every name and value as UTF-8 before using it.",
	Run: func(t *T) {
		in := t.open()
		name, found := in.textOption()
		for _, bad := range []string{"caf\xe9", "\x80", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe5\x9b"} {
			t.Step("gke_supports of %q", bad).gives(wire.EArgument, t.Supports(in.handle, wire.CText(bad)))
			if found {
				t.Step("gke_set_option of %s to %q", name, bad).gives(wire.EArgument, in.set(name, bad))
			}
		}
	},
}, {
	Name:        "text/limit",
	Description: "input of GKE_MAX_TEXT bytes is taken, and more is GKE_E_LIMIT",
	Advice:      "Measure input with strnlen(text, GKE_MAX_TEXT + 1), and leave room for the NUL.",
	Run: func(t *T) {
		in, longest := t.open(), strings.Repeat("x", wire.MaxText)
		t.Step("gke_supports of %d bytes", wire.MaxText).gives(0, t.Supports(in.handle, wire.CText(longest)))
		t.Step("gke_supports of %d bytes", wire.MaxText+1).gives(wire.ELimit, t.Supports(in.handle, wire.CText(longest+"x")))
		if name, found := in.textOption(); found {
			t.Step("gke_set_option of %s to %d bytes", name, wire.MaxText).gives(wire.OK, in.set(name, longest))
			t.Step("gke_set_option of %s to a megabyte", name).gives(wire.ELimit, in.set(name, strings.Repeat(longest, 256)))
			in.expectValue(option{name: name}, longest, "at its longest")
		}
	},
}, {
	Name:        "text/error",
	Description: "gke_error says why the last call was refused, and is empty after a success",
	Advice:      "Set the instance's error text in every gke_set_option and gke_start, to empty on success.",
	Run: func(t *T) {
		in, bad := t.open(), t.short()
		bad.Width = 0
		expect := func(after string, refused bool) {
			if text := in.lastError(); refused && (text == "" || !utf8.ValidString(text)) {
				t.Failf("gke_error after %s: expected a reason in UTF-8, got %q", after, text)
			} else if !refused && text != "" {
				t.Failf("gke_error after %s: expected an empty text, got %q", after, text)
			}
		}
		expect("gke_open", false)
		in.set("no_such_option", "1")
		expect("a refused gke_set_option", true)
		in.start(t.short()).stop()
		expect("a successful gke_start", false)
		in.offer(bad)
		expect("a refused gke_start", true)
		t.Step("gke_error of a sound library").gives(0, t.Error(0, nil, 0))
	},
}}

func (in instance) textOption() (name string, found bool) {
	options := in.t.options(in.handle)
	if i := slices.IndexFunc(options, option.isText); i >= 0 {
		return options[i].name, true
	}
	return "", false
}

// A textSource is a function that writes text, and all that it has to say.
type textSource struct {
	name  string
	call  arrayCall
	whole string
}

// texts gives each text function something to say.
func (t *T) texts() []textSource {
	j, r := t.analysed()
	texts := []textSource{{name: "gke_result_text", call: j.textCall(r.Serial)}, {name: "gke_error", call: j.errorCall}}
	if name, found := j.textOption(); found {
		t.Step("gke_set_option of %s", name).must(j.set(name, wideText()))
		texts = append(texts, textSource{name: "gke_get_option", call: j.getCall(name)})
	} else if options := t.options(j.handle); len(options) > 0 {
		texts = append(texts, textSource{name: "gke_get_option", call: j.getCall(options[0].name)})
	}
	j.set("é囲😀", "1")
	for i, text := range texts {
		texts[i].whole = readText(t.Step("%s", text.name), text.call)
	}
	return texts
}

// cutTexts reads each text at every capacity.
func (t *T) cutTexts(judge func(step Step, got, want string)) {
	for _, text := range t.texts() {
		for capacity := 1; capacity <= len(text.whole)+2; capacity++ {
			if capacity > 100 { // and the end of a long one
				capacity = max(capacity, len(text.whole)-4)
			}
			b, step := newBuffer(capacity), t.Step("%s with capacity %d", text.name, capacity)
			step.gives(wire.Code(len(text.whole)), text.call(b.pointer(), int32(capacity)))
			step.keptTo(b, capacity)
			got := goText(b.bytes(capacity))
			if len(got) == capacity {
				t.Failf("%s: expected a NUL, got %q", step.what, got)
			}
			fits := min(capacity-1, len(text.whole))
			for fits > 0 && fits < len(text.whole) && !utf8.RuneStart(text.whole[fits]) {
				fits--
			}
			judge(step, got, text.whole[:fits])
		}
	}
}
