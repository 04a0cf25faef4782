#include "textflag.h"
#include "go_asm.h"

GLOBL ·noteStackAddress(SB), NOPTR|RODATA, $8
DATA ·noteStackAddress(SB)/8, $noteStack<>(SB)

// void noteStack(int signal)
TEXT noteStack<>(SB), NOSPLIT|NOFRAME, $0
	MOVD $·handlerStack(SB), R1
	MOVD RSP, R2
	MOVD R2, (R1)
	RET

GLOBL ·forkAddress(SB), NOPTR|RODATA, $8
DATA ·forkAddress(SB)/8, $fork<>(SB)

// void fork(forkedJob *j), in the C convention. The child never comes back to Go.
TEXT fork<>(SB), NOSPLIT|NOFRAME, $0
	SUB   $16, RSP
	STP   (R19, R30), (RSP)
	MOVD  R0, R19
	MOVD  forkedJob_fork(R19), R9
	CALL  (R9)
	MOVW  R0, forkedJob_child(R19)
	CBNZW R0, parent

	ADD  $forkedJob_handle, R19, R0
	MOVD forkedJob_open(R19), R9
	CALL (R9)

	MOVWU forkedJob_handle(R19), R0
	ADD   $forkedJob_request, R19, R1
	MOVD  ZR, R2
	MOVD  ZR, R3
	ADD   $forkedJob_job, R19, R4
	MOVD  forkedJob_start(R19), R9
	CALL  (R9)

	MOVWU forkedJob_handle(R19), R0
	MOVWU forkedJob_job(R19), R1
	MOVD  forkedJob_work(R19), R9
	CALL  (R9)

	MOVD ZR, R0
	MOVD $94, R8 // exit_group
	SVC

parent:
	LDP (RSP), (R19, R30)
	ADD $16, RSP
	RET
