package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/internal/arena/match"
	"github.com/gkekit/gkekit/internal/arena/tournament"
)

func init() { register(newTournamentCommand) }

func newTournamentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tournament ENGINE ENGINE...",
		Short: "Play a match between each two engines, and rate them",
		Long: `Play a match between each two engines, and rate them.

An engine is known by its argument, or by NAME if that is NAME=ENGINE. One that
gke engines lists brings its own options. The same command resumes a tournament
that was stopped, a larger --games extends it, and a further engine joins it.`,
		Example: `  gke tournament v1.so v2.so v3.so gnulink --size 9 --nodes 1000 --games 40 --jobs 2
  gke tournament --gauntlet new.so old.so "gnugo=gtp:gnugo --mode gtp" --size 9 --time 200ms --out new`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: completeEngines,
	}
	var t tournament.Tournament
	cmd.Flags().BoolVar(&t.Gauntlet, "gauntlet", false, "play only the first engine against each of the rest")
	flags, asJSON := addMatchFlags(cmd, 100, "games for each pairing"), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		for _, arg := range args {
			name, engine := splitName(arg)
			entrant, err := flags.entrant(engine, sideFlags{})
			if err != nil {
				return err
			}
			flags.warnOfReplacedOptions(engine)
			t.Engines = append(t.Engines, tournament.Contestant{Name: name, Entrant: entrant})
		}
		if t.Settings, err = flags.settings(t.Engines[0].Entrant, t.Engines[1].Entrant); err != nil {
			return err
		}
		if err := t.Validate(); err != nil {
			return usageError{err}
		}
		view := runView{cmd: cmd, asJSON: *asJSON, unit: "games"}
		summary, err := tournament.Runner{Dir: flags.out, Jobs: flags.jobs, Progress: func(r *match.Result, p tournament.Pairing, games, planned int) {
			if r == nil {
				view.begin(flags.out, games, planned, "")
				return
			}
			a, b := p.Points()
			state := fmt.Sprintf("%s %g, %s %g", p.A, a, p.B, b)
			line := fmt.Sprintf("[%d/%d] %s; %s", games, planned, describeGame(r, p.A, p.B), state)
			view.advance(tournamentGame{r, [2]string{p.A, p.B}, p.Folder}, line, r.Detail, fmt.Sprintf("%.40s", state))
		}}.Run(cmd.Context(), t)
		return view.finish(err, func() error { return showTournament(cmd, summary, *asJSON, flags.failOn) })
	}
	cmd.AddCommand(newTournamentReportCommand())
	return cmd
}

// A tournamentGame is a line of --json.
type tournamentGame struct {
	*match.Result
	Pairing [2]string `json:"pairing"`
	Folder  string    `json:"folder"`
}

var namedEngine = regexp.MustCompile(`^([\pL\pN._+-]+)=(.+)$`)

// splitName reads NAME=ENGINE, or an ENGINE that is its own name.
func splitName(arg string) (name, engine string) {
	if _, err := os.Stat(arg); err == nil {
		return filepath.ToSlash(filepath.Clean(arg)), arg
	}
	if parts := namedEngine.FindStringSubmatch(arg); parts != nil {
		return parts[1], parts[2]
	}
	return strings.Join(strings.Fields(arg), " "), arg
}

func newTournamentReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report DIR...",
		Short:   "Add up a tournament or its shards, and name what is missing",
		Example: "  gke tournament report gke-tournament",
		Args:    cobra.MinimumNArgs(1),
	}
	failOn, asJSON := addFailOnFlag(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		summary, err := tournament.Report(dirs...)
		if err != nil {
			return err
		}
		return showTournament(cmd, summary, *asJSON, failOn)
	}
	return cmd
}

func showTournament(cmd *cobra.Command, s tournament.Standings, asJSON bool, failOn *failOnFlag) error {
	return errors.Join(showResult(cmd, s, s.Warnings, asJSON, printTournament), failOn.check(s.Ends))
}

// printTournament writes the ratings and the cross-table.
func printTournament(out io.Writer, s tournament.Standings) {
	fmt.Fprintf(out, "%d of %d games\n\n", s.Games, s.Planned)
	table := newTable(out)
	fmt.Fprintln(table, "\tengine\tElo\t95% interval\tpoints\tgames")
	for i, r := range s.Ratings {
		estimate, interval := "-", "-"
		if r.Elo.Estimate != nil {
			estimate, interval = eloText(r.Elo)
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%g\t%d\n", i+1, r.Name, estimate, interval, r.Points, r.Games)
	}
	table.Flush()

	scores := map[[2]string]string{}
	var unfinished []string
	for _, p := range s.Pairings {
		a, b := p.Points()
		scores[[2]string{p.A, p.B}], scores[[2]string{p.B, p.A}] = fmt.Sprintf("%g-%g", a, b), fmt.Sprintf("%g-%g", b, a)
		if missing := p.Summary.Planned - p.Summary.Games; missing > 0 {
			unfinished = append(unfinished, fmt.Sprintf("%d of %s against %s", missing, p.A, p.B))
		}
	}
	fmt.Fprint(table, "\n\tagainst")
	for i := range s.Ratings {
		fmt.Fprintf(table, "\t%d", i+1)
	}
	for i, row := range s.Ratings {
		fmt.Fprintf(table, "\n%d\t%s", i+1, row.Name)
		for _, column := range s.Ratings {
			fmt.Fprintf(table, "\t%s", cmp.Or(scores[[2]string{row.Name, column.Name}], "."))
		}
	}
	fmt.Fprint(table, "\n\n")
	table.Flush()

	fmt.Fprintln(out, "Elo is above the mean of the engines, fitted over all games.")
	for _, r := range s.Ratings {
		if faults := listFaults(r.Losses); faults != "" {
			fmt.Fprintf(out, "%s lost by: %s\n", r.Name, faults)
		}
	}
	if s.MissingShards != "" {
		fmt.Fprintln(out, "Missing shards:", s.MissingShards)
	}
	if unfinished != nil {
		fmt.Fprintln(out, "Missing games:", listSome(unfinished))
	}
}

// listSome joins a list, or the start of a long one.
func listSome(list []string) string {
	const most = 10
	if len(list) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(list[:most], ", "), len(list)-most)
	}
	return strings.Join(list, ", ")
}
