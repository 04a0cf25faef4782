package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/outfile"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/userdata"
)

// journalLife is how long a review that was cut short can be resumed.
const journalLife = 30 * 24 * time.Hour

// A batch is one run of gke analyze: some games, and one engine for them all.
type batch struct {
	*analyzeFlags
	cmd    *cobra.Command
	player *host.Player
	out    outputs
	many   bool            // there may be more than one game
	inputs map[string]bool // the records' real paths

	identity   string // of the engine and its limits, once a journal has needed it
	printed    bool
	failed     int      // files and games
	fatal      error    // why no further game can be done
	journals   []string // the files of this run's reviews
	unfinished bool     // something that a journal has is not saved
}

func (b *batch) run(ctx context.Context, args []string) (err error) {
	if b.out, err = newOutputs(b.outs); err != nil {
		return err
	}
	records, manyFiles := b.out.findRecords(args)
	if b.game == 0 && (manyFiles || b.out.folders != nil && b.out.files == nil) {
		b.game = allGames
	}
	b.many = manyFiles || b.game == allGames
	for _, file := range b.out.files {
		if manyFiles || b.many && extension(file) != "sgf" {
			return usageErrorf("--out %s holds one game: give a folder for more", file)
		}
	}
	b.inputs = map[string]bool{}
	for _, r := range records {
		b.inputs[outfile.RealPath(r.path)] = true
	}
	for _, r := range records {
		if b.fatal != nil {
			break
		}
		b.report(b.analyzeFile(ctx, r))
	}
	if b.failed > 1 || b.failed > 0 && b.printed && b.many {
		b.cmd.PrintErrf("gke: %d of the files or games failed\n", b.failed)
	}
	b.dropJournals()
	if b.failed > 0 {
		return errReported
	}
	return nil
}

// report names what has failed, so that the rest can go on.
func (b *batch) report(err error) {
	if err != nil {
		b.failed++
		b.cmd.PrintErrln("gke:", err)
	}
}

// games returns the numbers of the games to take from a file.
func (b *batch) games(r record, file *sgf.File) (numbers []int, err error) {
	count := len(file.Games)
	switch {
	case int(b.game) > count:
		return nil, fmt.Errorf("%v: there is no game %d: the file has %d", r, b.game, count)
	case b.game == allGames:
		for i := range count {
			numbers = append(numbers, i+1)
		}
		return numbers, nil
	case b.game == 0 && count > 1:
		index, warning := file.FirstGame()
		taking := "taking the first"
		if warning != nil {
			taking = warning.Error()
		}
		b.cmd.PrintErrf("gke: %v has %d games: %s; --game picks another, or all\n", r, count, taking)
		return []int{index + 1}, nil
	}
	return []int{max(int(b.game), 1)}, nil
}

func (b *batch) analyzeFile(ctx context.Context, r record) error {
	file, err := r.read(b.cmd.InOrStdin(), *b.charset)
	if err != nil {
		return err
	}
	for _, warning := range file.Warnings {
		b.cmd.PrintErrf("gke: warning: %v: %v\n", r, warning)
	}
	r.subject = fmt.Sprintf("%x", sha256.Sum256(file.Marshal()))
	numbers, err := b.games(r, file)
	if err != nil {
		return err
	}
	annotated, _ := b.out.paths(r, 0, b.plan.All)
	for _, path := range annotated {
		if b.out.named[path] == nil && b.inputs[outfile.RealPath(path)] {
			return fmt.Errorf("%s would be overwritten: give --out another folder", path)
		} else if file.Warnings != nil && sameFile(path, r.path) { // only the original can tell if a guess was wrong
			return fmt.Errorf("%v: a record with warnings is not overwritten: give --out another name", r)
		} else if err := prepareFile(path); err != nil {
			return err
		}
	}
	changed := false
	for _, number := range numbers {
		if b.fatal != nil {
			break
		}
		study, err := b.analyzeGame(ctx, r, file, number)
		b.report(err)
		if study != nil && annotated != nil {
			study.Annotate()
			changed = true
		}
	}
	for _, path := range annotated {
		if changed {
			err = errors.Join(err, b.save(r, path, file.Marshal()))
		}
	}
	b.unfinished = b.unfinished || err != nil
	return err
}

// analyzeGame returns the study if it has any evaluation: a review that ends
// early is still worth showing and saving.
func (b *batch) analyzeGame(ctx context.Context, r record, file *sgf.File, number int) (*analysis.Study, error) {
	name, inCollection := r.String(), 0
	if len(file.Games) > 1 {
		name, inCollection = fmt.Sprintf("%v, game %d", r, number), number
	}
	game := file.Games[number-1]
	plan, warning := b.planFor(game)
	if warning != nil {
		b.cmd.PrintErrf("gke: warning: %s: %v\n", name, warning)
	}
	study, err := analysis.New(game, plan)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	_, drawn := b.out.paths(r, inCollection, b.plan.All)
	for _, path := range drawn {
		if err := prepareFile(path); err != nil {
			return nil, err
		}
	}
	if b.fatal = b.player.Prepare(ctx); b.fatal != nil {
		b.unfinished = true
		return nil, b.fatal
	}
	err = b.ask(ctx, study, name, func(e *analysis.Evaluation) any { return e.JSON(r.path, number) })
	if ctx.Err() != nil && b.many && err == nil {
		err = errors.New("interrupted")
	}
	if ctx.Err() != nil || errors.Is(err, host.ErrStart) {
		b.fatal = errors.Join(err, ctx.Err())
	}
	if study.Last() != nil {
		for _, path := range drawn {
			err = errors.Join(err, b.saveDrawing(r, path, study))
		}
		err = errors.Join(err, b.print(study, name, study.Last().JSON(r.path, number)))
	}
	if err != nil && b.many {
		err = fmt.Errorf("%s: %w", name, err)
	}
	b.unfinished = b.unfinished || b.fatal != nil || err != nil && study.Last() != nil
	if study.Last() == nil {
		return nil, err
	}
	return study, err
}

// ask does the study. A review shows its progress, as a bar or as JSON lines.
func (b *batch) ask(ctx context.Context, study *analysis.Study, name string, object func(*analysis.Evaluation) any) error {
	if b.plan.All || b.many {
		defer b.keepJournal(ctx, study, name)()
	}
	out, progress := b.cmd.OutOrStdout(), b.cmd.ErrOrStderr()
	if !b.plan.All || *b.json && isTerminal(out) {
		progress = io.Discard
	}
	bar := newProgressBar(progress, study.Len(), "Reviewing "+filepath.Base(name))
	defer bar.Close()
	return study.Run(ctx, b.player, func(e *analysis.Evaluation) error {
		_ = bar.Add(1) // the review does not depend on its bar
		if *b.json && b.plan.All {
			b.fatal = printJSON(out, object(e))
		}
		return b.fatal
	})
}

func (b *batch) print(study *analysis.Study, name string, object any) (err error) {
	w := b.cmd.OutOrStdout()
	if !*b.json {
		b.style.Paint = func(code, text string) string { return paint(w, color(code), text) }
		text := study.Text(b.style)
		if name = paint(w, bold, name); b.many && b.style.Brief && study.Len() == 1 {
			text = name + ": " + text
		} else if b.many && b.printed {
			text = "\n" + name + "\n" + text
		} else if b.many {
			text = name + "\n" + text
		}
		_, err = io.WriteString(w, text)
	} else if !b.plan.All {
		err = printJSON(w, object)
	}
	if b.printed = true; err != nil {
		b.fatal = err
	}
	return err
}

// keepJournal gives a study its journal, and returns the function that closes it.
// A review does not depend on its journal, so trouble with that is only a warning.
func (b *batch) keepJournal(ctx context.Context, study *analysis.Study, name string) (closeJournal func()) {
	warn := func(err error) {
		if err != nil {
			b.cmd.PrintErrf("gke: warning: this review cannot be resumed: %v\n", err)
		}
	}
	dir, err := journalDir()
	if err == nil && b.identity == "" {
		err = b.identify(ctx)
	}
	path := filepath.Join(dir, study.Key(b.identity)+".jsonl")
	if err == nil {
		study.Journal, err = analysis.OpenJournal(path)
	}
	if warn(err); err != nil {
		return func() {}
	}
	if study.Journal.Len() > 0 && !slices.Contains(b.journals, path) {
		b.cmd.PrintErrf("gke: %s: resuming with the answers of an earlier run\n", name)
	}
	b.journals = append(b.journals, path)
	return func() { warn(study.Journal.Err()) }
}

func journalDir() (string, error) {
	cache, err := toolchain.CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "reviews")
	return dir, os.MkdirAll(dir, userdata.DirMode)
}

func (b *batch) identify(ctx context.Context) error {
	id, err := b.player.Identity(ctx)
	if info := b.player.Info(); err == nil {
		b.identity = fmt.Sprint(id.Key(), info.Name, info.Version, b.player.Request)
	}
	return err
}

// dropJournals removes the journals of a run that has done all it can, and any that are old.
func (b *batch) dropJournals() {
	if b.journals == nil {
		return
	}
	if b.unfinished {
		b.cmd.PrintErrln("gke: the engine's answers are kept: run the same command to go on")
		return
	}
	old, _ := filepath.Glob(filepath.Join(filepath.Dir(b.journals[0]), "*.jsonl"))
	old = slices.DeleteFunc(old, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || time.Since(info.ModTime()) < journalLife
	})
	for _, path := range append(old, b.journals...) {
		_ = os.Remove(path) // one that stays does no harm
	}
}
