#include "textflag.h"

// signal(SIGQUIT, SIG_IGN), as a system call of Linux.
TEXT ·ignoreLinuxSIGQUIT(SB), NOSPLIT, $0-0
	MOVL $48, AX
	MOVL $3, BX
	MOVL $1, CX
	INT  $0x80
	RET
