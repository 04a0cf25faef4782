// Package program makes a GTP program of an engine. gke build uses it for the
// program that it writes beside each library. By hand it is one line:
//
//	func main() { program.Main(descriptor) }
package program

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/gtpserver"
	"github.com/gkekit/gkekit/internal/child"
	"github.com/gkekit/gkekit/internal/instance"
)

// Main serves the engine over GTP on standard input and output, with the flags of
// gke gtp, and exits. The engine's Env.Dir is the folder of the program, and what
// it prints goes to standard error.
func Main(d gkeabi.Descriptor) {
	if err := run(d); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(os.Args[0]), err)
		child.Exit(1)
	}
	child.Exit(0)
}

func run(d gkeabi.Descriptor) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(self); err == nil {
		self = target
	}
	if d, err = instance.Configure(d, self); err != nil {
		return err
	}
	s := parseFlags(d)
	d, s.Commands = withCommands(d)
	s.Warn = func(message string) { fmt.Fprintln(os.Stderr, "warning:", message) }
	source := host.Linked(d, host.WithDir(filepath.Dir(self)), host.WithOptions(s.options))
	if s.noPin {
		source = source.With(host.WithoutPinning())
	}
	s.Open = source.Open
	in, out, err := child.Stdio()
	if err != nil {
		return err
	}
	return gtpserver.Serve(context.Background(), in, out, s.Config)
}

type settings struct {
	gtpserver.Config
	options map[string]string
	noPin   bool
}

// parseFlags exits on wrong usage, with status 2.
func parseFlags(d gkeabi.Descriptor) *settings {
	s := &settings{Config: gtpserver.Config{Rules: goban.Japanese}, options: map[string]string{}}
	flags := flag.NewFlagSet(filepath.Base(os.Args[0]), flag.ExitOnError)
	addOption := func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			return errors.New("want name=value")
		}
		s.options[name] = value
		return nil
	}
	flags.Func("o", "set an option, as `name=value`; may be repeated", addOption)
	flags.Func("option", "the same as -o `name=value`", addOption)
	flags.IntVar(&s.Threads, "threads", 0, "threads to offer the engine (default: one for each CPU)")
	flags.DurationVar(&s.Limits.Time, "time", 0, "time for each move, such as 500ms or 2s (default: the engine's own)")
	flags.Int64Var(&s.Limits.Nodes, "nodes", 0, "nodes or playouts for each move")
	flags.Func("seed", "seed of the random choices, a `number` (default: a new one for each game)", func(text string) error {
		seed, err := strconv.ParseUint(text, 0, 32)
		s.Seed = new(uint32(seed))
		return err
	})
	flags.Func("rules", "the rules' `name`: japanese, chinese, aga, nz or tromp-taylor", func(name string) (err error) {
		s.Rules, err = goban.ParseRules(name)
		return err
	})
	flags.BoolVar(&s.Ponder, "ponder", false, "think on the opponent's time, if the engine can be stopped")
	flags.BoolVar(&s.noPin, "no-pin", false, "let the system place the engine's threads, instead of pinning each to a CPU")
	flags.StringVar(&s.Name, "name", "", "the answer to the name command (default: the engine's)")
	flags.StringVar(&s.Version, "version", "", "the answer to the version command (default: the engine's)")
	flags.Usage = func() {
		out := flags.Output()
		fmt.Fprintf(out, "%s plays Go over GTP. Add it to a board such as Sabaki as an engine; it needs no flags.\n\nFlags:\n", strings.TrimSpace(d.Name+" "+d.Version))
		flags.PrintDefaults()
		fmt.Fprintln(out, "\nOptions:")
		for _, o := range d.Options {
			fmt.Fprintf(out, "  %s: %s (default %q)\n    \t%s\n", o.Name, o.Accepts(), o.Default, o.Help)
		}
	}
	_ = flags.Parse(os.Args[1:]) // it exits
	if flags.NArg() > 0 || s.Threads < 0 || s.Limits.Time < 0 || s.Limits.Nodes < 0 {
		fmt.Fprintln(flags.Output(), "want only flags, and no negative --threads, --time or --nodes; see --help")
		os.Exit(2)
	}
	return s
}
