//go:build cgo

// The reference engine as a gke library. Build it with -buildmode=c-shared.
package main

import (
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/refengine"
)

func init() { shim.Register(refengine.Descriptor()) }

func main() {}
