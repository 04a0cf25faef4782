package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/play"
	"github.com/gkekit/gkekit/internal/userdata"
)

func init() { register(newPlayCommand) }

func newPlayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "play ENGINE [FILE.sgf]",
		Short: "Play, study and review with an engine, on a board in the browser",
		Long: `Open a board in the browser, to play against an engine, study a record with it, or
have it review a game. Only this machine can reach the page.

The game is saved after each move, and the same command takes it up again. A
FILE that does not exist becomes a new game. A record from elsewhere is never
changed: your work goes into a copy.`,
		Example: `  gke play neural
  gke play neural -o strength=4 --time 1s
  gke play dist/windows-386/refengine.dll examples/game.sgf
  gke play "gtp:gnugo --mode gtp" --no-browser --port 8019`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: completeEngineAndRecords,
	}
	limits, engines, charset := addLimitFlags(cmd), addEngineFlags(cmd), addCharsetFlag(cmd)
	noBrowser := cmd.Flags().Bool("no-browser", false, "only print the page's address")
	port := cmd.Flags().Uint16("port", 0, "the port on 127.0.0.1 (default: any that is free)")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := limits.request()
		if err != nil {
			return err
		}
		if err := checkEngineFirst(args[0]); err != nil {
			return err
		}
		dir, err := userdata.Dir("games")
		if err != nil {
			return err
		}
		ctx, stop := untilHangup(cmd.Context())
		defer stop()
		player, err := engines.player(args[0], request)
		if err != nil {
			return err
		}
		defer player.Close()
		player.Options = engines.options // which then win over those of a saved game
		if err := player.Prepare(ctx); err != nil {
			return err
		}
		session, err := play.New(player, dir, append(args, "")[1], *charset)
		if err != nil {
			return err
		}
		session.Vary = limits.chosenSeed(cmd) == nil
		server, err := play.Listen(session, int(*port))
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), server.URL())
		cmd.PrintErrf("The game is saved after each move, in %s\nCtrl-C ends the board.\n", session.File())
		if !*noBrowser {
			defer server.OpenBrowser(ctx, func(err error) {
				cmd.PrintErrf("gke: no browser was opened (%v): open the address yourself\n", err)
			})()
		}
		first := session.File()
		if err = server.Serve(ctx); err == nil && session.File() != first {
			cmd.PrintErrln("The game is saved in", session.File())
		}
		return err
	}
	return cmd
}
