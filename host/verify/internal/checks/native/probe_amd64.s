#include "textflag.h"
#include "go_asm.h"

GLOBL ·probeAddress(SB), NOPTR|RODATA, $8
DATA ·probeAddress(SB)/8, $probe<>(SB)

// void probe(frame *f), in the C convention, on the system stack.
TEXT probe<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ BX
	SUBQ  $64, SP // six arguments, and the caller's mode
#ifdef GOOS_windows
	MOVQ CX, BX
#else
	MOVQ DI, BX
#endif

	// Downwards, which is how Windows lets a stack grow.
	MOVQ SP, AX
	LEAQ -const_paintedBytes(AX), R11
paint:
	SUBQ $4, AX
	MOVL $const_paint, (AX)
	CMPQ AX, R11
	JHI  paint

#ifdef GOOS_windows
	MOVQ (frame_args+0)(BX), CX
	MOVQ (frame_args+8)(BX), DX
	MOVQ (frame_args+16)(BX), R8
	MOVQ (frame_args+24)(BX), R9
	MOVQ (frame_args+32)(BX), AX
	MOVQ AX, 32(SP)
	MOVQ (frame_args+40)(BX), AX
	MOVQ AX, 40(SP)
#else
	MOVQ (frame_args+0)(BX), DI
	MOVQ (frame_args+8)(BX), SI
	MOVQ (frame_args+16)(BX), DX
	MOVQ (frame_args+24)(BX), CX
	MOVQ (frame_args+32)(BX), R8
	MOVQ (frame_args+40)(BX), R9
#endif

	STMXCSR 48(SP)
	FSTCW   52(SP)
	FCLEX
	LDMXCSR (frame_mode+floatMode_sse)(BX)
	FLDCW   (frame_mode+floatMode_x87)(BX)
	MOVQ    frame_function(BX), AX
	CALL    AX
	MOVQ    AX, frame_result(BX)
	STMXCSR (frame_mode+floatMode_sse)(BX)
	FSTCW   (frame_mode+floatMode_x87)(BX)
	FCLEX
	LDMXCSR 48(SP)
	FLDCW   52(SP)

	MOVQ SP, R11
	LEAQ (-const_paintedBytes-4)(R11), AX
scan:
	ADDQ $4, AX
	CMPL (AX), $const_paint
	JEQ  scan // the return address ends it at the latest
	SUBQ AX, R11
	MOVQ R11, frame_depth(BX)

	ADDQ $64, SP
	POPQ BX
	RET
