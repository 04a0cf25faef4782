package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/registry"
)

func init() { register(newAnalyzeCommand) }

type analyzeFlags struct {
	request *requestFlags
	engine  *engineFlags
	json    *bool
	charset *sgf.Charset
	move    moveRange
	game    gameChoice
	komi    float64
	plan    analysis.Plan
	style   analysis.Style
	outs    []string
}

func newAnalyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "analyze ENGINE FILE.sgf...",
		Aliases: []string{"analyse"},
		Short:   "Evaluate a position of a game record, or review whole games",
		Long: `Evaluate the last position of a game record: the score, territory, dead stones,
best moves and the engine's explanation. What an engine lacks is left out.

A folder stands for the records in it, and - for standard input. A review that
was cut short goes on when the same command is run again.

Scores and win rates are from Black's side. Rules and komi are the record's,
unless --rules or --komi is given.`,
		Example: `  gke analyze dist/windows-386/refengine.dll examples/game.sgf
  gke analyze refengine.dll game.sgf --move 60 --what-if Q10 --time 2s
  gke analyze "gtp:gnugo --mode gtp" game.sgf --verbose
  gke analyze neural game.sgf --all --time 500ms --out review.sgf --out review.html
  gke analyze neural games/ --all --out reviews/
  gke analyze neural problem.sgf --region auto --time 2s`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: completeEngineAndRecords,
	}
	f := &analyzeFlags{request: addRequestFlags(cmd), engine: addEngineFlags(cmd), json: addJSONFlag(cmd), charset: addCharsetFlag(cmd)}
	flags := cmd.Flags()
	flags.Var(&f.move, "move", "take the position after move `N` (0 is the start, the default is the last), or review the moves A-B")
	flags.BoolVar(&f.plan.All, "all", false, "review every position up to that one, and list each player's worst moves")
	flags.StringSliceVar(&f.plan.WhatIf, "what-if", nil, "try a `MOVE` such as Q10 or pass, or a line such as Q10,R10")
	flags.StringVar(&f.plan.Region, "region", "", "keep the search to a `RECTANGLE` such as A1:H7, or with auto to the stones of a problem")
	flags.Var(&f.game, "game", "take game `N` of a collection, or all (default: 1 of a single file, else all)")
	flags.Float64Var(&f.komi, "komi", 0, "komi (default: the record's)")
	flags.BoolVar(&f.style.Brief, "brief", false, "print one line a position")
	flags.BoolVarP(&f.style.Verbose, "verbose", "v", false, "also print the count, the ownership map and whole variations")
	flags.StringArrayVar(&f.outs, "out", nil, "write an annotated `FILE`.sgf, a page FILE.html, a picture FILE.svg, or into a FOLDER/; may be repeated")
	cobra.CheckErr(cmd.MarkFlagFilename("out", "sgf", "html", "svg"))
	completeWords(cmd, "region", analysis.AutoRegion)
	cmd.MarkFlagsMutuallyExclusive("brief", "verbose")
	cmd.MarkFlagsMutuallyExclusive("all", "what-if")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := f.request.request()
		if err != nil {
			return err
		}
		if err := errors.Join(f.complete(cmd), checkEngineFirst(args[0])); err != nil {
			return err
		}
		b := &batch{analyzeFlags: f, cmd: cmd}
		if b.player, err = f.engine.player(args[0], request); err != nil {
			return err
		}
		defer b.player.Close()
		ctx, stop := untilHangup(cmd.Context())
		defer stop()
		return b.run(ctx, args[1:])
	}
	return cmd
}

// recordFiles are the extensions of the records that gke reads.
var recordFiles = []string{"sgf", "gib", "ngf", "ugf", "ugi"}

func completeEngineAndRecords(cmd *cobra.Command, args []string, begun string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return completeEngines(cmd, args, begun)
	}
	return completeFiles(recordFiles)(cmd, args, begun)
}

func checkEngineFirst(engine string) error {
	if extension(engine) == "sgf" && !strings.HasPrefix(engine, registry.GTPPrefix) {
		return usageErrorf("the engine comes first, then the record")
	}
	return nil
}

// extension returns a file's extension in small letters, without its dot.
func extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// untilHangup returns a context that also ends when the terminal goes away. Until
// stop is called, a closed pipe is an error of the write and does not end the process.
func untilHangup(parent context.Context) (ctx context.Context, stop func()) {
	pipe := make(chan os.Signal, 1)
	signal.Notify(pipe, syscall.SIGPIPE)
	ctx, cancel := parent, func() {}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		ctx, cancel = signal.NotifyContext(parent, syscall.SIGHUP)
	}
	return ctx, func() { cancel(); signal.Stop(pipe) }
}

// complete checks the flags, and fills in the plan from those that were given.
func (f *analyzeFlags) complete(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case goban.ValidateKomi(f.komi) != nil:
		return usageErrorf("--%w", goban.ValidateKomi(f.komi))
	case given("what-if") && len(f.plan.WhatIf) == 0:
		return usageErrorf("--what-if needs a move")
	case given("what-if") && f.move.isRange:
		return usageErrorf("--what-if needs one position, and not a range of moves")
	case given("region") && analysis.CheckRegion(f.plan.Region) != nil:
		return usageErrorf("--%w", analysis.CheckRegion(f.plan.Region))
	}
	f.plan.All, f.plan.From, f.plan.Move = f.plan.All || f.move.isRange, f.move.first, f.move.last
	if !given("move") {
		f.plan.Move = sgf.End
	}
	if given("komi") {
		f.plan.Komi = &f.komi
	}
	if given("rules") {
		f.plan.Rules = &f.request.rules.rules
	}
	return nil
}

// planFor fits the plan to a game. The warning names an impossible move that cuts it short.
func (f *analyzeFlags) planFor(game *sgf.Node) (plan analysis.Plan, warning error) {
	plan = f.plan
	// The moves of a problem's record are its solution.
	if plan.Move == sgf.End && !plan.All && strings.EqualFold(plan.Region, analysis.AutoRegion) {
		if start, err := game.Position(0); err == nil && len(start.Moves) > start.Handicap {
			plan.Move = 0
		}
	}
	if playable, warning := game.Playable(); plan.Move == sgf.End || f.move.isRange && plan.Move > playable {
		if plan.Move = playable; plan.From > playable && warning != nil {
			plan.Move = plan.From // which fails with the cause
		}
		return plan, warning
	}
	return plan, nil
}

// A moveRange is the value of --move. It is a pflag.Value.
type moveRange struct {
	text        string
	first, last int
	isRange     bool
}

func (r *moveRange) String() string { return r.text }
func (r *moveRange) Type() string   { return "moves" }

func (r *moveRange) Set(text string) error {
	if n, err := strconv.Atoi(text); err == nil && n < 0 {
		return errors.New("--move cannot be negative")
	} else if err == nil {
		*r = moveRange{text: text, last: n}
		return nil
	}
	from, to, _ := strings.Cut(text, "-")
	if to == "" {
		to = strconv.Itoa(goban.MaxMoves)
	}
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	if errFirst != nil || errLast != nil || last < first {
		return errors.New("want a move such as 60, or a range such as 60-90 or 60-")
	}
	*r = moveRange{text, first, last, true}
	return nil
}

// A gameChoice is the value of --game: a game from 1, allGames, or 0 if it was
// not given. It is a pflag.Value.
type gameChoice int

const allGames gameChoice = -1

func (g *gameChoice) String() string { return strconv.Itoa(int(*g)) }
func (g *gameChoice) Type() string   { return "game" }

func (g *gameChoice) Set(text string) error {
	n, err := strconv.Atoi(text)
	if *g = gameChoice(n); text == "all" {
		*g = allGames
	} else if err != nil || n < 1 {
		return errors.New("--game counts from 1, or is all")
	}
	return nil
}
