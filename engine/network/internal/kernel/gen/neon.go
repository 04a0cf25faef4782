package main

import (
	"fmt"
	"slices"
)

// neon is the machine for arm64. Vector i is the registers 2i and 2i+1, constants
// are held from V16 on, and V28 to V31 are spare. Word i is Ri, R0 points to the
// operands, and R7 and R8 are spare.
type neon struct{ *listing }

func newNEON(l *listing) machine { return neon{l} }

// An opcode is an instruction without its registers. Go's assembler lacks most of these.
type opcode struct {
	name string
	bits int64
}

var (
	neonOperations = [...]opcode{
		add: {"fadd", 0x4e20d400}, subtract: {"fsub", 0x4ea0d400}, multiply: {"fmul", 0x6e20dc00}, divide: {"fdiv", 0x6e20fc00},
		minimum: {"fmin", 0x4ea0f400}, maximum: {"fmax", 0x4e20f400}, addIntegers: {"add", 0x4ea08400}, xor: {"eor", 0x6e201c00},
	}
	fsqrt = opcode{"fsqrt", 0x6ea1f800}
	scvtf = opcode{"scvtf", 0x4e21d800}
	// These multiply by one lane of their last register.
	fmlaByLane  = opcode{"fmla", 0x4f801000}
	smlalByLane = [2]opcode{{"smlal", 0x0f402000}, {"smlal2", 0x4f402000}}
)

func (m neon) encode(op opcode, to int, from ...int) {
	bits, text := op.bits|int64(to), fmt.Sprint(op.name, " v", to)
	for i, register := range from {
		bits |= int64(register) << (5 + 11*i)
		text += fmt.Sprint(", v", register)
	}
	m.emit("WORD $%#08x // %s", bits, text)
}

// lane chooses one of eight 16-bit lanes. A float's number is that of its low half.
func (op opcode) lane(i int) opcode {
	return opcode{fmt.Sprintf("%s[%d]", op.name, i), op.bits | int64(i>>2<<11|i&3<<20)}
}

func (m neon) enter(kernel string) {
	m.function(kernel, 8)
	m.emit("MOVD o+0(FP), R0")
	m.set(scratch, field("scratch"))
}

func (m neon) leave()            { m.emit("RET") }
func (m neon) jump(label string) { m.emit("B %s", label) }
func (m neon) label(name string) { m.emit("%s:", name) }

func (m neon) name(x any) string {
	switch x := x.(type) {
	case word:
		return fmt.Sprint("R", int(x))
	case field:
		return "operands_" + string(x) + "(R0)"
	}
	return fmt.Sprint("$", x)
}

// inRegister loads a field into a spare register, and leaves the rest as it is.
func (m neon) inRegister(x any, spare string) string {
	if _, ok := x.(field); ok {
		m.emit("MOVD %s, %s", m.name(x), spare)
		return spare
	}
	return m.name(x)
}

func (m neon) set(to, source any) { m.emit("MOVD %s, %s", m.name(source), m.name(to)) }

func (m neon) advance(to, source any) {
	sum := m.inRegister(to, "R7")
	if m.emit("ADD %s, %s", m.inRegister(source, "R8"), sum); sum != m.name(to) {
		m.emit("MOVD %s, %s", sum, m.name(to))
	}
}

func (m neon) jumpIf(x any, c condition, source any, label string) {
	m.emit("CMP %s, %s; B%s %s", m.inRegister(source, "R8"), m.inRegister(x, "R7"), c, label)
}

func (m neon) address(at memory) string {
	if at.index == 0 {
		return fmt.Sprintf("%d(R%d)", at.offset, at.base)
	}
	m.emit("ADD R%d, R%d, R7", at.index, at.base)
	return fmt.Sprintf("%d(R7)", at.offset)
}

// halves returns the two registers that have a source, which it loads if need be.
func (m neon) halves(source any) [2]int {
	switch x := source.(type) {
	case vector:
		return [2]int{2 * int(x), 2*int(x) + 1}
	case constant:
		if i := slices.Index(m.held, x); i >= 0 {
			return [2]int{16 + i, 16 + i}
		}
		m.emit("FMOVQ %s, F30", m.address(m.place(x)))
		return [2]int{30, 30}
	}
	m.load(15, source)
	return [2]int{30, 31}
}

// both writes an instruction for each half of its operands, the last of which is the result.
func (m neon) both(format string, operands ...any) {
	var registers [2][]any
	for _, x := range operands {
		for i, register := range m.halves(x) {
			registers[i] = append(registers[i], register)
		}
	}
	m.emit(format, registers[0]...)
	m.emit(format, registers[1]...)
}

func (m neon) load(to vector, source any) {
	if at, ok := source.(memory); ok {
		m.emit("FLDPQ %s, (F%d, F%d)", m.address(at), 2*to, 2*to+1)
	} else {
		m.both("VMOV V%d.B16, V%d.B16", source, to)
	}
}

func (m neon) store(to memory, v vector) { m.emit("FSTPQ (F%d, F%d), %s", 2*v, 2*v+1, m.address(to)) }

func (m neon) do(op operation, to, x vector, source any) {
	for i, register := range m.halves(source) {
		m.encode(neonOperations[op], 2*int(to)+i, 2*int(x)+i, register)
	}
}

func (m neon) addProduct(v, x vector, source any) {
	m.both("VFMLA V%d.S4, V%d.S4, V%d.S4", source, x, v)
}

func (m neon) multiplyAdd(v, x vector, source any) {
	const spare vector = 14
	m.load(spare, source)
	m.addProduct(spare, v, x)
	m.load(v, spare)
}

func (m neon) squareRoot(v vector) {
	for _, register := range m.halves(v) {
		m.encode(fsqrt, register, register)
	}
}

func (m neon) shiftLeft(v vector, bits int) {
	m.both(fmt.Sprint("VSHL $", bits, ", V%d.S4, V%[1]d.S4"), v)
}
func (m neon) pair(v, high vector)          { m.both("VTRN1 V%d.H8, V%d.H8, V%[2]d.H8", high, v) }
func (m neon) storeOne(to memory, v vector) { m.emit("FMOVS F%d, %s", 2*v, m.address(to)) }
func (m neon) prefetch(at memory)           { m.emit("PRFM %s, PLDL1KEEP", m.address(at)) }

func (m neon) fold(op operation, v, spare vector, distance int) {
	switch distance {
	case 4:
		m.emit("VMOV V%d.B16, V%d.B16; VMOV V%d.B16, V%d.B16", 2*v+1, 2*spare, 2*v, 2*spare+1)
	case 2:
		m.both("VEXT $8, V%d.B16, V%[1]d.B16, V%d.B16", v, spare)
	case 1:
		m.both("VREV64 V%d.S4, V%d.S4", v, spare)
	}
	m.do(op, v, v, spare)
}

func (m neon) broadcast(to vector, from memory) {
	m.emit("FMOVS %s, F30", m.address(from))
	m.both("VDUP V30.S[0], V%d.S4", to)
}

func (m neon) hold(constants []constant) {
	constants = constants[:min(len(constants), 12)]
	for i, x := range constants {
		m.emit("FMOVQ %s, F%d", m.address(m.place(x)), 16+i)
	}
	m.held = constants
}

func (neon) blockRows(bool) int { return 4 }

// A product keeps the sums of a block from V16 on, four registers to a row. V0 to
// V3 have some of each row, which R10 to R13 run along, and V4 to V7 the line of
// the panel at R3.
const firstSum = 16

func (m neon) product(rows int, rounded bool) {
	m.emit("MOVD operands_prefetch(R0), R14; MOVD operands_prefetchStep(R0), R15; MOVD operands_srcStride(R0), R4")
	m.emit("block:; MOVD operands_first(R0), R3")
	if rounded {
		for part := range parts {
			m.sums(rows, part, m.roundedSteps)
			m.gather(rows, part)
		}
		m.scale(rows)
	} else {
		m.sums(rows, 0, m.floatSteps)
	}
	m.eachSum(rows, func(at memory, sum vector) { m.store(at, sum) })
	// The collector must never see a pointer past the last block.
	m.advance(field("rows"), -1)
	m.jumpIf(field("rows"), equal, 0, "done")
	m.emit("MOVD $%d, R9; MUL R4, R9; MOVD operands_src(R0), R10; ADD R9, R10; MOVD R10, operands_src(R0)", rows)
	m.set(field("dst"), dst)
	if rounded {
		m.advance(field("units"), vectorSize*rows)
	}
	m.emit("B block; done:; MOVD R14, operands_prefetch(R0)")
}

// sums multiplies the rows, or one part of them. Steps returns how many bytes of a row it took.
func (m neon) sums(rows, part int, steps func(rows int) int) {
	m.emit("MOVD operands_src(R0), R10; ADD $%d, R10; MOVD operands_width(R0), R5", 4*part)
	for i := range rows - 1 {
		m.emit("ADD R4, R%d, R%d", 10+i, 11+i)
	}
	for sum := firstSum; sum < firstSum+4*rows; sum++ {
		m.encode(neonOperations[xor], sum, sum, sum)
	}
	m.emit("steps%d:", part)
	m.emit("SUBS $%d, R5; BGT steps%d", steps(rows), part)
}

const neonPrefetch = "PRFM (R14), PLDL1KEEP; ADD R15, R14"

func (m neon) floatSteps(rows int) int {
	for i := range rows {
		m.emit("VLD1.P 16(R%d), [V%d.S4]", 10+i, i)
	}
	for k := range 4 {
		m.emit(neonPrefetch)
		m.emit("VLD1.P 64(R3), [V4.S4, V5.S4, V6.S4, V7.S4]")
		for j := range 4 * rows {
			m.encode(fmlaByLane.lane(2*k), firstSum+j, 4+j%4, j/4)
		}
	}
	return 16
}

func (m neon) roundedSteps(rows int) int {
	for range 2 {
		m.emit(neonPrefetch)
		for i := range rows {
			m.emit("FMOVS.P %d(R%d), F%d", 4*parts, 10+i, i)
		}
		// These loads take the pairs apart.
		m.emit("VLD2.P 32(R3), [V4.H8, V5.H8]; VLD2.P 32(R3), [V6.H8, V7.H8]")
		for half := range 2 {
			for j := range 4 * rows {
				m.encode(smlalByLane[j%2].lane(half), firstSum+j, 4+j&2+half, j/4)
			}
		}
	}
	return 2 * 4 * parts
}

func (m neon) eachSum(rows int, f func(at memory, sum vector)) {
	m.set(dst, field("dst"))
	for i := range vector(rows) {
		f(dst.at(0), firstSum/2+2*i)
		f(dst.at(vectorSize), firstSum/2+2*i+1)
		m.advance(dst, field("dstStride"))
	}
}

// gather turns the whole sums of a part into floats, and adds those before,
// which wait in the scratch.
func (m neon) gather(rows, part int) {
	const unit, total = v0, v1
	m.set(src, field("units"))
	for i := range 2 * rows {
		sum, before := vector(firstSum/2+i), scratch.at(i*vectorSize)
		if i%2 == 0 {
			m.emit("FMOVS %s, F0; VDUP V0.S[0], V1.S4; VDUP V0.S[0], V0.S4", m.address(src.at(i/2*vectorSize+4*part)))
		}
		for _, register := range m.halves(sum) {
			m.encode(scvtf, register, register)
		}
		if part == 0 {
			m.do(multiply, total, sum, unit)
		} else {
			m.load(total, before)
			m.addProduct(total, sum, unit)
		}
		if part < parts-1 {
			m.store(before, total)
		} else {
			m.load(sum, total)
		}
	}
}

// scale applies the units of the columns, and adds the destination if that is asked for.
func (m neon) scale(rows int) {
	m.emit("MOVD operands_second(R0), R2; VLD1 (R2), [V4.S4, V5.S4, V6.S4, V7.S4]")
	for j := range 4 * rows {
		m.encode(neonOperations[multiply], firstSum+j, firstSum+j, 4+j%4)
	}
	m.jumpIf(field("add"), equal, 0, "store")
	m.eachSum(rows, func(at memory, sum vector) {
		m.load(v0, at)
		m.do(add, sum, sum, v0)
	})
	m.label("store")
}
