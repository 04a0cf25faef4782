package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/atomicfile"
)

func init() { register(newAnalyzeCommand) }

type analyzeFlags struct {
	request *requestFlags
	options *engineOptions
	json    *bool
	game    int
	komi    float64
	plan    analysis.Plan
	style   analysis.Style
	outs    []string
}

func newAnalyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "analyze ENGINE FILE.sgf",
		Aliases: []string{"analyse"},
		Short:   "Evaluate a position of a game record, or review the whole game",
		Long: `Evaluate the last position of a game record: the score, territory, dead stones,
best moves and the engine's explanation. What an engine lacks is left out.

Scores and win rates are from Black's side. Rules and komi are the record's,
unless --rules or --komi is given.`,
		Example: `  gke analyze dist/windows-386/refengine.dll examples/game.sgf
  gke analyze refengine.dll game.sgf --move 60 --what-if Q10 --time 2s
  gke analyze "gtp:gnugo --mode gtp" game.sgf --verbose
  gke analyze refengine.dll game.sgf --all --time 500ms --out review.sgf --out review.svg`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeFiles(libraryFiles, []string{"sgf", "gib", "ngf", "ugf", "ugi"}),
	}
	f := &analyzeFlags{request: addRequestFlags(cmd), options: addOptionFlag(cmd), json: addJSONFlag(cmd)}
	flags := cmd.Flags()
	flags.IntVar(&f.plan.Move, "move", 0, "take the position after move `N`; 0 is the start (default: the last)")
	flags.BoolVar(&f.plan.All, "all", false, "review every position up to that one, and list the moves that lost most")
	flags.StringSliceVar(&f.plan.WhatIf, "what-if", nil, "try a `MOVE` such as Q10 or pass, or a line such as Q10,R10")
	flags.IntVar(&f.game, "game", 1, "take game `N` of a collection")
	flags.Float64Var(&f.komi, "komi", 0, "komi (default: the record's)")
	flags.BoolVar(&f.style.Brief, "brief", false, "print one line a position")
	flags.BoolVarP(&f.style.Verbose, "verbose", "v", false, "also print the count, the ownership map and whole variations")
	flags.StringArrayVar(&f.outs, "out", nil, "write an annotated `FILE`.sgf or a picture, FILE.svg; may be repeated")
	cobra.CheckErr(cmd.MarkFlagFilename("out", "sgf", "svg"))
	cmd.MarkFlagsMutuallyExclusive("brief", "verbose")
	cmd.MarkFlagsMutuallyExclusive("all", "what-if")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := f.request.request()
		if err != nil {
			return err
		}
		if err := f.complete(cmd); err != nil {
			return err
		}
		if strings.EqualFold(filepath.Ext(args[0]), ".sgf") && !strings.HasPrefix(args[0], gtpPrefix) {
			return usageErrorf("the engine comes first, then the record")
		}
		file, study, err := f.read(cmd, args[1])
		if err != nil {
			return err
		}
		err = f.run(cmd, study, args[0], request)
		if study.Last() == nil {
			return err
		}
		// A review that ends early is still worth showing and saving.
		return errors.Join(err, f.save(file, study), f.print(cmd.OutOrStdout(), study))
	}
	return cmd
}

// complete checks the flags, and fills in the plan from those that were given.
func (f *analyzeFlags) complete(cmd *cobra.Command) error {
	switch {
	case f.plan.Move < 0:
		return usageErrorf("--move cannot be negative")
	case f.game < 1:
		return usageErrorf("--game counts from 1")
	case goban.ValidateKomi(f.komi) != nil:
		return usageErrorf("--%w", goban.ValidateKomi(f.komi))
	case cmd.Flags().Changed("what-if") && len(f.plan.WhatIf) == 0:
		return usageErrorf("--what-if needs a move")
	}
	given := cmd.Flags().Changed
	if !given("move") {
		f.plan.Move = sgf.End
	}
	if given("komi") {
		f.plan.Komi = &f.komi
	}
	if given("rules") {
		f.plan.Rules = &f.request.rules.rules
	}
	for _, out := range f.outs {
		if !isPicture(out) && !strings.EqualFold(filepath.Ext(out), ".sgf") {
			return usageErrorf("--out takes a name that ends in .sgf or .svg, not %q", out)
		}
		if _, err := os.Stat(filepath.Dir(out)); err != nil { // better now than after a long review
			return fmt.Errorf("cannot write %s: %w", out, errors.Unwrap(err))
		} else if info, err := os.Stat(out); err == nil && info.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder", out)
		}
	}
	return nil
}

func isPicture(path string) bool { return strings.EqualFold(filepath.Ext(path), ".svg") }

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func (f *analyzeFlags) read(cmd *cobra.Command, path string) (*sgf.File, *analysis.Study, error) {
	file, err := sgf.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range file.Warnings {
		cmd.PrintErrf("gke: warning: %s: %v\n", path, warning)
	}
	// What was fixed or guessed may be wrong, and then only the original can tell.
	if file.Warnings != nil && slices.ContainsFunc(f.outs, func(out string) bool { return sameFile(out, path) }) {
		return nil, nil, fmt.Errorf("%s: a record with warnings is not overwritten: give --out another name", path)
	}
	if games := len(file.Games); f.game > games {
		return nil, nil, fmt.Errorf("%s: there is no game %d: the file has %d", path, f.game, games)
	} else if games > 1 && !cmd.Flags().Changed("game") {
		cmd.PrintErrf("gke: %s has %d games: taking the first; --game picks another\n", path, games)
	}
	study, err := analysis.New(file.Games[f.game-1], f.plan)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, study, nil
}

// run does the study. A review shows its progress, as a bar or as JSON lines.
func (f *analyzeFlags) run(cmd *cobra.Command, study *analysis.Study, name string, request gkeabi.Request) error {
	player := newPlayer(cmd, name, *f.options, request)
	defer player.Close()
	if err := player.Prepare(cmd.Context()); err != nil {
		return err
	}
	out, progress := cmd.OutOrStdout(), cmd.ErrOrStderr()
	if !f.plan.All || *f.json && isTerminal(out) {
		progress = io.Discard
	}
	bar := newProgressBar(progress, study.Len(), "Reviewing")
	defer bar.Close()
	return study.Run(cmd.Context(), player, func(e *analysis.Evaluation) error {
		_ = bar.Add(1) // the review does not depend on its bar
		if *f.json && f.plan.All {
			return printJSON(out, e)
		}
		return nil
	})
}

func (f *analyzeFlags) print(w io.Writer, study *analysis.Study) (err error) {
	if !*f.json {
		f.style.Color = paint(w, bold, "") != ""
		_, err = io.WriteString(w, study.Text(f.style))
	} else if !f.plan.All {
		err = printJSON(w, study.Last())
	}
	return err
}

func (f *analyzeFlags) save(file *sgf.File, study *analysis.Study) (err error) {
	if len(f.outs) > 0 {
		study.Annotate()
	}
	for _, out := range f.outs {
		if isPicture(out) {
			err = errors.Join(err, atomicfile.Write(out, study.SVG()))
		} else {
			err = errors.Join(err, atomicfile.Write(out, sgf.Marshal(file.Games...)))
		}
	}
	return err
}
