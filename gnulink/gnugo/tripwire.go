// SPDX-License-Identifier: GPL-3.0-or-later

//go:build cgo && gnugo && gnugo_tripwire

package gnugo

import "github.com/gkekit/gkekit/gkeabi"

// In the library that the tests build, this seed breaks an assertion.
func init() { tripwire = func(job *gkeabi.Job) bool { return job.Seed == 0xdead } }
