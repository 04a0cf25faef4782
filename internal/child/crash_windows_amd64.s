#include "textflag.h"
#include "go_asm.h"

GLOBL ·filterAddress(SB), NOPTR|RODATA, $8
DATA ·filterAddress(SB)/8, $filter<>(SB)

// LONG WINAPI filter(EXCEPTION_POINTERS *e)
TEXT filter<>(SB), NOSPLIT|NOFRAME, $0
	SUBQ $40, SP
	LEAQ ·crash(SB), R10
	MOVQ (CX), CX                    // e->ExceptionRecord
	MOVL (CX), AX
	MOVL AX, crashReport_code(R10)
	MOVQ 16(CX), AX
	MOVQ AX, crashReport_address(R10)

	MOVQ crashReport_event(R10), CX
	MOVQ crashReport_self(R10), DX
	MOVL $5000, R8
	XORL R9, R9
	MOVQ crashReport_signalAndWait(R10), AX
	CALL AX
	ADDQ $40, SP
	MOVL $1, AX                      // EXCEPTION_EXECUTE_HANDLER
	RET
