package checks

import (
	"bytes"
	"unsafe"

	"github.com/gkekit/gkekit/internal/wire"
)

const (
	guardByte   = 0xa5 // as a field it is no valid kind, count or flag
	guardBefore = 64
	// guardAfter holds the whole of a struct, a map or an option's value, so
	// that an engine that ignores a capacity does not wreck the verifier.
	guardAfter = wire.MaxText + 64
)

// A buffer is memory for the engine to fill, with guard bytes in and round it.
type buffer struct{ all []byte }

func newBuffer(size int) buffer {
	words := make([]uint32, (guardBefore+size+guardAfter)/4+1) // for alignment
	all := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 4*len(words))
	for i := range all {
		all[i] = guardByte
	}
	return buffer{all}
}

// newStruct returns a zeroed struct of so many bytes, with its size field set.
func newStruct(size int) buffer {
	b := newBuffer(size)
	clear(b.bytes(size))
	*b.sizeField() = uint32(size)
	return b
}

func (b buffer) pointer() unsafe.Pointer { return unsafe.Pointer(&b.all[guardBefore]) }
func (b buffer) bytes(n int) []byte      { return b.all[guardBefore:][:n] }
func (b buffer) sizeField() *uint32      { return (*uint32)(b.pointer()) }

// keptTo fails the check if the call wrote outside the first n bytes.
func (s Step) keptTo(b buffer, n int) {
	for i, c := range b.all {
		if offset := i - guardBefore; c != guardByte && (offset < 0 || offset >= n) {
			s.t.end(Fail, "Write no byte beyond a struct's size or a buffer's capacity.",
				"%s: expected at most %d bytes to be written, but byte %d changed", s.what, n, offset)
		}
	}
}

func sizeOf[E any]() int {
	var e E
	return int(unsafe.Sizeof(e))
}

// readStruct has the engine fill in a guarded struct.
func readStruct[S any](s Step, call func(*S) wire.Code) S {
	b := newStruct(sizeOf[S]())
	s.must(call((*S)(b.pointer())))
	s.keptTo(b, sizeOf[S]())
	return *(*S)(b.pointer())
}

// An arrayCall fills an array or a text, and returns its whole length.
type arrayCall func(array unsafe.Pointer, capacity int32) wire.Code

// readArray has the engine fill in a guarded array of at most so many entries.
func readArray[E any](s Step, most int, call arrayCall) []E {
	b := newBuffer(most * sizeOf[E]())
	n := s.must(call(b.pointer(), int32(most)))
	s.keptTo(b, most*sizeOf[E]())
	if n > most {
		s.t.blockedf("%s: expected a length of at most %d, got %d", s.what, most, n)
	}
	return append([]E(nil), unsafe.Slice((*E)(b.pointer()), n)...)
}

// readText reads a text that does not change meanwhile.
func readText(s Step, call arrayCall) string {
	b := newBuffer(256)
	n := s.must(call(b.pointer(), 256))
	s.keptTo(b, 256)
	switch {
	case n > wire.MaxReportText:
		s.t.blockedf("%s: expected a length of at most %d, got %d", s.what, wire.MaxReportText, n)
	case n >= 256:
		return string(readArray[byte](s, n+1, call))
	}
	return string(b.bytes(n))
}

// goText returns what stands before the NUL. Unlike wire.Text it fixes nothing.
func goText(array []byte) string {
	text, _, _ := bytes.Cut(array, []byte{0})
	return string(text)
}
