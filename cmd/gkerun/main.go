// Command gkerun loads a gke library for a host in another process. host.Spawn
// and gke verify start it; it is of no use by hand.
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/gkekit/gkekit/host/verify/verifyrun"
	"github.com/gkekit/gkekit/internal/child"
	"github.com/gkekit/gkekit/internal/runner"
)

// modes holds what the first argument may ask for. A mode gets the other
// arguments and the private pipes to the host. The arguments are a library and,
// for a .wasm, the command line that runs it in Node.
var modes = map[string]func(args []string, in io.Reader, out io.Writer) error{
	"serve": func(args []string, in io.Reader, out io.Writer) error {
		runner.Serve(args[0], args[1:], in, out)
		return nil
	},
	"verify": func(args []string, in io.Reader, out io.Writer) error {
		return verifyrun.Serve(args[0], args[1:], in, out)
	},
}

func main() {
	if len(os.Args) < 3 || modes[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "gkerun is started by gke, and by programs that use host.Spawn. Try: gke help")
		child.Exit(2)
	}
	in, out, err := child.Stdio()
	if err == nil {
		err = modes[os.Args[1]](os.Args[2:], in, out)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gkerun:", err)
		child.Exit(1)
	}
	child.Exit(0)
}
