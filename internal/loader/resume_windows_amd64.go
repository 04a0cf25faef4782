package loader

import "sync"

// resumeAddress is that of a handler in assembly, which only answers
// EXCEPTION_CONTINUE_EXECUTION. It must not enter Go.
var resumeAddress uintptr

// letLibrariesResume keeps this program alive when a library handles an exception
// and goes on. Windows then calls the continue handlers, and the last one of a
// 64-bit Go program takes that for a crash (golang/go#12516). Ours ends the list
// before it. An exception that nobody handles still ends the process.
var letLibrariesResume = sync.OnceFunc(func() {
	_, _, _ = kernel32.NewProc("AddVectoredContinueHandler").Call(1, resumeAddress)
})
