package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/gkeabi"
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
				fmt.Fprintf(table, "%s\t%s\n", entry.Name, strings.Join(append([]string{entry.Engine}, optionList(entry.Options)...), " -o "))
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
	options, replace := addOptionFlag(cmd), cmd.Flags().Bool("replace", false, "replace an engine that was added under this name")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// A mistake is easier to understand now than when the name is used.
		engine, err := loadEngine(cmd.Context(), args[1], *options)
		if err != nil {
			return err
		}
		defer engine.Close()
		values := options.values()
		for name, value := range values {
			if o, _ := engine.Info().Option(name); o.Type == gkeabi.TypePath && value != "" {
				if values[name], err = filepath.Abs(value); err != nil {
					return err
				}
			}
		}
		return registry.Add(args[0], args[1], values, *replace)
	}
	return cmd
}

func optionList(values map[string]string) (list engineOptions) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		list = append(list, name+"="+values[name])
	}
	return list
}

// resolveEngine turns a name into its path or command line, and puts its
// options before the given ones.
func resolveEngine(engine string, options engineOptions) (string, engineOptions, error) {
	entry, err := registry.Resolve(engine)
	return entry.Engine, append(optionList(entry.Options), options...), err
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

// values returns the last value of each option.
func (o engineOptions) values() map[string]string {
	values := map[string]string{}
	for _, option := range o {
		name, value, _ := strings.Cut(option, "=")
		values[name] = value
	}
	return values
}
