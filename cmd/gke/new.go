package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/project"
)

func init() { register(newNewCommand) }

func newNewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Start an engine",
		Long: `Start an engine in DIR: a short one that plays legal games, its test, a README,
and a copy of the kit in third_party/gkekit. Inside an existing Go module, the
engine becomes a package of it. No file is ever overwritten.

To move a project to a newer kit, remove third_party/gkekit and run the newer
gke with --kit-only.`,
		Example: `  gke new mine && cd mine
  rm -r third_party/gkekit && gke new --kit-only .`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFolders,
	}
	kitOnly := cmd.Flags().Bool("kit-only", false, "only add the kit to the module that holds DIR")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if args[0] == "" { // an unset variable, more likely than not
			return usageErrorf("DIR is empty; for the current folder, write a dot")
		}
		start := project.New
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
