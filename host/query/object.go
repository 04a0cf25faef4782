package query

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// A remark is an error or a warning about a field.
type remark struct{ field, text string }

// An object is a query that is being read. It keeps the first error, and knows
// which fields nobody has asked for.
type object struct {
	fields   map[string]json.RawMessage
	used     map[string]bool
	err      *remark
	warnings []remark
}

func (o *object) fail(field, format string, args ...any) {
	if o.err == nil {
		o.err = &remark{field, fmt.Sprintf(format, args...)}
	}
}

func (o *object) warn(field, format string, args ...any) {
	o.warnings = append(o.warnings, remark{field, fmt.Sprintf(format, args...)})
}

// get decodes a field, and reports whether it is there and of the right type.
func (o *object) get(field string, into any, want string) bool {
	raw, present := o.fields[field]
	if !present {
		return false
	}
	if o.used == nil {
		o.used = map[string]bool{}
	}
	o.used[field] = true
	if string(raw) == "null" || json.Unmarshal(raw, into) != nil {
		o.fail(field, "%s", want)
		return false
	}
	return true
}

func (o *object) require(field string, into any, want string) bool {
	ok := o.get(field, into, want)
	if !ok {
		o.fail(field, "%s", want)
	}
	return ok
}

func (o *object) flag(field string) (value bool) {
	o.get(field, &value, "must be true or false")
	return value
}

// number returns a field that must lie from low to high, or else the fallback.
func number[T int | int64 | float64](o *object, field string, fallback, low, high T) T {
	var value T
	want := fmt.Sprintf("must be a number from %v to %v", low, high)
	if _, fraction := any(value).(float64); !fraction {
		want = fmt.Sprintf("must be a whole number from %v to %v", low, high)
	}
	if !o.get(field, &value, want) {
		return fallback
	} else if value < low || value > high {
		o.fail(field, "%s", want)
		return fallback
	}
	return value
}

func (o *object) unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o.fields)), func(field string) bool { return o.used[field] })
}

// within reads a field that is an object itself, and returns the names in it
// that read has not asked for.
func (o *object) within(field string, read func(*object)) (unused []string) {
	inner := &object{}
	if !o.get(field, &inner.fields, "must be an object") {
		return nil
	}
	if read(inner); inner.err != nil {
		o.fail(field, "%s %s", inner.err.field, inner.err.text)
	}
	return inner.unused()
}
