package kernel

import (
	_ "embed" // for the module
	"sync"
	"unsafe"
)

//go:embed simd.wasm
var module []byte

// link has the host compile the kernels, and give them this module's memory. It
// returns false where there is no SIMD.
//
//go:wasmimport gke link
func link(module *byte, size int32) bool

//go:wasmimport gke kernel
//go:noescape
func callKernel(index int32, operands unsafe.Pointer)

var hasVectors = sync.OnceValue(func() bool { return link(&module[0], int32(len(module))) })
