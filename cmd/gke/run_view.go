package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/outfile"
)

// A runView shows a long run: a bar on a terminal, and otherwise a line for each
// game or problem. With --json, stdout gets an object for each.
type runView struct {
	cmd    *cobra.Command
	asJSON bool
	unit   string // "games" or "problems"
	bar    *progressbar.ProgressBar
	warned bool // of duplicates
}

// begin starts the bar, or a new one.
func (v *runView) begin(dir string, done, planned int, state string) {
	if v.bar != nil {
		_ = v.bar.Finish()
	}
	if done > 0 {
		v.cmd.PrintErrf("%s already has %d of %d %s\n", dir, done, planned, v.unit)
	}
	v.bar = newProgressBar(v.cmd.ErrOrStderr(), max(planned-done, 1), state)
	progressbar.OptionThrottle(0)(v.bar) // a skipped update would show for a whole game
}

// advance shows a result. A terminal gets its line only if it has a detail.
// Showing is best effort: the result is in the folder.
func (v *runView) advance(result any, line, detail, state string) {
	stderr := v.cmd.ErrOrStderr()
	if v.asJSON {
		_ = v.bar.Clear()
		_ = printJSON(v.cmd.OutOrStdout(), result)
	} else if detail != "" || !isTerminal(stderr) && line != "" {
		_ = v.bar.Clear()
		fmt.Fprintln(stderr, line)
		if detail != "" {
			fmt.Fprintln(stderr, indentDetail(detail))
		}
	}
	v.bar.Describe(printable(state))
	_ = v.bar.Add(1)
}

// finish takes the run's error, and shows the outcome unless it never began.
func (v *runView) finish(err error, show func() error) error {
	if v.bar == nil {
		return err
	}
	_ = v.bar.Finish() // only a terminal is written to
	if errors.Is(err, context.Canceled) {
		defer v.cmd.PrintErrf("The same command resumes the %s.\n", cmp.Or(map[string]string{"tune": "tuning", "regress": "run", "rows": "run"}[v.cmd.Name()], v.cmd.Name()))
	}
	return errors.Join(err, show())
}

// showResult prints the summary of a run, and its warnings.
func showResult[T any](cmd *cobra.Command, summary T, warnings []string, asJSON bool, forPeople func(io.Writer, T)) error {
	for _, warning := range warnings {
		warnOfMatch(cmd, warning)
	}
	if asJSON {
		return printJSON(cmd.OutOrStdout(), summary)
	}
	forPeople(cmd.OutOrStdout(), summary)
	return nil
}

func warnOfMatch(cmd *cobra.Command, warning string) {
	cmd.PrintErrln(paint(cmd.ErrOrStderr(), yellow, "warning:"), warning)
}

// A plotFile is a picture that follows a run.
type plotFile struct {
	cmd     *cobra.Command
	derived *outfile.File // set if the user did not name the file
	path    string        // empty for none
	draw    func() ([]byte, error)
	due     time.Time
}

func addPlotFlag(cmd *cobra.Command, what string) *plotFile {
	p := &plotFile{cmd: cmd}
	cmd.Flags().StringVar(&p.path, "plot", "", "draw "+what+" in this SVG `file`")
	return p
}

// check refuses a path that cannot be written. It may lie in a folder that the
// run is yet to make.
func (p *plotFile) check(out string) error {
	if p.path != "" && !strings.EqualFold(filepath.Ext(p.path), ".svg") {
		return usageErrorf("--plot draws SVG, so its file must end in .svg")
	}
	return checkOutput(p.path, out)
}

func checkOutput(path, out string) error {
	if path == "" || out != "" && filepath.Dir(path) == filepath.Clean(out) {
		return nil
	}
	return atomicfile.Check(path)
}

// refresh draws anew every few seconds, or more seldom if that would slow the run.
func (p *plotFile) refresh() {
	if began := time.Now(); p.path != "" && began.After(p.due) {
		_ = p.write() // the last one tells
		p.due = time.Now().Add(max(5*time.Second, 100*time.Since(began)))
	}
}

func (p *plotFile) write() error {
	if p.path == "" {
		return nil
	}
	picture, err := p.draw()
	if err != nil {
		return err
	}
	if p.derived != nil {
		return save(p.cmd, p.derived, picture)
	}
	return atomicfile.Write(p.path, picture)
}
