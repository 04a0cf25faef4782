package gkeabi

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The options that every engine of this kit has. Each names a file, and does
// nothing while it is empty.
const (
	// LogFile is what Env.Log and Job.Log append to. It also gets each request,
	// for gke replay, and the account of a crash or a hang.
	LogFile = "log_file"
	// CPUProfile gets the CPU time of all jobs so far, for go tool pprof.
	CPUProfile = "cpu_profile"
	// MemoryProfile gets the heap as it is after each job, for go tool pprof.
	MemoryProfile = "memory_profile"
)

// An OptionType tells a host which control to show.
type OptionType uint8

// The types of option.
const (
	TypeBool OptionType = iota + 1
	TypeInt
	TypeFloat
	TypeChoice
	TypeText
	TypePath
)

// String returns "bool", "int", "float", "choice", "text" or "path".
func (t OptionType) String() string {
	if t < TypeBool || t > TypePath {
		return "unknown"
	}
	return [...]string{"bool", "int", "float", "choice", "text", "path"}[t-1]
}

// An Option is a setting that hosts can list and change. Make one with
// IntOption or one of its siblings.
type Option struct {
	Name, Help string
	Type       OptionType
	Default    string
	Min, Max   float64  // of an int or a float, both ends included
	Choices    []string // of a choice
	// Restart marks an option that New reads. After it changes, the kit closes
	// the engine and makes a new one.
	Restart bool
}

// BoolOption declares a switch.
func BoolOption(name string, value bool, help string) Option {
	return Option{Name: name, Help: help, Type: TypeBool, Default: strconv.FormatBool(value)}
}

// IntOption declares a whole number from low to high, which fit in 32 bits.
func IntOption(name string, value, low, high int, help string) Option {
	return Option{Name: name, Help: help, Type: TypeInt, Default: strconv.Itoa(value), Min: float64(low), Max: float64(high)}
}

// FloatOption declares a number from low to high, which are finite.
func FloatOption(name string, value, low, high float64, help string) Option {
	return Option{Name: name, Help: help, Type: TypeFloat, Default: formatNumber(value), Min: low, Max: high}
}

// ChoiceOption declares one word out of several.
func ChoiceOption(name, value string, choices []string, help string) Option {
	return Option{Name: name, Help: help, Type: TypeChoice, Default: value, Choices: choices}
}

// TextOption declares free text.
func TextOption(name, value, help string) Option {
	return Option{Name: name, Help: help, Type: TypeText, Default: value}
}

// PathOption declares the name of a file or folder.
func PathOption(name, value, help string) Option {
	return Option{Name: name, Help: help, Type: TypePath, Default: value}
}

// WithRestart returns o with Restart set.
func (o Option) WithRestart() Option {
	o.Restart = true
	return o
}

// Accepts says in words which values o takes, such as "a whole number from 1
// to 10".
func (o Option) Accepts() string {
	span := " from " + formatNumber(o.Min) + " to " + formatNumber(o.Max)
	switch o.Type {
	case TypeBool:
		return "true or false"
	case TypeInt:
		return "a whole number" + span
	case TypeFloat:
		return "a number" + span
	case TypeChoice:
		return "one of " + strings.Join(o.Choices, ", ")
	case TypePath:
		return "a path"
	}
	return "text"
}

// Parse checks a value, and returns its standard spelling.
func (o Option) Parse(value string) (string, error) {
	switch o.Type {
	case TypeBool:
		if b, err := strconv.ParseBool(value); err == nil {
			return strconv.FormatBool(b), nil
		}
	case TypeInt:
		if n, err := strconv.ParseInt(value, 10, 32); err == nil && o.Min <= float64(n) && float64(n) <= o.Max {
			return strconv.FormatInt(n, 10), nil
		}
	case TypeFloat:
		if x, err := strconv.ParseFloat(value, 64); err == nil && o.Min <= x && x <= o.Max {
			return formatNumber(x), nil
		}
	case TypeChoice:
		if slices.Contains(o.Choices, value) {
			return value, nil
		}
	default:
		return value, nil
	}
	return "", fmt.Errorf("option %s takes %s, not %.60q", o.Name, o.Accepts(), value)
}

// formatNumber writes plain decimals unless they would run very long.
func formatNumber(x float64) string {
	if text := strconv.FormatFloat(x, 'f', -1, 64); len(text) < 24 {
		return text
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// Options holds a checked value for each declared option. To read a name that
// was not declared is a mistake: it panics, which fails the job.
type Options map[string]string

// Defaults returns the values that a new instance has.
func Defaults(options []Option) Options {
	values := Options{}
	for _, o := range options {
		values[o.Name] = o.Default
	}
	return values
}

// Bool returns the value of a switch.
func (o Options) Bool(name string) bool { return o.Text(name) == "true" }

// Int returns the value of a whole number.
func (o Options) Int(name string) int { return int(o.Float(name)) }

// Float returns the value of a number.
func (o Options) Float(name string) float64 {
	x, _ := strconv.ParseFloat(o.Text(name), 64) // checked when it was set
	return x
}

// Text returns the value of a choice, a text or a path.
func (o Options) Text(name string) string {
	value, declared := o[name]
	if !declared {
		panic(fmt.Sprintf("the option %q is not declared; the descriptor has %s", name, strings.Join(slices.Sorted(maps.Keys(o)), ", ")))
	}
	return value
}
