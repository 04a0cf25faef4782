package checks

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/wire"
)

var optionChecks = []Check{{
	Name:        "options/descriptions",
	Description: "each option has a sound name, type, range, choices and default",
	Advice:      "Fill in GkeOption as gke.h describes it, and write numbers with '.' whatever the locale.",
	Run: func(t *T) {
		var names []string
		for _, o := range t.options(t.open().handle) {
			if !optionName.MatchString(o.name) || slices.Contains(names, o.name) {
				t.Failf("expected a unique name of lower-case letters, digits and '_', got %q", o.name)
			}
			names = append(names, o.name)
			if wanted := o.flaw(); wanted != "" {
				t.Failf("option %s: expected %s, got type %d, default %q, range %q to %q and choices %q",
					o.name, wanted, o.kind, o.initial, o.min, o.max, o.choices)
			}
		}
	},
}, {
	Name:        "options/index",
	Description: "an index outside the list of options is GKE_E_INDEX",
	Advice:      "Test 0 <= index < option_count in gke_option.",
	Run: func(t *T) {
		for _, h := range []wire.Handle{0, t.open().handle} {
			for _, index := range []int32{-1, t.describe(h).OptionCount, math.MaxInt32, math.MinInt32} {
				o := wire.New[wire.Option]()
				t.Step("gke_option with index %d", index).gives(wire.EIndex, t.Option(h, index, o))
			}
		}
	},
}, {
	Name:        "options/defaults",
	Description: "a new instance has the default values that it declares",
	Advice:      "Set each option to its default_value in gke_open.",
	Run: func(t *T) {
		in := t.open()
		for _, o := range t.someOptions(in) {
			if !slices.ContainsFunc(t.Options, func(set string) bool { return strings.HasPrefix(set, o.name+"=") }) {
				in.expectValue(o, o.initial, "of a new instance")
			}
		}
	},
}, {
	Name:        "options/set-and-get",
	Description: "the default, both ends of a range, every choice and any text are taken and read back",
	Advice:      "Accept every value that the option's description allows, and keep a copy of it.",
	Run: func(t *T) {
		in := t.open()
		for _, o := range t.someOptions(in) {
			for _, value := range append(o.goodValues(), o.initial) {
				t.Step("gke_set_option of %s to %q", o.name, value).gives(wire.OK, in.set(o.name, value))
				in.expectValue(o, value, "after it was set")
			}
		}
	},
}, {
	Name:        "options/bad-values",
	Description: "a value that the type, range or choices rule out is GKE_E_VALUE, and changes nothing",
	Advice:      "Parse the whole value and test its range before storing it.",
	Run: func(t *T) {
		in := t.open()
		for _, o := range t.someOptions(in) {
			before := in.get(o.name)
			for _, value := range o.badValues() {
				t.Step("gke_set_option of %s to %q", o.name, value).gives(wire.EValue, in.set(o.name, value))
				in.expectValue(o, before, "after a refusal")
			}
		}
	},
}, {
	Name:        "options/unknown-name",
	Description: "an unknown name is GKE_E_OPTION",
	Advice:      "Return GKE_E_OPTION for any name that gke_option does not list.",
	Run: func(t *T) {
		in := t.open()
		for _, name := range []string{"no_such_option", "", "囲碁"} {
			t.Step("gke_set_option of %q", name).gives(wire.EOption, in.set(name, "1"))
			t.Step("gke_get_option of %q", name).gives(wire.EOption, in.getCall(name)(newBuffer(8).pointer(), 8))
		}
	},
}, {
	Name:        "options/independent",
	Description: "an option of one instance does not change another's",
	Advice:      "Keep option values in the instance. An engine with globals can apply them as each job begins.",
	Run: func(t *T) {
		one, other := t.open(), t.open()
		for _, o := range t.someOptions(one) {
			before := other.get(o.name)
			for _, value := range o.goodValues() {
				t.Step("gke_set_option of %s", o.name).must(one.set(o.name, value))
				other.expectValue(o, before, "after another instance's was set")
			}
		}
	},
}, {
	Name:        "options/during-job",
	Description: "options can be set while a job runs",
	Advice:      "Store the value at once, and let each job take a copy of the options as it starts.",
	Run: func(t *T) {
		in := t.ready()
		options := t.someOptions(in)
		j := in.running()
		for _, o := range options {
			value := in.get(o.name)
			t.Step("gke_set_option of %s during a job", o.name).gives(wire.OK, in.set(o.name, value))
		}
		j.halt()
	},
}}

var optionName = regexp.MustCompile(`^[a-z0-9_]+$`)

type option struct {
	kind                             gkeabi.OptionType
	name, initial, min, max, choices string
}

func (t *T) options(h wire.Handle) (options []option) {
	for i := range min(t.describe(h).OptionCount, wire.MaxList) {
		o := readStruct(t.Step("gke_option"), func(o *wire.Option) wire.Code { return t.Option(h, i, o) })
		t.fieldText("an option's help", o.Help[:])
		options = append(options, option{
			kind:    gkeabi.OptionType(min(max(o.Type, 0), math.MaxUint8)),
			name:    t.fieldText("an option's name", o.Name[:]),
			initial: t.fieldText("an option's default_value", o.DefaultValue[:]),
			min:     t.fieldText("an option's min", o.Min[:]),
			max:     t.fieldText("an option's max", o.Max[:]),
			choices: t.fieldText("an option's choices", o.Choices[:]),
		})
	}
	return options
}

// someOptions skips the check if there are none.
func (t *T) someOptions(in instance) []option {
	options := t.options(in.handle)
	if len(options) == 0 {
		t.Skipf("the engine has no options")
	}
	return options
}

func (in instance) expectValue(o option, want, when string) {
	if got := in.get(o.name); got != want && (!o.isNumber() || float32(number(got)) != float32(number(want))) {
		in.t.Failf("option %s %s: expected %.80q, got %.80q", o.name, when, want, got)
	}
}

func (o option) isNumber() bool { return o.kind == gkeabi.TypeInt || o.kind == gkeabi.TypeFloat }
func (o option) isText() bool   { return o.kind == gkeabi.TypeText || o.kind == gkeabi.TypePath }

// number returns NaN for what is not a finite number.
func number(text string) float64 {
	if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(x, 0) {
		return x
	}
	return math.NaN()
}

func isInt32(text string) bool {
	_, err := strconv.ParseInt(text, 10, 32)
	return err == nil
}

// flaw names the first thing that the description lacks.
func (o option) flaw() string {
	ordered := number(o.min) <= number(o.initial) && number(o.initial) <= number(o.max)
	switch {
	case o.kind == 0:
		return "one of the GKE_OPTION_* types"
	case o.kind > gkeabi.TypePath:
		return "" // of a later revision
	case o.isNumber() && !ordered:
		return "numbers with min <= default <= max"
	case o.kind == gkeabi.TypeInt && (!isInt32(o.min) || !isInt32(o.max) || !isInt32(o.initial)):
		return "whole numbers within 32 bits"
	case !o.isNumber() && o.min+o.max != "":
		return "no range"
	case o.kind != gkeabi.TypeChoice && o.choices != "":
		return "no choices"
	case (o.kind == gkeabi.TypeBool || o.kind == gkeabi.TypeChoice) && !slices.Contains(o.goodValues(), o.initial):
		return "a default that the option takes"
	}
	return ""
}

// wideText has characters of one to four bytes. It is a harmless path too, in
// case an engine acts on it.
func wideText() string { return filepath.Join(os.TempDir(), "gke verify é囲😀.tmp") }

func (o option) goodValues() []string {
	switch {
	case o.kind == gkeabi.TypeBool:
		return []string{"true", "false"}
	case o.kind == gkeabi.TypeChoice:
		return strings.Split(o.choices, "\n")
	case o.isNumber():
		return []string{o.min, o.max}
	case o.isText():
		return []string{wideText(), ""}
	}
	return nil
}

func (o option) badValues() []string {
	beyond := func(end string, sign float64) string {
		step := 1.0
		if o.kind == gkeabi.TypeFloat {
			step = max(math.Abs(number(end))/100, 1)
		}
		return strconv.FormatFloat(number(end)+sign*step, 'f', -1, 64)
	}
	switch o.kind {
	case gkeabi.TypeBool:
		return []string{"perhaps", ""}
	case gkeabi.TypeChoice:
		return []string{"no such choice", o.initial + "\n" + o.initial}
	case gkeabi.TypeInt:
		return []string{beyond(o.min, -1), beyond(o.max, 1), "", "many", o.initial + "x", o.min + ".5", "4294967297"}
	case gkeabi.TypeFloat:
		return []string{beyond(o.min, -1), beyond(o.max, 1), "", "many", o.initial + "x", "nan"}
	}
	return nil
}
