//go:build gke_program

package shim

import "github.com/gkekit/gkekit/gkeabi"

// With this tag, gke build makes a GTP program of the same main package. No C is
// needed then: it adds a main function, which serves what was registered.

var registered gkeabi.Descriptor

// version is set by gke build --version.
var version string

// Register makes d the engine of this program.
func Register(d gkeabi.Descriptor) {
	if registered = d; version != "" {
		registered.Version = version
	}
}

// Registered returns the engine of this program.
func Registered() gkeabi.Descriptor { return registered }
