package main

import "math"

func (a *assembler) elementwise() {
	a.activation("identity", func() {})
	a.activation("relu", func() { a.emit("VMAXPS Y0, Y7, Y0") }) // in this order a NaN stays one
	a.activation("mish", func() {
		a.emit("VMINPS %s, Y0, Y1", a.constant(20))
		a.exp()
		a.emit("VADDPS %s, Y1, Y2; VMULPS Y2, Y1, Y1; VADDPS %[1]s, Y1, Y2", a.constant(2))
		a.emit("VMULPS Y1, Y0, Y0; VDIVPS Y2, Y0, Y0")
	})
	a.activation("silu", func() {
		a.emit("VSUBPS Y0, Y7, Y1; VMINPS %s, Y1, Y1", a.constant(50))
		a.exp()
		a.emit("VADDPS %s, Y1, Y1; VDIVPS Y1, Y0, Y0", a.constant(1))
	})
	a.kernel("add", func() {
		a.eachVector(func(offset int) {
			a.emit("VMOVUPS %d(SI)(CX*1), Y0; VADDPS %[1]d(DI)(CX*1), Y0, Y0", offset)
		})
	})
	a.kernel("pool", a.pool)
	a.kernel("exponentiate", a.exponentiate)
}

// eachVector fills the destination with what body leaves in Y0.
func (a *assembler) eachVector(body func(offset int)) {
	a.emit("MOV# operands_src(DX), SI; MOV# operands_dst(DX), DI; row:; XORL CX, CX; column:")
	for offset := 0; offset < 64; offset += 32 {
		body(offset)
		a.emit("VMOVUPS Y0, %d(DI)(CX*1)", offset)
	}
	a.emit("ADD# $64, CX; CMP# CX, operands_width(DX); JLT column")
	a.emit("ADD# operands_srcStride(DX), SI; ADD# operands_dstStride(DX), DI; DEC# operands_rows(DX); JGT row")
}

// activation applies f to Y0. Y7 is zero.
func (a *assembler) activation(name string, f func()) {
	a.kernel(name, func() {
		a.emit("MOV# operands_a(DX), AX; MOV# operands_b(DX), BX; VXORPS Y7, Y7, Y7")
		a.eachVector(func(offset int) {
			a.emit("VMOVUPS %d(SI)(CX*1), Y0; VMOVUPS %[1]d(BX)(CX*1), Y1; VFMADD132PS %[1]d(AX)(CX*1), Y1, Y0", offset)
			f()
		})
	})
}

// exp replaces Y1, which is at most 50, by its exponential, and spoils Y2 and
// Y3. It stops at exp(-50), since subnormal numbers are slow.
func (a *assembler) exp() {
	// eˣ is 2ⁿ·2ʳ, where n is whole and r at most a half. Adding this number
	// rounds to n and leaves it in the low bits.
	const rounder = 3 << 22
	a.emit("VMAXPS %s, Y1, Y1; VMULPS %s, Y1, Y1", a.constant(-50), a.constant(math.Log2E))
	a.emit("VADDPS %s, Y1, Y2; VSUBPS %[1]s, Y2, Y3; VSUBPS Y3, Y1, Y3; VPSLLD $23, Y2, Y2", a.constant(rounder))
	taylor := func(n float64) string { return a.constant(float32(math.Pow(math.Ln2, n) / math.Gamma(n+1))) }
	a.emit("VMOVUPS %s, Y1", taylor(6))
	for n := 5.0; n >= 0; n-- {
		a.emit("VFMADD213PS %s, Y3, Y1", taylor(n))
	}
	a.emit("VPADDD Y2, Y1, Y1")
}

func (a *assembler) pool() {
	a.emit("XORL CX, CX; column:; MOV# operands_src(DX), SI; ADD# CX, SI; MOV# operands_rows(DX), AX")
	a.emit("VXORPS Y0, Y0, Y0; VXORPS Y1, Y1, Y1; VMOVUPS (SI), Y2; VMOVUPS 32(SI), Y3")
	a.emit("row:; VADDPS (SI), Y0, Y0; VADDPS 32(SI), Y1, Y1; VMAXPS (SI), Y2, Y2; VMAXPS 32(SI), Y3, Y3")
	a.emit("ADD# operands_srcStride(DX), SI; DEC# AX; JGT row")
	a.emit("MOV# operands_a(DX), DI; VMOVUPS Y0, (DI)(CX*1); VMOVUPS Y1, 32(DI)(CX*1)")
	a.emit("MOV# operands_b(DX), DI; VMOVUPS Y2, (DI)(CX*1); VMOVUPS Y3, 32(DI)(CX*1)")
	a.emit("ADD# $64, CX; CMP# CX, operands_width(DX); JLT column")
}

func (a *assembler) exponentiate() {
	a.emit("MOV# operands_dst(DX), DI; MOV# operands_width(DX), BX; XORL CX, CX; VMOVUPS (DI), Y0; VMOVAPS Y0, Y4")
	a.emit("largest:; VMAXPS (DI)(CX*1), Y0, Y0; VMAXPS 32(DI)(CX*1), Y4, Y4; ADD# $64, CX; CMP# CX, BX; JLT largest")
	a.emit("VMAXPS Y4, Y0, Y0")
	a.reduce("VMAXPS", "Y0")
	a.emit("XORL CX, CX; VXORPS Y4, Y4, Y4; each:; VMOVUPS (DI)(CX*1), Y1; VSUBPS Y0, Y1, Y1")
	a.exp()
	a.emit("VMOVUPS Y1, (DI)(CX*1); VADDPS Y1, Y4, Y4; ADD# $32, CX; CMP# CX, BX; JLT each")
	a.reduce("VADDPS", "Y4")
	a.emit("MOV# operands_a(DX), DI; VMOVSS X4, (DI)")
}

// reduce combines the lanes of a register, leaves the result in each, and
// spoils Y1.
func (a *assembler) reduce(op, register string) {
	for _, swap := range []string{"VPERMPD $0x4e,", "VPERMILPS $0x4e,", "VPERMILPS $0xb1,"} {
		a.emit("%s %s, Y1; %s Y1, %[2]s, %[2]s", swap, register, op)
	}
}
