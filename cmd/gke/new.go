package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/project"
)

func init() { register(newNewCommand) }

func newNewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Start an engine",
		Long: `Start an engine in DIR: a short one that plays legal games, its test, a README, a
GitHub Actions workflow, and a copy of the kit in third_party/gkekit. Inside an
existing Go module, the engine becomes a package of it. No file is ever overwritten.

The template random plays random moves, and leaves all else to you. Two run the
kit's tree search: neural over a network of KataGo's, which is put into DIR, and
playouts over quick games, with no file. The template gtp is for an engine that
speaks GTP already.

To move a project to a newer kit, remove third_party/gkekit and run the newer
gke with --kit-only.`,
		Example: `  gke new mine && cd mine
  gke new --template neural strong
  gke new --template neural --embed onefile
  rm -r third_party/gkekit && gke new --kit-only .`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFolders,
	}
	kitOnly := cmd.Flags().Bool("kit-only", false, "only add the kit to the module that holds DIR")
	template := cmd.Flags().String("template", project.Templates[0], "the engine to start from: "+strings.Join(project.Templates, ", "))
	embed := cmd.Flags().Bool("embed", false, "with --template neural, put the network inside the library")
	cmd.MarkFlagsMutuallyExclusive("kit-only", "template")
	_ = cmd.RegisterFlagCompletionFunc("template", cobra.FixedCompletions(project.Templates, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if args[0] == "" { // an unset variable, more likely than not
			return usageErrorf("DIR is empty; for the current folder, write a dot")
		}
		if !slices.Contains(project.Templates, *template) {
			return usageErrorf("--template takes %s, not %q", strings.Join(project.Templates, ", "), *template)
		}
		if *embed && *template != "neural" {
			return usageErrorf("--embed needs --template neural, the one with a network")
		}
		start := func(ctx context.Context, dir string) ([]string, error) {
			return project.New(ctx, dir, *template, *embed)
		}
		if *kitOnly {
			start = project.AddKit
		}
		done, err := start(cmd.Context(), args[0])
		here, _ := os.Getwd() // only to shorten the names
		for _, line := range done {
			fmt.Fprintln(cmd.OutOrStdout(), strings.Replace(line, " "+here+string(filepath.Separator), " ", 1))
		}
		if err == nil && !*kitOnly {
			fmt.Fprintf(cmd.OutOrStdout(), "\nNext, in %s:\n  go test ./...\n  gke build\n  gke verify dist/*/*.dll dist/*/*.so\n", args[0])
		}
		return err
	}
	return cmd
}

func completeFolders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}
