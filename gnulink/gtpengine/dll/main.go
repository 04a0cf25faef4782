//go:build cgo

// Command dll is gtplink, the gke library that runs any GTP program.
package main

import (
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
)

func init() { shim.Register(gtpengine.Descriptor()) }

func main() {}
