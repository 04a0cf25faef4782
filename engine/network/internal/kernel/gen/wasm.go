package main

import (
	"fmt"
	"slices"
)

// wasm is the machine for WebAssembly's 128-bit SIMD. Go assembles none of that,
// so the kernels are a module of their own, which shares Go's memory. Words, fields
// and the halves of vectors are locals, and the browser gives them registers.
type wasm struct {
	*listing
	instructions []instruction
	bodies       [][]byte
	halves       int // of a vector that are in use
}

// fields are those of the operands, which have eight bytes each.
var fields = []field{"dst", "src", "dstStride", "srcStride", "rows", "width", "scratch", "first", "second", "line", "columns", "units", "add"}

// Local 0 points to the operands. The words follow, the fields, and the vectors.
const (
	firstField  = 16
	firstVector = 32
	firstHeld   = firstVector + 32
	locals      = firstHeld + 16
)

// A simd is an instruction's number after the prefix.
type simd int

const (
	loadAll    simd = 0x00
	loadSplat  simd = 0x09
	storeAll   simd = 0x0b
	zeros      simd = 0x0c
	shuffle    simd = 0x0d
	storeLane  simd = 0x5a
	shiftLanes simd = 0xab
	dotPairs   simd = 0xba
	roots      simd = 0xe3
	toFloats   simd = 0xfa
)

// The minimum and maximum are those that x86 has one instruction for.
var simdOperations = [...]simd{
	add: 0xe4, subtract: 0xe5, multiply: 0xe6, divide: 0xe7, minimum: 0xea, maximum: 0xeb, addIntegers: 0xae, xor: 0x51,
}

// A value is code that leaves something on the stack.
type value []byte

func (op simd) of(operands ...value) value {
	return slices.Concat(slices.Concat(operands...), value{0xfd}, unsigned(int(op)))
}

func (op operation) of(x, y value) value {
	if op == minimum || op == maximum { // they keep a NaN in their first operand
		x, y = y, x
	}
	return simdOperations[op].of(x, y)
}

var zero = append(zeros.of(), make(value, 16)...)

// pick takes the given pieces, of so many bytes, from x and then y.
func pick(x, y value, size int, pieces ...int) value {
	code := shuffle.of(x, y)
	for i := range 16 {
		code = append(code, byte(pieces[i/size]*size+i%size))
	}
	return code
}

func local(i int) value { return append(value{opLocalGet}, unsigned(i)...) }

func (m *wasm) write(code ...value) {
	m.instructions = append(m.instructions, instruction{code: slices.Concat(code...)})
}

func (m *wasm) assign(i int, x value) { m.write(x, value{opLocalSet}, unsigned(i)) }

func (m *wasm) enter(string) {
	m.instructions, m.halves = nil, 2
	for i, f := range fields {
		m.set(f, slices.Concat(local(0), value{opLoad, 2}, unsigned(8*i)))
	}
	m.set(scratch, field("scratch"))
}

func (m *wasm) leave() {
	declared := list([]byte{firstVector - 1, i32}, []byte{locals - firstVector, v128})
	m.bodies = append(m.bodies, slices.Concat(declared, structure(m.instructions, nil), []byte{opEnd}))
}

func wordLocal(x any) int {
	if f, ok := x.(field); ok {
		return firstField + slices.Index(fields, f)
	}
	return int(x.(word))
}

func number(x any) value {
	switch x := x.(type) {
	case int:
		return append(value{opConst}, signed(x)...)
	case value:
		return x
	}
	return local(wordLocal(x))
}

func sum(x, y any) value { return slices.Concat(number(x), number(y), value{0x6a}) }

func (m *wasm) set(to, source any)     { m.assign(wordLocal(to), number(source)) }
func (m *wasm) advance(to, source any) { m.set(to, sum(to, source)) }
func (m *wasm) label(name string)      { m.instructions = append(m.instructions, instruction{label: name}) }
func (m *wasm) prefetch(memory)        {}

func (m *wasm) jump(label string) {
	m.instructions = append(m.instructions, instruction{[]byte{opBranch}, label})
}

func (m *wasm) jumpIf(x any, c condition, source any, label string) {
	compare := map[condition]byte{equal: 0x46, less: 0x48, greater: 0x4a}[c]
	m.instructions = append(m.instructions, instruction{slices.Concat(number(x), number(source), value{compare, opBranchIf}), label})
}

// at is a load from memory, or with a value a store.
func (op simd) at(place memory, offset int, stored ...value) value {
	address := number(place.base)
	if place.index != 0 {
		address = sum(place.base, place.index)
	}
	return slices.Concat(op.of(address, slices.Concat(stored...)), value{2}, unsigned(place.offset+offset))
}

func (m *wasm) half(source any, i int) value {
	switch x := source.(type) {
	case vector:
		return local(firstVector + 2*int(x) + i)
	case constant:
		if held := slices.Index(m.held, x); held >= 0 {
			return local(firstHeld + held)
		}
		return loadAll.at(m.place(x), 0)
	}
	return loadAll.at(source.(memory), 16*i)
}

// each sets each half of a vector to what f makes of that half of the sources.
func (m *wasm) each(to vector, f func(x []value) value, sources ...any) {
	for i := range m.halves {
		var halves []value
		for _, source := range sources {
			halves = append(halves, m.half(source, i))
		}
		m.assign(firstVector+2*int(to)+i, f(halves))
	}
}

func (m *wasm) load(to vector, source any) { m.each(to, func(x []value) value { return x[0] }, source) }

func (m *wasm) store(to memory, v vector) {
	for i := range m.halves {
		m.write(storeAll.at(to, 16*i, m.half(v, i)))
	}
}

func (m *wasm) do(op operation, to, x vector, source any) {
	m.each(to, func(x []value) value { return op.of(x[0], x[1]) }, x, source)
}

func productPlus(x []value) value { return add.of(multiply.of(x[0], x[1]), x[2]) }

func (m *wasm) addProduct(v, x vector, source any)  { m.each(v, productPlus, x, source, v) }
func (m *wasm) multiplyAdd(v, x vector, source any) { m.each(v, productPlus, v, x, source) }
func (m *wasm) storeOne(to memory, v vector)        { m.write(storeLane.at(to, 0, m.half(v, 0)), value{0}) }

func (m *wasm) squareRoot(v vector) { m.each(v, func(x []value) value { return roots.of(x[0]) }, v) }

func (m *wasm) shiftLeft(v vector, bits int) {
	m.each(v, func(x []value) value { return shiftLanes.of(x[0], number(bits)) }, v)
}

func (m *wasm) pair(v, high vector) {
	m.shiftLeft(high, 16)
	m.each(v, func(x []value) value { return pick(x[0], x[1], 2, 0, 9, 2, 11, 4, 13, 6, 15) }, v, high)
}

func (m *wasm) fold(op operation, v, spare vector, distance int) {
	for i := range 2 {
		x, d := m.half(v, i^distance/4), distance%4
		m.assign(firstVector+2*int(spare)+i, pick(x, x, 4, d, 1^d, 2^d, 3^d))
	}
	m.do(op, v, v, spare)
}

func (m *wasm) broadcast(to vector, from memory) {
	m.each(to, func([]value) value { return loadSplat.at(from, 0) })
}

func (m *wasm) hold(constants []constant) {
	constants = constants[:min(len(constants), locals-firstHeld)]
	for i, x := range constants {
		m.assign(firstHeld+i, m.half(x, 0))
	}
	m.held = constants
}

// With both halves, eight vectors would be more than x86 has registers.
func (m *wasm) narrow() int {
	m.halves = 1
	return vectorSize / 2
}

// There is no prefetch, so warm reads a byte of each cache line. In one burst, many
// of those misses overlap.
func (m *wasm) warm(start, stride field, rows int) {
	assembler{m, m.listing}.eachLine("warm", func() {
		m.set(src, sum(start, column))
		for range rows {
			m.write(number(src), value{opLoadByte, 0, 0, opDrop})
			m.advance(src, stride)
		}
	})
}

// A product takes half a panel at a time, so a row has one vector of sums. With a
// fifth row, or with two steps in one round of the loop, Node 20 runs out of registers.
func (*wasm) blockRows(bool) int { return 4 }

// The words of a product. Those from firstRow on run along the rows.
const (
	panel    = first
	left     = second
	firstRow = scratch + 1
)

const weights, factor vector = 14, 15

func (m *wasm) product(rows int, rounded bool) {
	m.label("block")
	m.set(column, 0)
	m.label("half")
	m.set(panel, sum(field("first"), column))
	if rounded {
		for part := range parts {
			m.sums(rows, part, 4*parts, func(sum, x, w value) value { return addIntegers.of(sum, dotPairs.of(x, w)) })
			m.gather(rows, part)
		}
		m.scale(rows)
	} else {
		m.sums(rows, 0, 4, func(sum, x, w value) value { return add.of(sum, multiply.of(x, w)) })
	}
	m.eachSum(rows, m.store)
	m.advance(column, vectorSize)
	m.jumpIf(column, less, lineSize, "half")
	for range rows {
		m.advance(field("src"), field("srcStride"))
		m.advance(field("dst"), field("dstStride"))
	}
	m.advance(field("units"), vectorSize*rows)
	m.advance(field("rows"), -1)
	m.jumpIf(field("rows"), greater, 0, "block")
}

// sums multiplies the rows, or one part of them, whose elements are size bytes apart.
func (m *wasm) sums(rows, part, size int, step func(sum, x, w value) value) {
	m.set(firstRow, sum(field("src"), 4*part))
	for i := range rows {
		m.set(firstRow+word(i+1), sum(firstRow+word(i), field("srcStride")))
		m.each(vector(i), func([]value) value { return zero })
	}
	m.set(left, field("width"))
	steps := fmt.Sprint("steps", part)
	m.label(steps)
	m.load(weights, panel.at(0))
	for i := range rows {
		row := firstRow + word(i)
		m.assign(firstVector+2*int(factor), loadSplat.at(row.at(0), 0))
		m.each(vector(i), func(x []value) value { return step(x[0], m.half(factor, 0), x[1]) }, vector(i), weights)
		m.advance(row, size)
	}
	m.advance(panel, lineSize)
	m.advance(left, -size)
	m.jumpIf(left, greater, 0, steps)
}

func (m *wasm) eachSum(rows int, f func(at memory, sum vector)) {
	m.set(dst, sum(field("dst"), column))
	for i := range vector(rows) {
		f(dst.at(0), i)
		m.advance(dst, field("dstStride"))
	}
}

// gather turns the whole sums of a part into floats, and adds those before,
// which wait in the scratch.
func (m *wasm) gather(rows, part int) {
	m.set(src, field("units"))
	for i := range rows {
		total, before := vector(i), scratch.at(i*vectorSize)
		m.assign(firstVector+2*int(factor), loadSplat.at(src.at(i*vectorSize+4*part), 0))
		m.each(total, func(x []value) value { return multiply.of(toFloats.of(x[0]), m.half(factor, 0)) }, total)
		if part > 0 {
			m.do(add, total, total, before)
		}
		if part < parts-1 {
			m.store(before, total)
		}
	}
}

// scale applies the units of the columns, and adds the destination if that is asked for.
func (m *wasm) scale(rows int) {
	m.set(src, field("second"))
	m.load(weights, src.inColumn(0))
	for i := range vector(rows) {
		m.do(multiply, i, i, weights)
	}
	m.jumpIf(field("add"), equal, 0, "store")
	m.eachSum(rows, func(at memory, sum vector) { m.do(add, sum, sum, at) })
	m.label("store")
}

// functions returns the Go that calls the kernels, and that holds the operands to their places.
func (m *wasm) functions() (text []byte) {
	for i, name := range m.kernels {
		text = fmt.Appendf(text, "\nfunc %s(o *operands) { callKernel(%d, unsafe.Pointer(o)) }\n", name, i)
	}
	text = append(text, "\n// This compiles only while the fields are where the module reads them.\nvar _ = [...][0]int{\n"...)
	for i, f := range fields {
		text = fmt.Appendf(text, "[unsafe.Offsetof(operands{}.%s) - %d]int{},\n", f, 8*i)
	}
	return append(text, "}\n"...)
}
