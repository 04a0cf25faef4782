package main

import (
	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/host/query"
)

func init() { register(newQueryCommand) }

func newQueryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query ENGINE",
		Short: "Serve an engine over KataGo's JSON analysis protocol, to KaTrain and review tools",
		Long: `Serve an engine over KataGo's JSON analysis protocol: a query on each line of
standard input, and a reply on each line of standard output.

Give this command line to KaTrain as its custom engine. The limits are for
queries that name none. If the engine dies, one query fails.

A board that starts KataGo itself, such as Ogatak, can be given gke in its place:
"gke analysis -config FILE -model FILE" is this command. The model is a network
for the neural engine, or an engine's library.`,
		Example: `  echo '{"id":"a","moves":[["B","E5"]],"rules":"japanese","boardXSize":9,"boardYSize":9,"maxVisits":500}' |
    gke query refengine`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeEngines,
	}
	var config query.Config
	engines, flags := addEngineFlags(cmd), addLimitFlags(cmd)
	cmd.Flags().IntVar(&config.Jobs, "jobs", 2, "positions to search at once, each with an engine of its own")
	cmd.Flags().BoolVar(&config.QuitWithoutWaiting, "quit-without-waiting", false, "at the end of input, stop all queries instead of finishing them")
	side := cmd.Flags().String("winrates", "black", "whose `side` the numbers are from: black, white or sidetomove")
	completeWords(cmd, "winrates", "black", "white", "sidetomove")
	kataGo := addKataGoFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(args) == 0 && kataGo.model == "" {
			return usageErrorf("name an ENGINE")
		}
		if err := kataGo.configure(cmd); err != nil {
			return err
		}
		config.Seed = flags.chosenSeed(cmd)
		if config.Request, err = flags.request(); err != nil {
			return err
		}
		if config.Side, err = query.ParseSide(*side); err != nil {
			return usageErrorf("--winrates %w", err)
		}
		if config.Jobs < 1 || config.Jobs > 256 {
			return usageErrorf("--jobs must be from 1 to 256")
		}
		source, err := kataGo.source(engines, args)
		if err != nil {
			return err
		}
		config.Open = source.Open
		return query.Serve(cmd.Context(), cmd.InOrStdin(), unfiltered(cmd.OutOrStdout()), config)
	}
	return cmd
}
