package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/project"
	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/toolchain/guest"
)

func init() { register(newPackageCommand) }

func newPackageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "package [DIR | FOLDER | PROGRAM] [-- GO BUILD FLAGS]",
		Short: "Build an engine, and pack a verified archive for each target",
		Long: `Build the engine in DIR, and write an archive for each target into
DIR/dist/release/. It holds the library, the GTP program, the files that
DIR/package.txt lists, licences, a short text for players, and checksums.

Each archive is first unpacked in another folder, where its library must pass
gke verify and its program must play a move. The same source and tools give the
same bytes.

A FOLDER of C or C++ source, or a finished GTP PROGRAM, is
first wrapped, as by gke wrap.`,
		Example: `  gke package
  gke package --version 1.2.0 --target windows-amd64,darwin-arm64`,
		ValidArgsFunction: completeFolders,
	}
	flags, engine := addWrapFlags(cmd, addBuildFlags(cmd, "release/")), addEngineFlags(cmd)
	cmd.Flags().Lookup("option").Usage = "set an option while the engine is tried; may be repeated"
	checks := addCheckFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		verifier := &verify.Verifier{Options: engine.options.list()}
		if err := checks.apply(verifier); err != nil {
			return err
		}
		do := func(plans []project.Plan, out string) error { return pack(cmd, plans, out, verifier, engine.noPin) }
		if len(args) > 0 && cmd.ArgsLenAtDash() != 0 && (isProgram(args[0]) || cmd.Flags().Changed("make") || isSource(args[0])) {
			return flags.withPlans(cmd, args, do)
		} else if flags.args != "" || flags.data != nil || flags.program != "" || cmd.Flags().Changed("make") {
			return usageErrorf("--args, --data, --make and --program go with a FOLDER of C or C++, or a PROGRAM that exists; a project lists its files in package.txt")
		}
		plans, out, err := flags.plans(cmd, args)
		if err != nil {
			return err
		}
		return do(plans, out)
	}
	return cmd
}

func isProgram(name string) bool {
	if info, err := os.Stat(name); err == nil {
		return !info.IsDir()
	}
	_, err := exec.LookPath(name)
	return err == nil
}

// isSource tells a folder of C or C++ from a project, whose main package is DIR or DIR/dll.
func isSource(dir string) bool {
	holds := func(pattern string) bool {
		found, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are ours
		return found != nil
	}
	return !holds("*.go") && !holds("dll/*.go") && !holds("go.mod") && (guest.FindMake(dir) != "" || holds("*.[ch]*") || holds("*/*.[ch]*"))
}

func pack(cmd *cobra.Command, plans []project.Plan, out string, verifier *verify.Verifier, noPin bool) error {
	products, version, err := makeWithVersion(cmd, plans)
	if err != nil {
		return err
	}
	// One at a time, since some checks are timed, and all before any is written.
	dir := filepath.Join(out, "release")
	programFlags := []string{fmt.Sprint("--no-pin=", noPin)}
	for _, option := range verifier.Options {
		programFlags = append(programFlags, "-o", option)
	}
	var archives []release.File
	for _, plan := range plans {
		cmd.PrintErrf("verifying %v\n", plan.Target)
		bar := showChecks(cmd.ErrOrStderr(), verifier, "checking")
		archive, err := plan.Pack(cmd.Context(), products[plan.Target], version, verifier, programFlags)
		if _ = bar.Finish(); err != nil {
			return cmp.Or(cmd.Context().Err(), err)
		}
		archives = append(archives, archive)
	}
	if err := release.Write(dir, warner(cmd), archives...); err != nil {
		return err
	}
	for i, archive := range archives {
		fmt.Fprintf(cmd.OutOrStdout(), "%s  %.1f MB\n", filepath.Join(dir, archive.Name), float64(len(archive.Data))/1e6)
		printNotes(cmd, archive.Name, products[plans[i].Target].Notes)
	}
	return nil
}

// makeWithVersion also returns the version for the archives' names. Only a library
// can be asked for it, so if no plan has one, this machine's is built too.
func makeWithVersion(cmd *cobra.Command, plans []project.Plan) (products map[toolchain.Target]*project.Product, version string, err error) {
	if plans[0].Version == "" && !slices.ContainsFunc(plans, func(p project.Plan) bool { return p.Target.Loadable() }) {
		if !toolchain.Native().HasLibrary() {
			return nil, "", usageErrorf("name the release with --version")
		}
		native := plans[0]
		native.Target, native.NoProgram = toolchain.Native(), true
		plans = append(slices.Clone(plans), native)
	}
	products = map[toolchain.Target]*project.Product{}
	err = makeAll(cmd, plans, func(plan project.Plan, product *project.Product) error {
		products[plan.Target], version = product, cmp.Or(version, product.Info.Version)
		return nil
	})
	return products, regexp.MustCompile(`[^0-9A-Za-z.+_-]+`).ReplaceAllString(cmp.Or(version, "0"), "_"), err
}
