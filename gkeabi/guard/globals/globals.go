//go:build cgo && (gnugo || gke_guest)

package globals

// #cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
// #cgo linux CFLAGS: -fvisibility=hidden
import "C"
