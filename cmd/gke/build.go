package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/project"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/version"
)

func init() { register(newBuildCommand) }

func newBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build [DIR] [-- GO BUILD FLAGS]",
		Short: "Build an engine's libraries and GTP programs",
		Long: `Build the engine in DIR, by default the current folder, into DIR/dist/<target>/:
a library, NAME.dll or NAME.so, and a GTP program, NAME.exe or NAME. The main
package is DIR/dll, or else DIR. The files that DIR/package.txt lists are copied.

The files are stripped, and the same byte for byte in whatever folder they are
built. Each library is loaded once, to make sure that it holds an engine and needs
nothing that users lack.

--target also takes linux-arm64. An engine without cgo can be built for darwin-arm64,
darwin-amd64 and windows-arm64, which get the program alone, and for wasm, which
gets NAME.wasm for browsers and Node.`,
		Example: `  gke build
  gke build --target windows-386 --version 1.2.0 -- -tags fast`,
		ValidArgsFunction: completeFolders,
	}
	flags := addBuildFlags(cmd, "<target>/")
	debug := cmd.Flags().Bool("debug", false, "keep symbols and turn Go's optimiser off, for gdb and Delve")
	noProgram := cmd.Flags().Bool("no-program", false, "build only the libraries")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		plans, out, err := flags.plans(cmd, args)
		if err != nil {
			return err
		}
		for i, plan := range plans {
			if plans[i].Debug, plans[i].NoProgram = *debug, *noProgram; *noProgram && !plan.Target.Loadable() {
				return usageErrorf("%v has no library, so --no-program leaves nothing to build", plan.Target)
			}
		}
		start := time.Now()
		return makeAll(cmd, plans, func(plan project.Plan, product *project.Product) error {
			dir := filepath.Join(out, plan.Target.String())
			if err := product.Write(dir, warner(cmd)); err != nil {
				return err
			}
			for _, file := range product.Binaries {
				fmt.Fprintf(cmd.OutOrStdout(), "%s  %.1f MB, %.1f s\n", filepath.Join(dir, file.Name), float64(len(file.Data))/1e6, time.Since(start).Seconds())
			}
			printNotes(cmd, filepath.Join(dir, product.Binaries[0].Name), product.Notes)
			if product.NoProgram != nil {
				warner(cmd)(fmt.Sprintf("%s was not built: %v", filepath.Join(dir, plan.Target.Program(plan.Name)), product.NoProgram))
			}
			return nil
		})
	}
	return cmd
}

func printNotes(cmd *cobra.Command, file string, notes []string) {
	for _, note := range notes {
		cmd.PrintErrf("gke: note: %s %s\n", file, note)
	}
}

// buildFlags are those that gke build and gke package share.
type buildFlags struct {
	targets            []string
	out, name, version string
}

func addBuildFlags(cmd *cobra.Command, written string) *buildFlags {
	names := func(targets []toolchain.Target) (all []string) {
		for _, target := range targets {
			all = append(all, target.String())
		}
		return all
	}
	f, flags := new(buildFlags), cmd.Flags()
	flags.StringSliceVar(&f.targets, "target", names(toolchain.Targets()), "what to build for; may be repeated")
	flags.StringVar(&f.out, "out", "", "folder to write "+written+" into (default DIR/dist)")
	flags.StringVar(&f.name, "name", "", "name of the files, less their endings (default: the name of DIR)")
	flags.StringVar(&f.version, "version", "", "version that the engine and the files' properties show (default: the descriptor's)")
	completeWords(cmd, "target", names(append(toolchain.LibraryTargets(), toolchain.ProgramTargets()...))...)
	return f
}

// plans returns one for each target, and the folder to write into.
func (f *buildFlags) plans(cmd *cobra.Command, args []string) (plans []project.Plan, out string, err error) {
	var goFlags []string
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, goFlags = args[:dash], args[dash:]
	}
	if len(args) > 1 {
		return nil, "", usageErrorf("want one folder at most, not %d; flags for go build go after --", len(args))
	}
	dir := append(args[:len(args):len(args)], ".")[0]
	name, err := project.Name(dir)
	if err != nil {
		return nil, "", err
	}
	if plans, err = f.plansFor(cmp.Or(f.name, name)); err != nil {
		return nil, "", err
	}
	pkg, err := project.MainPackage(dir)
	for i := range plans {
		plans[i].Dir, plans[i].Package, plans[i].Flags = dir, pkg, goFlags
	}
	return plans, cmp.Or(f.out, filepath.Join(dir, "dist")), err
}

// plansFor returns one for each target, which lacks only its package.
func (f *buildFlags) plansFor(name string) (plans []project.Plan, err error) {
	if err := version.Check(f.version); err != nil {
		return nil, usageError{err}
	}
	for _, targetName := range slices.Compact(slices.Sorted(slices.Values(f.targets))) {
		target, err := toolchain.ParseTarget(targetName)
		if err != nil {
			return nil, usageError{err}
		}
		if err := project.CheckName(name); err != nil && target.OS == "windows" {
			return nil, usageErrorf("%v: choose another name with --name", err)
		}
		plans = append(plans, project.Plan{Build: toolchain.Build{Target: target}, Name: name, Version: f.version})
	}
	if len(plans) == 0 {
		return nil, usageErrorf("--target names no target")
	}
	return plans, nil
}

// makeAll builds side by side, and hands over each product as it is done.
func makeAll(cmd *cobra.Command, plans []project.Plan, take func(project.Plan, *project.Product) error) error {
	type outcome struct {
		plan    project.Plan
		product *project.Product
		err     error
	}
	outcomes := make(chan outcome)
	for _, plan := range plans {
		go func() {
			product, err := plan.Make(cmd.Context())
			outcomes <- outcome{plan, product, err}
		}()
	}

	bar := newProgressBar(cmd.ErrOrStderr(), len(plans), "building")
	var failures []error
	seen := map[string]bool{}
	for range plans {
		o := <-outcomes
		_ = bar.Clear()
		if o.err == nil {
			o.err = take(o.plan, o.product)
		}
		if o.err != nil {
			// One mistake in the source fails every target in the same words.
			if words := strings.ReplaceAll(o.err.Error(), o.plan.Target.String(), ""); !seen[words] {
				seen[words] = true
				failures = append(failures, o.err)
			}
		}
		_ = bar.Add(1)
	}
	return errors.Join(failures...)
}
