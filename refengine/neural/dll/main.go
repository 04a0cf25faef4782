//go:build cgo

// The neural engine as a gke library. Build it with -buildmode=c-shared.
package main

import (
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/refengine/neural"
)

func init() { shim.Register(neural.Descriptor()) }

func main() {}
