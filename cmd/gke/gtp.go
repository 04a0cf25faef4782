package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host/gtpserver"
)

func init() { register(newGTPCommand) }

func newGTPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gtp ENGINE",
		Short: "Serve an engine over GTP, to Sabaki, GoGui, Lizzie or a game server",
		Long: `Serve an engine over the Go Text Protocol, on standard input and output.

Give this command line to your board or server as the engine to run. Live
analysis and GoGui's analyze commands are there if the engine has what they show.
If the engine dies, that command fails, and the next starts it again.`,
		Example: `  gke gtp dist/windows-386/refengine.dll --time 2s --ponder
  gke gtp refengine.dll --name KataGo --version 1.16    # for Lizzie's score and ownership
  printf 'boardsize 9\ngenmove b\nshowboard\n' | gke gtp refengine.dll`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeEngines,
	}
	var config gtpserver.Config
	engines, flags := addEngineFlags(cmd), addRequestFlags(cmd)
	cmd.Flags().BoolVar(&config.Ponder, "ponder", false, "think on the opponent's time, if the engine can be stopped")
	cmd.Flags().StringVar(&config.Name, "name", "", "the answer to the name command (default: the engine's)")
	cmd.Flags().StringVar(&config.Version, "version", "", "the answer to the version command (default: the engine's)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := flags.request()
		if err != nil {
			return err
		}
		source, err := engines.source(args[0])
		if err != nil {
			return err
		}
		config.Open, config.Warn = source.Open, warner(cmd)
		config.Rules, config.Limits, config.Threads = flags.rules.or(goban.Japanese), request.Limits, request.Threads
		if config.Seed = flags.chosenSeed(cmd); config.Seed == nil && strings.Contains(source.Command(), "--seed") {
			config.Seed = new(uint32) // which leaves a program the one that the user gave it
		}
		return gtpserver.Serve(cmd.Context(), cmd.InOrStdin(), unfiltered(cmd.OutOrStdout()), config)
	}
	return cmd
}
