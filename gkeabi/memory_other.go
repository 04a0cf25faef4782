//go:build !linux && !windows && !wasm

package gkeabi

// Here an engine is only ever a program, with the process to itself.
func systemSupply() supply { return supply{unlimited, unlimited, unlimited} }
