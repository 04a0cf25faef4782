// Command gke starts, builds, verifies and runs gke engines. See gke help.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/internal/child"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// Exit statuses.
const (
	exitFailure = 1 // the engine or the input failed
	exitUsage   = 2
)

var commands []func() *cobra.Command

// register adds a command. Each has a file of its own, which calls this in init.
func register(newCommand func() *cobra.Command) { commands = append(commands, newCommand) }

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported fails a command that has already said why.
var errReported = errors.New("already reported")

func main() {
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		// A command gets a moment to wind up, and a second Ctrl-C ends it at once.
		// Child processes end with this one.
		restore()
		time.Sleep(5 * time.Second)
		fmt.Fprintln(os.Stderr, "gke: interrupted")
		os.Exit(exitFailure)
	})
	root := newRootCommand()
	root.SetArgs(fromKataGo(os.Args[1:]))
	child.Exit(execute(ctx, root))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gke",
		Short: "Build, verify and run Go (baduk) engines as libraries",
		Long: `gke builds, verifies and runs Go (baduk) engines as libraries.

An ENGINE is the path of a gke library (.dll, .so or .wasm), a name that gke engines
lists, or gtp:COMMAND LINE for a GTP program.
Engines run in a child process, under Wine if need be.

The exit status is 0 for success, 1 if the engine or the input failed, and 2 for
wrong usage.`,
		Example: `  gke new mine && cd mine
  gke build
  gke verify dist/windows-386/mine.dll`,
		Version:       "kit " + toolchain.KitID(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	return root
}

// execute runs a command line and returns the exit status.
func execute(ctx context.Context, root *cobra.Command) int {
	root.SetOut(textWriter{root.OutOrStdout()})
	root.SetErr(textWriter{root.ErrOrStderr()})
	// Whatever cobra rejects before a command starts is wrong usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(toolchain.WithProgress(ctx, func(step string) { root.PrintErrln("gke:", step) }))
	switch {
	case err == nil:
		return 0
	case !started || errors.As(err, new(usageError)):
		root.PrintErrf("gke: %v\nUsage: %s\nSee '%s --help'.\n", err, cmd.UseLine(), cmd.CommandPath())
		return exitUsage
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		root.PrintErrln("gke: interrupted")
	case !errors.Is(err, errReported):
		root.PrintErrln("gke:", err)
	}
	return exitFailure
}
