#include "textflag.h"
#include "go_asm.h"

GLOBL ·probeAddress(SB), NOPTR|RODATA, $8
DATA ·probeAddress(SB)/8, $probe<>(SB)

// void probe(frame *f), in the C convention, on the system stack.
TEXT probe<>(SB), NOSPLIT|NOFRAME, $0
	SUB  $32, RSP
	STP  (R19, R20), (RSP)
	STP  (R27, R30), 16(RSP) // the assembler may use R27
	MOVD R0, R19

	MOVD RSP, R9
	SUB  $const_paintedBytes, R9, R10
	MOVD $const_paint, R11

paint:
	MOVW.W R11, -4(R9)
	CMP    R10, R9
	BHI    paint

	LDP  (frame_args+0)(R19), (R0, R1)
	LDP  (frame_args+16)(R19), (R2, R3)
	LDP  (frame_args+32)(R19), (R4, R5)
	MRS  FPCR, R20
	MOVD frame_mode(R19), R9
	MSR  R9, FPCR
	MOVD frame_function(R19), R9
	CALL (R9)
	MOVD R0, frame_result(R19)
	MRS  FPCR, R9
	MOVD R9, frame_mode(R19)
	MSR  R20, FPCR

	MOVD RSP, R10
	SUB  $(const_paintedBytes+4), R10, R9
	MOVD $const_paint, R11

scan:
	MOVWU.W 4(R9), R12
	CMP     R11, R12
	BEQ     scan            // the saved registers end it at the latest
	SUB     R9, R10
	MOVD    R10, frame_depth(R19)

	LDP 16(RSP), (R27, R30)
	LDP (RSP), (R19, R20)
	ADD $32, RSP
	RET
