package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/project"
	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func init() { register(newWrapCommand) }

func newWrapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wrap PROGRAM",
		Short: "Make libraries that run a finished GTP program",
		Long: `Make libraries that run PROGRAM, with its name, version and arguments inside, in
dist/<target>/. A Windows program gets both DLLs, and a Linux program a shared object.

The folder program, beside each library, gets PROGRAM, the files that --args names,
those of --data, and the licences and needed libraries that lie beside PROGRAM.
Nothing is written unless every library passes gke verify.

gke package takes a PROGRAM and the same flags, and makes archives.`,
		Example: `  gke wrap /usr/games/gnugo --args "--mode gtp"
  gke wrap engine.exe --name mine --version 1.2 --data patterns`,
		Args: cobra.ExactArgs(1),
	}
	flags, checks := addWrapFlags(cmd, addBuildFlags(cmd, "<target>/")), addCheckFlags(cmd)
	for name, usage := range map[string]string{
		"target":  "what to build for; may be repeated (default: those of the program's system)",
		"out":     "folder to write <target>/ into (default dist)",
		"name":    "name of the engine and its libraries (default: that of PROGRAM)",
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
		if err := plan.Verify(cmd.Context(), products[plan.Target], verifier); err != nil {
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

// wrapFlags are those that gke wrap and gke package take with a program.
type wrapFlags struct {
	*buildFlags
	args string
	data []string
}

func addWrapFlags(cmd *cobra.Command, build *buildFlags) *wrapFlags {
	f := &wrapFlags{buildFlags: build}
	cmd.Flags().StringVar(&f.args, "args", "", "the arguments that make PROGRAM speak GTP")
	cmd.Flags().StringArrayVar(&f.data, "data", nil, "a file or folder to copy beside PROGRAM; may be repeated")
	return f
}

var programEnding = regexp.MustCompile(`\.[A-Za-z]+$`) // and not the end of a version

// withPlans calls do with a plan for each target, and the folder to write into.
func (f *wrapFlags) withPlans(cmd *cobra.Command, args []string, do func(plans []project.Plan, out string) error) error {
	if len(args) != 1 || cmd.ArgsLenAtDash() >= 0 {
		return usageErrorf("want one PROGRAM; its arguments go into --args")
	}
	program := filepath.Base(args[0])
	f.out = cmp.Or(f.out, "dist")
	wrapped, err := project.Wrap(args[0], f.args, f.data, f.out)
	if err != nil {
		return err
	}
	f.name = cmp.Or(f.name, programEnding.ReplaceAllString(program, ""), program)
	if err := project.CheckName(f.name); err != nil {
		return usageErrorf("%v: choose another name with --name", err)
	}
	if !cmd.Flags().Changed("target") {
		f.targets = nil
		for _, target := range toolchain.Targets() {
			if target.OS == wrapped.Target.OS {
				f.targets = append(f.targets, target.String())
			}
		}
	}
	return wrapped.InProject(f.name, func(dir string) error {
		plans, out, err := f.plans(cmd, []string{dir})
		if err != nil {
			return err
		}
		for _, plan := range plans {
			if !plan.Target.HasLibrary() || plan.Target.OS == "linux" && wrapped.Target.OS != "linux" {
				return usageErrorf("%s is for %s, so no library for %v can run it", program, wrapped.Target.OS, plan.Target)
			} else if plan.Target.OS != wrapped.Target.OS {
				wrapped.Notes = append(wrapped.Notes, fmt.Sprintf("is for Linux, so the DLL for %v works only under Wine", plan.Target))
			}
		}
		version, err := wrapped.Version(cmd.Context())
		if err != nil {
			return err
		}
		for i := range plans {
			plans[i].Wrapped, plans[i].Env, plans[i].Version = wrapped, toolchain.KitEnv(), cmp.Or(f.version, version)
		}
		if err := do(plans, out); err != nil {
			return err
		}
		printNotes(cmd, program, wrapped.Notes)
		return nil
	})
}
