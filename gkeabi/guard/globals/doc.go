// Package globals puts the variables of a C engine back, so that no list of them
// has to be kept right. The engine must be one object that the kit's toolchain has
// gathered, as GNU Go is, and every engine that gke wrap compiles.
//
// It has only C functions, which globals.c describes, and only under the build tags
// gnugo and gke_guest.
package globals
