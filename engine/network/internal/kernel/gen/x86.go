package main

import (
	"fmt"
	"slices"
	"strings"
)

// x86 is the machine for AVX2 with FMA. DX points to the operands.
type x86 struct {
	*listing
	wordSize int
	suffix   string // of an instruction on a word
	words    [scratch + 1]string
}

func newAMD64(l *listing) machine { return newX86(l, 8, "Q", "R8") }
func new386(l *listing) machine   { return newX86(l, 4, "L", "BP") }

func newX86(l *listing, wordSize int, suffix, sixth string) machine {
	m := x86{l, wordSize, suffix, [...]string{src: "SI", dst: "DI", first: "AX", second: "BX", column: "CX", scratch: sixth}}
	m.function("cpuid", wordSize+12)
	m.emit("MOVL leaf+0(FP), AX; XORL CX, CX; CPUID")
	m.emit("MOVL AX, a+%d(FP); MOVL BX, b+%d(FP); MOVL CX, c+%d(FP); RET", wordSize, wordSize+4, wordSize+8)
	m.function("xgetbv", 4)
	m.emit("XORL CX, CX; XGETBV; MOVL AX, ret+0(FP); RET")
	return m
}

func (m x86) wide() bool { return m.wordSize == 8 }

// write is emit, with # for the suffix and with the machine's operands. Numbers need %d.
func (m x86) write(format string, args ...any) {
	for i, x := range args {
		args[i] = m.operand(x)
	}
	m.emit(strings.ReplaceAll(format, "#", m.suffix), args...)
}

func (m x86) operand(x any) any {
	switch x := x.(type) {
	case vector:
		return fmt.Sprint("Y", int(x))
	case word:
		return m.words[x]
	case field:
		return "operands_" + string(x) + "(DX)"
	case constant:
		if i := slices.Index(m.held, x); i >= 0 {
			return m.operand(vector(8 + i))
		}
		return m.operand(m.place(x))
	case memory:
		if x.index != 0 {
			return fmt.Sprintf("%d(%s)(%s*1)", x.offset, m.words[x.base], m.words[x.index])
		}
		return fmt.Sprintf("%d(%s)", x.offset, m.words[x.base])
	}
	return x
}

func immediate(source any) any {
	if n, ok := source.(int); ok {
		return fmt.Sprint("$", n)
	}
	return source
}

func (m x86) enter(kernel string) {
	m.function(kernel, m.wordSize)
	m.write("MOV# o+0(FP), DX; MOV# %s, %s", field("scratch"), scratch)
}

func (m x86) leave()                 { m.write("VZEROUPPER; RET") }
func (m x86) set(to, source any)     { m.write("MOV# %s, %s", immediate(source), to) }
func (m x86) advance(to, source any) { m.write("ADD# %s, %s", immediate(source), to) }
func (m x86) jump(label string)      { m.write("JMP %s", label) }
func (m x86) label(name string)      { m.write("%s:", name) }

func (m x86) jumpIf(x any, c condition, source any, label string) {
	m.write("CMP# %s, %s; J%s %s", x, immediate(source), c, label)
}

var x86Operations = [...]string{
	add: "VADDPS", subtract: "VSUBPS", multiply: "VMULPS", divide: "VDIVPS",
	minimum: "VMINPS", maximum: "VMAXPS", addIntegers: "VPADDD", xor: "VXORPS",
}

func (m x86) do(op operation, to, x vector, source any) {
	m.write("%s %s, %s, %s", x86Operations[op], source, x, to)
}

func (m x86) load(to vector, source any)          { m.write("VMOVUPS %s, %s", source, to) }
func (m x86) store(to memory, v vector)           { m.write("VMOVUPS %s, %s", v, to) }
func (m x86) addProduct(v, x vector, source any)  { m.write("VFMADD231PS %s, %s, %s", source, x, v) }
func (m x86) multiplyAdd(v, x vector, source any) { m.write("VFMADD213PS %s, %s, %s", source, x, v) }
func (m x86) squareRoot(v vector)                 { m.write("VSQRTPS %s, %[1]s", v) }
func (m x86) shiftLeft(v vector, bits int)        { m.write("VPSLLD $%d, %s, %[2]s", bits, v) }
func (m x86) broadcast(to vector, from memory)    { m.write("VBROADCASTSS %s, %s", from, to) }
func (m x86) storeOne(to memory, v vector)        { m.write("VMOVSS X%d, %s", int(v), to) }
func (m x86) prefetch(at memory)                  { m.write("PREFETCHT0 %s", at) }

func (m x86) pair(v, high vector) {
	m.shiftLeft(high, 16)
	// VPBLENDW $0xaa, high, v, v. The assembler for 386 takes no four operands.
	for _, b := range []vector{0xc4, 0xe3, (15-v)<<3 | 5, 0x0e, 0xc0 | v<<3 | high, 0xaa} {
		m.emit("BYTE $%#02x", int(b))
	}
}

func (m x86) fold(op operation, v, spare vector, distance int) {
	swap := map[int]string{4: "VPERMPD $0x4e,", 2: "VPERMILPS $0x4e,", 1: "VPERMILPS $0xb1,"}[distance]
	m.write("%s %s, %s", swap, v, spare)
	m.do(op, v, v, spare)
}

func (m x86) hold(constants []constant) {
	if m.wide() {
		constants = constants[:min(len(constants), 8)]
		for i, x := range constants {
			m.load(vector(8+i), x)
		}
		m.held = constants
	}
}

func (m x86) blockRows(rounded bool) int {
	switch {
	case m.wide():
		return 6
	case rounded:
		return 2
	}
	return 3
}

// product keeps the sums of a block, two registers to a row, while SI runs
// along the rows (R9 along the fourth and later) and DI down the panel.
func (m x86) product(rows int, rounded bool) {
	if m.wide() {
		m.write("MOVQ operands_prefetchStep(DX), R10")
	}
	m.write("MOV# operands_srcStride(DX), BX; MOV# operands_prefetch(DX), AX; block:; MOV# operands_first(DX), DI")
	if rounded {
		for part := range parts {
			m.sums(rows, part, true)
			m.gather(rows, part)
		}
		m.scale(rows)
	} else {
		m.sums(rows, 0, false)
	}
	m.eachSum(rows, func(at memory, sum vector) { m.store(at, sum) })
	// The collector must never see a pointer past the last block.
	m.write("DEC# operands_rows(DX); JEQ done; MOV# DI, operands_dst(DX)")
	if rounded {
		m.advance(field("units"), vectorSize*rows)
	}
	m.write("IMUL3# $%d, BX, CX; ADD# CX, operands_src(DX); JMP block", rows)
	m.write("done:; MOV# AX, operands_prefetch(DX)")
}

// sums multiplies the rows, or one part of them, two steps at a time. Longer code is
// slower, and so is a loop over the parts.
func (m x86) sums(rows, part int, rounded bool) {
	m.write("MOV# operands_src(DX), SI; MOV# operands_width(DX), CX")
	if rows > 3 {
		m.write("LEAQ (SI)(BX*2), R9; ADDQ BX, R9")
	}
	size := 4
	if rounded {
		size *= parts
	}
	steps := func(begins bool) {
		for k := range 2 {
			if m.wide() {
				m.write("PREFETCHT0 (AX); ADDQ R10, AX")
			} else if k == 0 { // loads are scarce here
				m.write("PREFETCHT0 (AX); ADDL %s, AX; ADDL %[1]s, AX", field("prefetchStep"))
			}
			m.step(rows, 4*part+size*k, k, rounded, begins && k == 0)
		}
		if m.write("ADD# $%d, SI; ADD# $%d, DI", 2*size, 2*lineSize); rows > 3 {
			m.write("ADDQ $%d, R9", 2*size)
		}
		m.write("SUB# $%d, CX", 2*size)
	}
	steps(true)
	m.write("JEQ summed%d; steps%[1]d:", part)
	steps(false)
	m.write("JGT steps%d; summed%[1]d:", part)
}

func (m x86) eachSum(rows int, f func(at memory, sum vector)) {
	m.set(dst, field("dst"))
	m.set(column, field("dstStride"))
	for i := range vector(rows) {
		f(dst.at(0), 2*i)
		f(dst.at(vectorSize), 2*i+1)
		m.advance(dst, column)
	}
}

// step multiplies one column of the block, or a pair, by one line of the panel. If it
// begins the sums, it has nothing to add to.
func (m x86) step(rows, offset, k int, rounded, begins bool) {
	free := vector(2 * m.blockRows(rounded))
	x, spare, weights := free, free+3, [2]any{free + 1, dst.at(lineSize*k + vectorSize)}
	m.load(free+1, dst.at(lineSize*k))
	if m.wide() || rounded {
		m.load(free+2, weights[1])
		weights[1] = free + 2
	}
	for i, row := range []string{"(SI)", "(SI)(BX*1)", "(SI)(BX*2)", "(R9)", "(R9)(BX*1)", "(R9)(BX*2)"}[:rows] {
		left, right := vector(2*i), vector(2*i+1)
		m.write("VBROADCASTSS %d%s, %s", offset, row, x)
		switch {
		case rounded && begins:
			m.write("VPMADDWD %s, %s, %s; VPMADDWD %s, %[2]s, %[5]s", weights[0], x, left, weights[1], right)
		case begins:
			m.do(multiply, left, x, weights[0])
			m.do(multiply, right, x, weights[1])
		case rounded:
			m.write("VPMADDWD %s, %s, %s; VPMADDWD %s, %[2]s, %[2]s", weights[0], x, spare, weights[1])
			m.do(addIntegers, left, left, spare)
			m.do(addIntegers, right, right, x)
		default:
			m.addProduct(left, x, weights[0])
			m.addProduct(right, x, weights[1])
		}
	}
}

// gather turns the whole sums of a part into floats, and adds those before,
// which wait in the scratch.
func (m x86) gather(rows, part int) {
	unit := vector(2 * rows)
	m.set(src, field("units"))
	for sum := range unit {
		if sum%2 == 0 {
			m.broadcast(unit, src.at(int(sum)/2*vectorSize+4*part))
		}
		m.write("VCVTDQ2PS %s, %[1]s", sum)
		before := scratch.at(int(sum) * vectorSize)
		if part == 0 {
			m.do(multiply, sum, sum, unit)
		} else {
			m.multiplyAdd(sum, unit, before)
		}
		if part < parts-1 {
			m.store(before, sum)
		}
	}
}

// scale applies the units of the columns, and adds the destination if that is asked for.
func (m x86) scale(rows int) {
	m.set(dst, field("second"))
	for sum := range vector(2 * rows) {
		m.do(multiply, sum, sum, dst.at(int(sum)%2*vectorSize))
	}
	m.jumpIf(field("add"), equal, 0, "store")
	m.eachSum(rows, func(at memory, sum vector) { m.do(add, sum, sum, at) })
	m.label("store")
}
