package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/host/match"
)

func init() { register(newMatchCommand) }

func newMatchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "match A B",
		Short: "Play two engines against each other, and say which is stronger",
		Long: `Play two engines against each other, and say which is stronger.

A and B are libraries or gtp:COMMAND LINE. Games come in pairs that share an
opening, with colours swapped. Each is saved as it ends, so the same command
resumes a match that was stopped, and a larger --games extends it.`,
		Example: `  gke match new.so old.so --size 9 --nodes 1000 --games 400 --jobs 2 --out patch-1
  gke match new.so old.so --size 9 --time 100ms --sprt 0,20 --out patch-2
  gke match mine.dll "gtp:gnugo --mode gtp" --clock 5m+3s --out against-gnugo`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeFiles(libraryFiles),
	}
	flags, asJSON := addMatchFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settings, err := flags.settings(args[0], args[1])
		if err != nil {
			return err
		}
		view := matchView{cmd: cmd, asJSON: *asJSON, dir: flags.out}
		summary, err := match.Runner{Dir: flags.out, Jobs: flags.jobs, Progress: view.progress}.Run(cmd.Context(), settings)
		if view.bar == nil { // it never began
			return err
		}
		_ = view.bar.Finish() // only a terminal is written to
		if errors.Is(err, context.Canceled) {
			defer cmd.PrintErrln("The same command resumes the match.")
		}
		return errors.Join(err, showSummary(cmd, summary, *asJSON))
	}
	cmd.AddCommand(newMatchReportCommand())
	return cmd
}

func newMatchReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Add up a match or its shards, and name what is missing",
		Example: `  gke match report patch-1
  gke match report patch-2/1 patch-2/2`,
		Args: cobra.MinimumNArgs(1),
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		summary, err := match.Report(dirs...)
		if err != nil {
			return err
		}
		return showSummary(cmd, summary, *asJSON)
	}
	return cmd
}

func showSummary(cmd *cobra.Command, s match.Summary, asJSON bool) error {
	for _, warning := range s.Warnings {
		warnOfMatch(cmd, warning)
	}
	if asJSON {
		return printJSON(cmd.OutOrStdout(), s)
	}
	printSummary(cmd.OutOrStdout(), s)
	return nil
}

func warnOfMatch(cmd *cobra.Command, warning string) {
	cmd.PrintErrln(paint(cmd.ErrOrStderr(), yellow, "warning:"), warning)
}

// A matchView shows a match as it runs: a bar on a terminal, and otherwise a
// line for each game.
type matchView struct {
	cmd    *cobra.Command
	asJSON bool
	dir    string
	bar    *progressbar.ProgressBar
	warned bool // of duplicates
}

func (v *matchView) progress(r *match.Result, s match.Summary) {
	stderr := v.cmd.ErrOrStderr()
	if r == nil {
		if s.Games > 0 {
			v.cmd.PrintErrf("%s already has %d of %d games\n", v.dir, s.Games, s.Planned)
		}
		v.bar = newProgressBar(stderr, max(s.Planned-s.Games, 1), matchScore(s))
		progressbar.OptionThrottle(0)(v.bar) // a skipped update would show for a whole game
		return
	}
	// Showing is best effort: the game is in the folder.
	if v.asJSON {
		_ = v.bar.Clear()
		_ = printJSON(v.cmd.OutOrStdout(), r)
	} else if r.Detail != "" || !isTerminal(stderr) {
		_ = v.bar.Clear()
		fmt.Fprintf(stderr, "[%d/%d] %s; %s\n", s.Games, s.Planned, describeGame(r), matchScore(s))
		if r.Detail != "" {
			fmt.Fprintln(stderr, indentDetail(r.Detail))
		}
	}
	if s.Duplicates > 0 && !v.warned { // now, before hours go into the same few games
		v.warned = true
		_ = v.bar.Clear()
		warnOfMatch(v.cmd, "games have begun to repeat; see --openings and --opening-moves")
	}
	v.bar.Describe(matchScore(s))
	_ = v.bar.Add(1)
}
