package wasmfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// On other targets a thread of Go's runtime asks a goroutine to yield, by setting
// its stack limit to a value that fails the check with which its next function
// begins. WebAssembly has no second thread, so a search would never see its stop
// or its deadline. Here each such check also counts down, and at zero asks the host
// whether time is up, and if so sets that value itself.

// The instructions that are needed.
const (
	opIf        = 0x04
	opElse      = 0x05
	opEnd       = 0x0b
	opReturn    = 0x0f
	opCall      = 0x10
	opLocalGet  = 0x20
	opGlobalGet = 0x23
	opGlobalSet = 0x24
	opI32Load   = 0x28
	opI64Load   = 0x29
	opI64Store  = 0x37
	opI32Const  = 0x41
	opI64Const  = 0x42
	opI32Eqz    = 0x45
	opI32LeU    = 0x4d
	opI64Ne     = 0x52
	opI32Add    = 0x6a
	opI32Sub    = 0x6b
	opI32Or     = 0x72
	opWrap      = 0xa7

	noResult = 0x40
	i32      = 0x7f
)

// What is known of Go's runtime. Its assemblers and cgo rely on the same offsets.
const (
	stackPointer = 1  // a local of every function
	goroutine    = 2  // a global
	stackGuard0  = 16 // the limit that Go functions check
	stackGuard1  = 24 // all ones, except on the scheduler's own stack
)

var (
	stackPreempt = []byte{opI64Const, 0xde, 0x75} // -1314
	// A check begins so. For a large frame it adds a constant, and then it compares.
	checkStart = []byte{opLocalGet, stackPointer, opGlobalGet, goroutine, opWrap, opI32Load, 2, stackGuard0}
	checkEnd   = []byte{opI32LeU, opIf, noResult}
	// Between two questions to the host lie 1,024 calls: 5 µs of small functions,
	// and some milliseconds of a large network's kernels.
	calls = []byte{opI32Const, 0x80, 0x08}
)

// Preempt makes a goroutine yield whenever the import gke.due says so. A loop
// that calls no function still runs to its end.
func (f *File) Preempt() error {
	due := slices.IndexFunc(f.Imports, func(i Import) bool { return i.Module == "gke" && i.Name == "due" })
	if due < 0 {
		return nil // it is no engine, as its exports will show
	}
	counter := binary.AppendUvarint(nil, f.section(globalSection).add(slices.Concat([]byte{i32, 1}, calls, []byte{opEnd})))
	ask := binary.AppendUvarint(nil, uint64(len(f.Imports))+f.section(functionSection).add(binary.AppendUvarint(nil, f.Imports[due].signature)))
	get, set := append([]byte{opGlobalGet}, counter...), append([]byte{opGlobalSet}, counter...)
	count := slices.Concat(
		get, []byte{opI32Const, 1, opI32Sub}, set,
		get, []byte{opI32Eqz, opIf, i32, opCall}, ask, []byte{opElse, opI32Const, 0, opEnd, opI32Or},
	)

	code := f.section(codeSection)
	var bodies []byte
	var functions, checks uint64
	err := code.each(func(r *reader) {
		body := r.sized()
		if at := afterComparison(body); at > 0 {
			body, checks = slices.Concat(body[:at], count, body[at:]), checks+1
		}
		bodies, functions = appendSized(bodies, body), functions+1
	})
	if err != nil {
		return err
	} else if checks < functions/2 {
		return errors.New("this release of Go checks its stacks in a way that gke does not know, so a search could not be stopped")
	}
	code.data = append(binary.AppendUvarint(nil, functions), bodies...)

	g, orReturnFalse := []byte{opGlobalGet, goroutine, opWrap}, []byte{opIf, noResult, opI32Const, 0, opReturn, opEnd}
	code.add(appendSized(nil, slices.Concat(
		[]byte{0}, // locals
		calls, set,
		g, []byte{opI64Load, 3, stackGuard1, opI64Const, 0x7f, opI64Ne}, orReturnFalse,
		binary.AppendUvarint([]byte{opCall}, uint64(due)), []byte{opI32Eqz}, orReturnFalse,
		g, stackPreempt, []byte{opI64Store, 3, stackGuard0, opI32Const, 1, opEnd},
	)))
	return nil
}

// afterComparison returns where a function's check has its answer, or 0 if it has no check.
func afterComparison(body []byte) int {
	_, rest, _ := bytes.Cut(body, checkStart)
	if size, large := bytes.CutPrefix(rest, []byte{opI32Const}); large {
		r := reader{rest: size}
		r.number()
		rest = bytes.TrimPrefix(r.rest, []byte{opI32Add})
	}
	if !bytes.HasPrefix(rest, checkEnd) {
		return 0
	}
	return len(body) - len(rest) + 1
}
