package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/internal/registry"
)

func init() { register(newEnginesCommand) }

func newEnginesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "engines",
		Short: "List the engines that have a name, or add or remove one",
		Long: `List the engines that have a name: the libraries beside gke, those in your own
folder, and the names that you have added. Any command takes such a name as its
ENGINE. A file of that name in the current folder comes first.`,
		Example: `  gke engines
  gke engines add gnugo5 gnulink -o level=5
  gke match gnugo5 refengine`,
		Args: cobra.NoArgs,
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		entries, faults := registry.List()
		for _, fault := range faults {
			warner(cmd)(fault.Error())
		}
		table := newTable(cmd.OutOrStdout())
		for _, entry := range entries {
			if !*asJSON {
				fmt.Fprintf(table, "%s\t%s\n", entry.Name, strings.Join(append([]string{entry.Engine}, engineOptions(entry.Options).list()...), " -o "))
			} else if err := printJSON(cmd.OutOrStdout(), entry); err != nil {
				return err
			}
		}
		if dir, err := registry.Folder(); err == nil && !*asJSON {
			defer cmd.PrintErrln("Your own libraries and names go in", dir)
		}
		return table.Flush()
	}
	cmd.AddCommand(newEnginesAddCommand(), &cobra.Command{
		Use: "remove NAME", Short: "Forget a name that was added", Example: "  gke engines remove gnugo5",
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeEngines,
		RunE: func(_ *cobra.Command, args []string) error { return registry.Remove(args[0]) },
	})
	return cmd
}

func newEnginesAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME ENGINE",
		Short: "Keep an engine and its options under a name",
		Example: `  gke engines add gnugo5 gnulink -o level=5
  gke engines add katago "gtp:katago gtp -config /opt/katago/gtp.cfg -model /opt/katago/b18.bin.gz"`,
		Args: cobra.ExactArgs(2),
	}
	flags, replace := addEngineFlags(cmd), cmd.Flags().Bool("replace", false, "replace an engine that was added under this name")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// A mistake is easier to understand now than when the name is used.
		player, err := flags.player(args[1], gkeabi.Request{})
		if err != nil {
			return err
		}
		defer player.Close()
		if err := player.Prepare(cmd.Context()); err != nil {
			return err
		}
		for name := range flags.options { // as it was found, so that it holds in any folder
			if o, _ := player.Info().Option(name); o.Type == gkeabi.TypePath {
				if flags.options[name], err = player.Option(name); err != nil {
					return err
				}
			}
		}
		engine := args[1]
		if command, ok := strings.CutPrefix(engine, registry.GTPPrefix); ok {
			engine = registry.GTPPrefix + gtpengine.Absolute(command)
		}
		return registry.Add(args[0], engine, flags.options, *replace)
	}
	return cmd
}

// completeEngines completes a name or, if none fits, a library's path.
func completeEngines(_ *cobra.Command, _ []string, begun string) (names []string, _ cobra.ShellCompDirective) {
	entries, _ := registry.List()
	for _, entry := range entries {
		if begun != "" && strings.HasPrefix(entry.Name, begun) {
			names = append(names, entry.Name)
		}
	}
	if names == nil {
		return libraryFiles, cobra.ShellCompDirectiveFilterFileExt
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
