#include "textflag.h"
#include "go_asm.h"

GLOBL ·noteStackAddress(SB), NOPTR|RODATA, $8
DATA ·noteStackAddress(SB)/8, $noteStack<>(SB)

// void noteStack(int signal)
TEXT noteStack<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ SP, ·handlerStack(SB)
	RET

GLOBL ·forkAddress(SB), NOPTR|RODATA, $8
DATA ·forkAddress(SB)/8, $fork<>(SB)

// void fork(forkedJob *j), in the C convention. The child never comes back to Go.
TEXT fork<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ BX
	MOVQ  DI, BX
	MOVQ  forkedJob_fork(BX), AX
	CALL  AX
	MOVL  AX, forkedJob_child(BX)
	TESTL AX, AX
	JNZ   parent

	LEAQ forkedJob_handle(BX), DI
	MOVQ forkedJob_open(BX), AX
	CALL AX

	MOVL forkedJob_handle(BX), DI
	LEAQ forkedJob_request(BX), SI
	XORL DX, DX
	XORL CX, CX
	LEAQ forkedJob_job(BX), R8
	MOVQ forkedJob_start(BX), AX
	CALL AX

	MOVL forkedJob_handle(BX), DI
	MOVL forkedJob_job(BX), SI
	MOVQ forkedJob_work(BX), AX
	CALL AX

	XORL DI, DI
	MOVL $231, AX // exit_group
	SYSCALL

parent:
	POPQ BX
	RET
