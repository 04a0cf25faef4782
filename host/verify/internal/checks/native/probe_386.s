#include "textflag.h"
#include "go_asm.h"

GLOBL ·probeAddress(SB), NOPTR|RODATA, $4
DATA ·probeAddress(SB)/4, $probe<>(SB)

// void probe(frame *f), in the C convention, on the system stack.
TEXT probe<>(SB), NOSPLIT|NOFRAME, $0
	PUSHL BX
	PUSHL SI
	MOVL  SP, SI
	MOVL  12(SI), BX
	SUBL  $32, SP // six arguments, and the caller's mode
	MOVL  SP, SI  // survives a function that pops too much or too little

	// Downwards, which is how Windows lets a stack grow.
	MOVL SI, AX
	LEAL -const_paintedBytes(SI), CX
paint:
	SUBL $4, AX
	MOVL $const_paint, (AX)
	CMPL AX, CX
	JHI  paint

	MOVL $5, CX
argument:
	MOVL frame_args(BX)(CX*4), AX
	MOVL AX, (SI)(CX*4)
	DECL CX
	JGE  argument

	STMXCSR 24(SI)
	FSTCW   28(SI)
	FCLEX
	LDMXCSR (frame_mode+floatMode_sse)(BX)
	FLDCW   (frame_mode+floatMode_x87)(BX)
	MOVL    frame_function(BX), AX
	CALL    AX
	MOVL    AX, frame_result(BX)
	MOVL    SP, AX
	MOVL    SI, SP
	SUBL    SI, AX
	MOVL    AX, frame_popped(BX)
	STMXCSR (frame_mode+floatMode_sse)(BX)
	FSTCW   (frame_mode+floatMode_x87)(BX)
	FCLEX
	LDMXCSR 24(SI)
	FLDCW   28(SI)

	LEAL (-const_paintedBytes-4)(SI), AX
scan:
	ADDL $4, AX
	CMPL (AX), $const_paint
	JEQ  scan // the return address ends it at the latest
	SUBL AX, SI
	MOVL SI, frame_depth(BX)

	ADDL $32, SP
	POPL SI
	POPL BX
	RET
