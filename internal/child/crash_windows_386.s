#include "textflag.h"
#include "go_asm.h"

GLOBL ·filterAddress(SB), NOPTR|RODATA, $4
DATA ·filterAddress(SB)/4, $filter<>(SB)

// LONG WINAPI filter(EXCEPTION_POINTERS *e)
TEXT filter<>(SB), NOSPLIT|NOFRAME, $0
	LEAL ·crash(SB), DX
	MOVL 4(SP), CX
	MOVL (CX), CX                    // e->ExceptionRecord
	MOVL (CX), AX
	MOVL AX, crashReport_code(DX)
	MOVL 12(CX), AX
	MOVL AX, crashReport_address(DX)

	SUBL $16, SP                     // which the function takes off again
	MOVL crashReport_event(DX), AX
	MOVL AX, 0(SP)
	MOVL crashReport_self(DX), AX
	MOVL AX, 4(SP)
	MOVL $5000, 8(SP)
	MOVL $0, 12(SP)
	MOVL crashReport_signalAndWait(DX), AX
	CALL AX
	MOVL $1, AX                      // EXCEPTION_EXECUTE_HANDLER
	BYTE $0xc2; WORD $4              // RET 4
