// Package gnugo tests the gnulink library against Debian's gnugo program, and
// the wrapped C engine of the examples.
package gnugo
