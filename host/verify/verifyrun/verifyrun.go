// Package verifyrun is the half of the verifier that runs inside gkerun, beside
// the library. Other programs use package verify.
package verifyrun

import (
	"io"

	"github.com/gkekit/gkekit/host/verify/internal/checks/native"
)

// Serve loads a library, and carries out the checks that package verify asks
// for until in ends. A .wasm comes with the command line that runs it in Node.
func Serve(library string, node []string, in io.Reader, out io.Writer) error {
	return native.Serve(library, node, in, out)
}
