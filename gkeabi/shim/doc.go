// Package shim turns a main package into a gke library. It holds the C exports
// of gke.h, and keeps the Go runtime from disturbing the process that loads it.
//
//	func init() { shim.Register(gkeabi.Descriptor{Name: "Mine", New: newEngine}) }
//	func main() {}
//
// Build that with gke build, or with a plain go build -buildmode=c-shared. The
// package needs cgo, so give the file that imports it the line //go:build cgo.
package shim
