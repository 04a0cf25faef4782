// SPDX-License-Identifier: GPL-3.0-or-later

// Package gnugo is GNU Go 3.8 as a gke engine, linked into the library itself.
//
// Unlike the rest of gkekit, this package and any library that holds it are
// under the GNU General Public License, version 3 or later: see NOTICE.
//
// Its code needs the build tag gnugo and GNU Go's compiled source. The package
// internal/toolchain/gnugo supplies both.
package gnugo
