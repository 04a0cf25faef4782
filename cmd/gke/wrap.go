package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/project"
	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/toolchain/guest"
)

func init() {
	register(newWrapCommand)
	register(newToolCommand)
}

func newWrapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wrap FOLDER | PROGRAM",
		Short: "Make libraries of a GTP engine's C or C++ source, or of its program",
		Long: `Make libraries of a GTP engine, with its name, version and arguments inside, in
dist/<target>/. Nothing is written unless every library passes gke verify.

FOLDER holds C or C++ source, which is never changed. For each target its own build
runs in a copy, with the kit's compilers, and the program that it links becomes the
library. The build is that of --make, or else the folder's configure, CMakeLists.txt
or Makefile. With none, or with --make "", all its sources are compiled. Beside the
library go the files of --data, those that --args or the code name, and the licences.

PROGRAM is a finished one, which the library runs. A Windows program gets both DLLs,
and a Linux program a shared object. The folder program, beside each library, gets
PROGRAM, the files that --args names, those of --data, and the licences and needed
libraries that lie beside PROGRAM.

gke package takes the same flags, and makes archives.`,
		Example: `  gke wrap gnugo-3.8 --name gnugo --args "--mode gtp"
  gke wrap mine --make 'make FOR=$GKE_OS' --data patterns
  gke wrap engine.exe --name mine --version 1.2`,
		Args: cobra.ExactArgs(1),
	}
	flags, checks := addWrapFlags(cmd, addBuildFlags(cmd, "<target>/")), addCheckFlags(cmd)
	for name, usage := range map[string]string{
		"target":  "what to build for; may be repeated (default: all, or those of PROGRAM's system)",
		"out":     "folder to write <target>/ into (default dist)",
		"name":    "name of the engine and its libraries (default: that of FOLDER or PROGRAM)",
		"version": "version of the engine (default: what the program says)",
	} {
		cmd.Flags().Lookup(name).Usage = usage
	}
	cmd.Flags().Lookup("target").DefValue = "[]"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		verifier := new(verify.Verifier)
		if err := checks.apply(verifier); err != nil {
			return err
		}
		return flags.withPlans(cmd, args, func(plans []project.Plan, out string) error {
			return wrap(cmd, plans, out, verifier)
		})
	}
	return cmd
}

func wrap(cmd *cobra.Command, plans []project.Plan, out string, verifier *verify.Verifier) error {
	for i := range plans {
		plans[i].NoProgram = true
	}
	products, _, err := makeWithVersion(cmd, plans)
	if err != nil {
		return err
	}
	for _, plan := range plans {
		cmd.PrintErrf("verifying %v\n", plan.Target)
		bar := showChecks(cmd.ErrOrStderr(), verifier, "checking")
		err := plan.Verify(cmd.Context(), products[plan.Target], verifier)
		if _ = bar.Finish(); err != nil {
			return cmp.Or(cmd.Context().Err(), fmt.Errorf("nothing was written: %w", err))
		}
	}
	for _, plan := range plans {
		dir, product := filepath.Join(out, plan.Target.String()), products[plan.Target]
		if err := product.Write(dir, warner(cmd)); err != nil {
			return err
		}
		library := filepath.Join(dir, product.Binaries[0].Name)
		fmt.Fprintf(cmd.OutOrStdout(), "%s  %.1f MB\n", library, float64(len(product.Binaries[0].Data))/1e6)
		printNotes(cmd, library, product.Notes)
	}
	return nil
}

// wrapFlags are those that gke wrap and gke package take with what is to be wrapped.
type wrapFlags struct {
	*buildFlags
	args, make, program string
	data                []string
}

func addWrapFlags(cmd *cobra.Command, build *buildFlags) *wrapFlags {
	f, flags := &wrapFlags{buildFlags: build}, cmd.Flags()
	flags.StringVar(&f.args, "args", "", "the arguments that make the engine speak GTP")
	flags.StringArrayVar(&f.data, "data", nil, "a file or folder that the engine reads; may be repeated")
	flags.StringVar(&f.make, "make", "", "the shell command that builds FOLDER; it sees $GKE_OS and $GKE_TARGET")
	flags.StringVar(&f.program, "program", "", "which program is the engine, if FOLDER's build links several")
	return f
}

var programEnding = regexp.MustCompile(`\.[A-Za-z]+$`) // and not the end of a version

// withPlans calls do with a plan for each target, and the folder to write into.
func (f *wrapFlags) withPlans(cmd *cobra.Command, args []string, do func(plans []project.Plan, out string) error) error {
	if len(args) != 1 || cmd.ArgsLenAtDash() >= 0 {
		return usageErrorf("want one FOLDER or PROGRAM; the engine's arguments go into --args")
	}
	path, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	base, wrap := filepath.Base(path), f.wrapProgram
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		wrap, f.name = f.wrapSource, cmp.Or(f.name, base)
	} else if cmd.Flags().Changed("make") || f.program != "" {
		return usageErrorf("--make and --program go with a FOLDER of source code, and %s is none", args[0])
	}
	f.out, f.name = cmp.Or(f.out, "dist"), cmp.Or(f.name, programEnding.ReplaceAllString(base, ""), base)
	if err := project.CheckName(f.name); err != nil {
		return usageErrorf("%v: choose another name with --name", err)
	}
	return toolchain.InKit(func(kit string) error {
		plans, err := f.plansFor(f.name)
		if err != nil {
			return err
		}
		if plans, err = wrap(cmd, args[0], plans, kit); err != nil {
			return err
		}
		// One for Linux sorts first, and is the quickest to ask.
		version, err := plans[0].Wrapped.Version(cmd.Context())
		if err != nil {
			return err
		}
		var notes []string
		for i, plan := range plans {
			plans[i].Version, notes = cmp.Or(f.version, version), append(notes, plan.Wrapped.Notes...)
			if err := plan.Wrapped.Configure(&plans[i], kit); err != nil {
				return err
			}
		}
		if err := do(plans, f.out); err != nil {
			return err
		}
		printNotes(cmd, base, slices.Compact(slices.Sorted(slices.Values(notes))))
		return nil
	})
}

func (f *wrapFlags) wrapProgram(cmd *cobra.Command, program string, plans []project.Plan, _ string) ([]project.Plan, error) {
	wrapped, err := project.Wrap(program, f.args, f.data, f.out)
	if err != nil {
		return nil, err
	}
	if !cmd.Flags().Changed("target") {
		plans = slices.DeleteFunc(plans, func(p project.Plan) bool { return p.Target.OS != wrapped.Target.OS })
	}
	for i, plan := range plans {
		if plans[i].Wrapped = wrapped; !plan.Target.HasLibrary() || plan.Target.OS == "linux" && wrapped.Target.OS != "linux" {
			return nil, usageErrorf("%s is for %s, so no library for %v can run it", filepath.Base(program), wrapped.Target.OS, plan.Target)
		} else if plan.Target.OS != wrapped.Target.OS {
			wrapped.Notes = append(wrapped.Notes, fmt.Sprintf("is for Linux, so the DLL for %v works only under Wine", plan.Target))
		}
	}
	return plans, nil
}

// wrapSource builds the targets side by side, until one fails.
func (f *wrapFlags) wrapSource(cmd *cobra.Command, folder string, plans []project.Plan, scratch string) ([]project.Plan, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if !cmd.Flags().Changed("make") {
		f.make = guest.FindMake(folder)
	}
	if i := slices.IndexFunc(plans, func(p project.Plan) bool { return !slices.Contains(toolchain.Targets(), p.Target) }); i >= 0 {
		return nil, usageErrorf("source code is wrapped only for %v, and not for %v", toolchain.Targets(), plans[i].Target)
	}
	cmd.PrintErrf("building %s with: %s\n", folder, cmp.Or(f.make, "all its sources"))
	ctx, fail := context.WithCancelCause(cmd.Context())
	defer fail(nil)
	var builds sync.WaitGroup
	for i, plan := range plans {
		builds.Go(func() {
			build := guest.Build{
				Target: plan.Target, Source: folder, Skip: f.out, Make: f.make, Program: f.program, Name: f.name, Tool: []string{self, toolCommand},
			}
			dir := filepath.Join(scratch, "_"+plan.Target.String())
			var err error
			if plans[i].Wrapped, err = project.WrapSource(ctx, build, f.args, f.data, dir); err != nil {
				fail(err)
			}
		})
	}
	builds.Wait()
	return plans, context.Cause(ctx)
}

const toolCommand = "wrap-tool"

// newToolCommand is what a wrapped engine's build calls in the place of a compiler.
func newToolCommand() *cobra.Command {
	return &cobra.Command{
		Use: toolCommand, Hidden: true, DisableFlagParsing: true,
		Short: "Stand in for a compiler while gke wrap builds an engine", Example: "  gke wrap-tool setup.json cc -c main.c",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] == "--help" {
				return cmd.Help()
			}
			err := guest.RunTool(cmd.Context(), args)
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				os.Exit(exit.ExitCode())
			}
			return err
		},
	}
}
