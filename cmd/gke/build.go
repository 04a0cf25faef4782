package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/project"
	"github.com/gkekit/gkekit/internal/version"
	"github.com/gkekit/gkekit/toolchain"
)

func init() { register(newBuildCommand) }

func newBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build [DIR] [-- GO BUILD FLAGS]",
		Short: "Build an engine's libraries for Windows and Linux",
		Long: `Build the engine in DIR, by default the current folder, into
DIR/dist/<target>/<name>.dll or .so. The main package is DIR/dll, or else DIR.

The libraries are stripped, and the same byte for byte in whatever folder they
are built. DLLs get a version resource. Each is loaded once, to make sure that it
holds an engine and needs nothing that users lack.`,
		Example: `  gke build
  gke build --target windows-386 --version 1.2.0 -- -tags fast`,
		ValidArgsFunction: completeFolders,
	}
	var all []string
	for _, target := range toolchain.Targets() {
		all = append(all, target.String())
	}
	flags := cmd.Flags()
	names := flags.StringSlice("target", all, "what to build for; may be repeated")
	out := flags.String("out", "", "folder to write <target>/ into (default DIR/dist)")
	name := flags.String("name", "", "file name of the libraries, less its ending (default: the name of DIR)")
	release := flags.String("version", "", "version that the engine and the DLL's properties show (default: the descriptor's)")
	completeWords(cmd, "target", all...)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var goFlags []string
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, goFlags = args[:dash], args[dash:]
		}
		if len(args) > 1 {
			return usageErrorf("want one folder at most, not %d; flags for go build go after --", len(args))
		}
		if err := version.Check(*release); err != nil {
			return usageError{err}
		}
		dir := "."
		if len(args) == 1 {
			dir = args[0]
		}
		base, err := project.Name(dir)
		if err != nil {
			return err
		}
		base = cmp.Or(*name, base)
		var builds []toolchain.Build
		for _, targetName := range slices.Compact(slices.Sorted(slices.Values(*names))) {
			target, err := toolchain.ParseTarget(targetName)
			if err != nil {
				return usageError{err}
			}
			if err := project.CheckName(base); err != nil && target.OS == "windows" {
				return usageErrorf("%v: choose another name with --name", err)
			}
			builds = append(builds, toolchain.Build{
				Target: target, Dir: dir, Flags: goFlags,
				Out: filepath.Join(cmp.Or(*out, filepath.Join(dir, "dist")), target.String(), target.Library(base)),
			})
		}
		if len(builds) == 0 {
			return usageErrorf("--target names no target")
		}
		pkg, err := project.MainPackage(dir)
		if err != nil {
			return err
		}
		return buildAll(cmd, builds, pkg, *release)
	}
	return cmd
}

// buildAll builds side by side, and tells of each library as it is done.
func buildAll(cmd *cobra.Command, builds []toolchain.Build, pkg, version string) error {
	type outcome struct {
		build toolchain.Build
		notes []string
		err   error
	}
	outcomes := make(chan outcome)
	start := time.Now()
	for _, b := range builds {
		b.Package = pkg
		go func() {
			notes, err := project.Library(cmd.Context(), b, version)
			if err == nil {
				err = project.CopyNetwork(b.Dir, filepath.Dir(b.Out))
			}
			outcomes <- outcome{b, notes, err}
		}()
	}

	bar := newProgressBar(cmd.ErrOrStderr(), len(builds), "building")
	var failures []error
	seen := map[string]bool{}
	for range builds {
		o := <-outcomes
		_ = bar.Clear()
		if o.err != nil {
			// One mistake in the source fails every target in the same words.
			if words := strings.ReplaceAll(o.err.Error(), o.build.Target.String(), ""); !seen[words] {
				seen[words] = true
				failures = append(failures, o.err)
			}
		} else if file, err := os.Stat(o.build.Out); err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "%s  %.1f MB, %.1f s\n", o.build.Out, float64(file.Size())/1e6, time.Since(start).Seconds())
		}
		for _, note := range o.notes {
			cmd.PrintErrf("gke: note: %s %s\n", o.build.Out, note)
		}
		_ = bar.Add(1)
	}
	return errors.Join(failures...)
}
