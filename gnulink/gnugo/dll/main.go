// SPDX-License-Identifier: GPL-3.0-or-later

//go:build cgo && gnugo

// The gnulink library is GNU Go behind gke.
package main

import (
	"github.com/gkekit/gkekit/gkeabi/shim"
	"github.com/gkekit/gkekit/gnulink/gnugo"
)

func init() { shim.Register(gnugo.Descriptor()) }

func main() {}
