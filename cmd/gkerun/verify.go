package main

import (
	"io"

	"github.com/gkekit/gkekit/internal/checks/native"
)

func init() {
	modes["verify"] = func(args []string, in io.Reader, out io.Writer) error { return native.Serve(args[0], in, out) }
}
