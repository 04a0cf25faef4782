#include "textflag.h"

GLOBL ·resumeAddress(SB), NOPTR|RODATA, $8
DATA ·resumeAddress(SB)/8, $resume<>(SB)

TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	MOVL $-1, AX
	RET
