//go:build cgo && !gke_program

package shim

// process_windows.c does that, as the runtime's writes pass through it.
func copyRuntimeOutput() {}
