package wire

import (
	"bytes"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Sized is any struct that starts with its size.
type Sized interface {
	Info | Option | Request | Status | Result | Candidate | Label | Judgement
}

// New returns a zeroed struct with its size set, as a caller must pass it.
func New[T Sized]() *T {
	p := new(T)
	*(*uint32)(unsafe.Pointer(p)) = uint32(unsafe.Sizeof(*p))
	return p
}

// shared returns the bytes after the size field that both sides know.
func shared[T Sized](p *T) ([]byte, Code) {
	if p == nil {
		return nil, EArgument
	}
	size := *(*uint32)(unsafe.Pointer(p))
	if size < 8 || size > MaxStruct || size%4 != 0 {
		return nil, ESize
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), min(uintptr(size), unsafe.Sizeof(*p)))[4:], OK
}

// Copy copies a struct between a caller and the library, either way. It
// touches only the bytes that both know, and leaves the size field alone.
func Copy[T Sized](to, from *T) Code {
	target, code := shared(to)
	if code < 0 {
		return code
	}
	source, code := shared(from)
	copy(target, source)
	return code
}

// Fill writes value, whose own size need not be set, into a caller's struct.
func Fill[T Sized](to *T, value T) Code {
	*(*uint32)(unsafe.Pointer(&value)) = uint32(unsafe.Sizeof(value))
	return Copy(to, &value)
}

// Array views a caller's array.
func Array[T any](first *T, count int32) ([]T, Code) {
	if count < 0 || first == nil && count > 0 {
		return nil, EArgument
	}
	return unsafe.Slice(first, count), OK
}

// FillArray writes as many values as fit, and returns how many there are.
func FillArray[T any](first *T, capacity int32, values []T) Code {
	array, code := Array(first, min(capacity, max(int32(len(values)), 1)))
	if code < 0 {
		return code
	}
	copy(array, values)
	return Code(len(values))
}

// ReadText reads a caller's text.
func ReadText(first *byte) (string, Code) {
	if first == nil {
		return "", EArgument
	}
	length := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(first), length)) != 0 {
		if length++; length > MaxText {
			return "", ELimit
		}
	}
	text := unsafe.Slice(first, length)
	if !utf8.Valid(text) {
		return "", EArgument
	}
	return string(text), OK
}

// FillText writes what fits of text into a caller's buffer, and returns its
// whole length.
func FillText(first *byte, capacity int32, text string) Code {
	buffer, code := Array(first, min(capacity, int32(len(text))+1))
	if code < 0 {
		return code
	}
	if len(buffer) > 0 {
		SetText(buffer, text)
	}
	return Code(len(text))
}

// SetText stores what fits of text in a char array, with its NUL.
func SetText(field []byte, text string) {
	field[copy(field, cut(text, len(field)-1))] = 0
}

// Text reads a char array. It copes with a library that breaks the rules.
func Text(field []byte) string {
	text, _, _ := bytes.Cut(field, []byte{0})
	return strings.ToValidUTF8(string(text), "\uFFFD")
}

// CText returns text with a NUL after it, to pass to a library.
func CText(text string) *byte { return &append([]byte(text), 0)[0] }

// CleanText makes any string fit to hand to a host.
func CleanText(text string) string {
	return cut(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD"), MaxReportText)
}

// cut shortens text to at most limit bytes, between two characters.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
