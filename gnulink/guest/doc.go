// Package guest runs the main function of a C or C++ program inside a library, as
// a GTP engine. It is the Go half of what gke wrap makes of source code, and needs
// the build tag gke_guest. The C half is in csrc, and package internal/toolchain/guest
// links that with the program.
package guest
