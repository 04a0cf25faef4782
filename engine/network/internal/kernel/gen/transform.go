package main

import "fmt"

const tile, patch = 5, 7

// ahead is how many bytes early a transform asks for its memory. The terms are
// more streams than the processor follows by itself.
const ahead = 128

// A transform takes eight channels at a time, first along one axis into the
// scratch and then along the other. It factors the matrices of winograd.go.
func (a *assembler) transforms() {
	a.kernel("input", a.input)
	a.kernel("output", func() { a.output(false) })
	a.kernel("outputAdd", func() { a.output(true) })
}

// fma adds x times register from to register to.
func (a *assembler) fma(to int, x float32, from int) {
	a.emit("VFMADD231PS %s, Y%d, Y%d", a.constant(x), from, to)
}

// nextChannels closes the loop over the channels.
func (a *assembler) nextChannels() {
	a.emit("SUB# $32, operands_width(DX); JLE done")
	a.emit("ADD# $32, operands_src(DX); ADD# $32, operands_dst(DX); JMP channels; done:")
}

func (a *assembler) input() {
	a.hold(4, -5, -0.5, -4, 2, -2)
	a.emit("channels:; MOV# operands_src(DX), AX; MOV# operands_srcStride(DX), BX")
	for y := range patch {
		a.emit("MOV# AX, SI; ADD# operands_line(DX), AX")
		for x := range patch {
			a.emit("VMOVUPS (SI), Y%d; ADD# BX, SI", x)
		}
		a.inputLine(func(i, from int) { a.emit("VMOVUPS Y%d, %d(SCRATCH)", from, 32*(i*patch+y)) })
	}
	a.emit("MOV# operands_dst(DX), DI; MOV# operands_dstStride(DX), BX")
	for i := range patch {
		for y := range patch {
			a.emit("VMOVUPS %d(SCRATCH), Y%d", 32*(i*patch+y), y)
		}
		a.inputLine(func(_, from int) { a.emit("VMOVUPS Y%d, (DI); PREFETCHT0 %d(DI); ADD# BX, DI", from, ahead) })
	}
	a.nextChannels()
}

// inputLine turns the points in Y0 to Y6 into terms, and stores them in order.
func (a *assembler) inputLine(store func(term, from int)) {
	a.emit("VMOVAPS Y5, Y7")
	a.fma(7, 4, 1)
	a.fma(7, -5, 3)
	store(0, 7)
	// The other terms share the factor x - 1/2. What remains is F(4,3).
	for i := 6; i > 0; i-- {
		a.fma(i, -0.5, i-1)
	}
	a.fma(6, 4, 2)
	a.fma(6, -5, 4)
	store(1, 6)
	a.emit("VFMADD132PS %s, Y5, Y1", a.constant(4))
	a.fma(1, -5, 3)
	store(2, 1)
	a.emit("VSUBPS Y3, Y5, Y0; VSUBPS Y2, Y4, Y7")
	a.fma(5, -4, 3)
	a.fma(4, -4, 2)
	a.emit("VADDPS Y4, Y5, Y1; VSUBPS Y4, Y5, Y6; VMOVAPS Y0, Y2")
	store(3, 1)
	store(4, 6)
	a.fma(0, 2, 7)
	a.fma(2, -2, 7)
	store(5, 0)
	store(6, 2)
}

func (a *assembler) output(add bool) {
	a.hold(2, 4, 8, 16, 1./2, 1./4, 1./8, 1./16)
	a.emit("channels:; MOV# operands_src(DX), SI; MOV# operands_srcStride(DX), BX")
	for i := range patch {
		for j := range patch {
			a.emit("VMOVUPS (SI), Y%d; PREFETCHT0 %d(SI); ADD# BX, SI", j, ahead)
		}
		a.outputLine(func(y, from int) { a.emit("VMOVUPS Y%d, %d(SCRATCH)", from, 32*(y*patch+i)) })
	}
	a.emit("MOV# operands_dst(DX), AX; MOV# operands_dstStride(DX), BX; MOV# operands_columns(DX), CX")
	for y := range tile {
		a.emit("MOV# AX, DI; ADD# operands_line(DX), AX")
		for i := range patch {
			a.emit("VMOVUPS %d(SCRATCH), Y%d", 32*(y*patch+i), i)
		}
		end := fmt.Sprint("line", y)
		a.outputLine(func(x, from int) {
			if add {
				a.emit("VADDPS (DI), Y%d, Y%[1]d", from)
			}
			a.emit("VMOVUPS Y%d, (DI); PREFETCHT0 %d(DI)", from, ahead)
			if x < tile-1 {
				a.emit("CMP# CX, $%d; JEQ %s; ADD# BX, DI", x+1, end)
			}
		})
		a.emit("%s:; CMP# operands_rows(DX), $%d; JEQ next", end, y+1)
	}
	a.emit("next:")
	a.nextChannels()
}

// outputLine turns the terms in Y0 to Y6 into points, and stores them in order.
func (a *assembler) outputLine(store func(point, from int)) {
	// Even powers take the sums Y7 and Y4, and odd ones the differences Y3 and Y5.
	a.emit("VADDPS Y4, Y3, Y7; VSUBPS Y4, Y3, Y3; VADDPS Y6, Y5, Y4; VSUBPS Y6, Y5, Y5")
	a.emit("VADDPS Y0, Y2, Y2; VADDPS Y7, Y2, Y2; VADDPS Y4, Y2, Y2")
	store(0, 2)
	a.emit("VADDPS Y7, Y1, Y1; VMOVAPS Y3, Y6")
	for i, registers := range [][2]int{{6, 5}, {7, 4}, {3, 5}, {1, 4}} {
		power := float32(int(2) << i)
		a.fma(registers[0], 1/power, 0)
		a.fma(registers[0], power, registers[1])
		store(i+1, registers[0])
	}
}
