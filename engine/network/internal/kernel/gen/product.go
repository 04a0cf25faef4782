package main

import "fmt"

func (a *assembler) products() {
	for rows := 1; rows <= a.blockRows; rows++ {
		a.kernel(fmt.Sprint("multiply", rows), func() { a.product(rows) })
	}
}

// product keeps the sums of a block, two registers to a row, while SI runs
// along the rows (R9 along the fourth and later) and DI down the panel.
func (a *assembler) product(rows int) {
	const unroll = 4
	a.emit("MOV# operands_srcStride(DX), BX; MOV# operands_prefetch(DX), AX")
	a.emit("MOV# operands_prefetchStep(DX), SCRATCH")
	a.emit("block:; MOV# operands_src(DX), SI; MOV# operands_a(DX), DI; MOV# operands_width(DX), CX")
	if rows > 3 {
		a.emit("LEAQ (SI)(BX*2), R9; ADDQ BX, R9")
	}
	for i := range 2 * rows {
		a.emit("VXORPS Y%d, Y%[1]d, Y%[1]d", i)
	}
	a.emit("PCALIGN $32; step:")
	for k := range unroll {
		a.step(rows, k)
	}
	a.emit("ADD# $%d, SI; ADD# $%d, DI", 4*unroll, 64*unroll)
	if rows > 3 {
		a.emit("ADDQ $%d, R9", 4*unroll)
	}
	a.emit("SUB# $%d, CX; JGT step", 4*unroll)

	a.emit("MOV# operands_dstStride(DX), CX; CMP# operands_add(DX), $0; JEQ store; MOV# operands_dst(DX), DI")
	for i := range rows {
		a.emit("VADDPS (DI), Y%d, Y%[1]d; VADDPS 32(DI), Y%d, Y%[2]d; ADD# CX, DI", 2*i, 2*i+1)
	}
	a.emit("store:; MOV# operands_dst(DX), DI")
	for i := range rows {
		a.emit("VMOVUPS Y%d, (DI); VMOVUPS Y%d, 32(DI); ADD# CX, DI", 2*i, 2*i+1)
	}
	// The collector must never see a pointer past the last block.
	a.emit("DEC# operands_rows(DX); JEQ done")
	a.emit("MOV# DI, operands_dst(DX); IMUL3# $%d, BX, CX; ADD# CX, operands_src(DX); JMP block", rows)
	a.emit("done:; MOV# AX, operands_prefetch(DX)")
}

// step multiplies one column of the block by one row of the panel.
func (a *assembler) step(rows, k int) {
	left, right, x := "Y12", "Y13", [2]string{"Y14", "Y15"}
	if a.wide {
		a.emit("VMOVUPS %d(DI), Y12; VMOVUPS %d(DI), Y13; PREFETCHT0 (AX); ADDQ SCRATCH, AX", 64*k, 64*k+32)
	} else {
		left, right, x = "Y6", fmt.Sprintf("%d(DI)", 64*k+32), [2]string{"Y7", "Y7"}
		a.emit("VMOVUPS %d(DI), Y6", 64*k)
		if k%2 == 0 { // loads are scarce here
			a.emit("PREFETCHT0 (AX); LEAL (AX)(SCRATCH*2), AX")
		}
	}
	for i, row := range []string{"(SI)", "(SI)(BX*1)", "(SI)(BX*2)", "(R9)", "(R9)(BX*1)", "(R9)(BX*2)"}[:rows] {
		a.emit("VBROADCASTSS %d%s, %s", 4*k, row, x[i%2])
		a.emit("VFMADD231PS %s, %s, Y%d; VFMADD231PS %s, %[2]s, Y%[5]d", left, x[i%2], 2*i, right, 2*i+1)
	}
}
