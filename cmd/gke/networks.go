package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/engine/network"
	"github.com/gkekit/gkekit/internal/catalog"
	"github.com/gkekit/gkekit/toolchain/networks"
)

func init() { register(newNetworksCommand) }

func newNetworksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "networks",
		Short: "List the networks that have a name, obtain one, or add your own",
		Long: `List KataGo's networks that the kit knows, and those that you have named. The options
network and human_network take such a name. A file of that name comes first.

Elo is that of the best network of each shape, at equal visits, by KataGo's docs.
A larger network makes far fewer visits.`,
		Example: `  gke networks
  gke networks get b28
  gke analyze neural game.sgf -o network=b28`,
		Args: cobra.NoArgs,
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		all, faults := catalog.List()
		for _, fault := range faults {
			warner(cmd)(fault.Error())
		}
		table := newTable(cmd.OutOrStdout())
		if !*asJSON {
			fmt.Fprintln(table, "name\tsize\tstrength\tlicence\there\tfile")
		}
		for _, n := range all {
			if !*asJSON {
				here := map[bool]string{true: "yes", false: "no"}[n.Here != ""]
				fmt.Fprintf(table, "%s\t%.0f MB\t%s\t%s\t%s\t%s\n", n.Name, float64(n.Bytes)/1e6, strengthOf(n), cmp.Or(n.License, "-"), here, n.File)
			} else if err := printJSON(cmd.OutOrStdout(), n); err != nil {
				return err
			}
		}
		return table.Flush()
	}
	cmd.AddCommand(newNetworksGetCommand(), newNetworksAddCommand(), &cobra.Command{
		Use: "remove NAME", Short: "Forget a name that was added", Example: "  gke networks remove mine", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return catalog.Remove(args[0]) },
	})
	return cmd
}

func strengthOf(n catalog.Network) string {
	switch {
	case n.Human:
		return "imitates a rank"
	case n.Elo == 0:
		return "-"
	}
	return fmt.Sprint(n.Elo, " Elo")
}

func newNetworksGetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "get NAME", Short: "Obtain a network, check its hash, and print its path", Example: "  gke networks get b28", Args: cobra.ExactArgs(1),
	}
	for _, n := range catalog.Known {
		cmd.ValidArgs = append(cmd.ValidArgs, n.Name)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		n, ok := catalog.Lookup(args[0])
		if !ok {
			return usageErrorf("%.80q is none of %v", args[0], cmd.ValidArgs)
		}
		path, err := networks.Network(n).Path(cmd.Context())
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), path)
		}
		return err
	}
	return cmd
}

func newNetworksAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "add NAME FILE", Short: "Name a model file of your own", Example: "  gke networks add mine model.bin.gz", Args: cobra.ExactArgs(2),
	}
	replace := cmd.Flags().Bool("replace", false, "replace a network that was added under this name")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		// A wrong file is easier to understand now than when the name is used.
		if _, err := network.Load(args[1]); err != nil {
			return err
		}
		return catalog.Add(args[0], args[1], *replace)
	}
	return cmd
}
