package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/registry"
)

func init() { register(newVerifyCommand) }

type verifyCommand struct {
	verifier      verify.Verifier
	choice        *checkFlags
	junit         string
	list, verbose bool
	flags         *engineFlags
	asJSON        *bool
	results       []verify.Result
}

func newVerifyCommand() *cobra.Command {
	v := new(verifyCommand)
	cmd := &cobra.Command{
		Use:   "verify ENGINE...",
		Short: "Check that engines keep the rules of gke",
		Long: `Check that engines keep the rules of gke, whatever their language.

A library runs in a child process, so a crash or hang names its check and the
rest go on. Several builds of one engine are also compared with each other.
The exit status is 1 if a check fails or crashes; warnings do not count.`,
		Example: `  gke verify dist/windows-386/mine.dll
  gke verify dist/*/mine.* --junit verify.xml
  gke verify "gtp:gnugo --mode gtp" --run '^sense/' -v
  gke verify --list`,
		ValidArgsFunction: completeFiles(libraryFiles),
		RunE:              v.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&v.list, "list", false, "describe the checks, and run none")
	flags.Uint32Var(&v.verifier.Seed, "seed", 0, "seed of the random positions and call sequences")
	flags.DurationVar(&v.verifier.Timeout, "timeout", verify.DefaultTimeout, "time for one call or short job before the engine counts as hung")
	flags.StringVar(&v.junit, "junit", "", "also write the results to this `file`, as JUnit XML")
	flags.BoolVarP(&v.verbose, "verbose", "v", false, "show each check that passes or is skipped too")
	v.flags, v.asJSON = addEngineFlags(cmd), addJSONFlag(cmd)
	v.choice = addCheckFlags(cmd)
	return cmd
}

// checkFlags choose among the verifier's checks.
type checkFlags struct {
	run  string
	skip []string
}

func addCheckFlags(cmd *cobra.Command) *checkFlags {
	f := new(checkFlags)
	cmd.Flags().StringVar(&f.run, "run", "", "run only the verifier's checks whose names match this regular expression")
	cmd.Flags().StringSliceVar(&f.skip, "skip", nil, "leave out the checks whose names match these regular expressions; may be repeated")
	var names []string
	for _, c := range new(verify.Verifier).Checks() {
		names = append(names, c.Name)
	}
	completeWords(cmd, "run", names...)
	completeWords(cmd, "skip", names...)
	return f
}

// apply refuses a pattern that matches nothing, which is likely a slip.
func (f *checkFlags) apply(v *verify.Verifier) (err error) {
	compile := func(flag, pattern string) (*regexp.Regexp, error) {
		names, err := regexp.Compile(pattern)
		if err != nil {
			return nil, usageErrorf("%s: %w", flag, err)
		} else if len((&verify.Verifier{Run: names}).Checks()) == 0 {
			return nil, usageErrorf("%s %q matches no check; gke verify --list shows them", flag, pattern)
		}
		return names, nil
	}
	if v.Run, err = compile("--run", f.run); err != nil || len(f.skip) == 0 {
		return err
	}
	for _, pattern := range f.skip {
		if _, err := compile("--skip", pattern); err != nil {
			return err
		}
	}
	if v.Skip, err = compile("--skip", strings.Join(f.skip, "|")); err == nil && len(v.Checks()) == 0 {
		return usageErrorf("--skip leaves no check to run")
	}
	return err
}

func (v *verifyCommand) run(cmd *cobra.Command, engines []string) error {
	switch err := v.choice.apply(&v.verifier); {
	case err != nil:
		return err
	case v.list:
		return v.printList(cmd.OutOrStdout())
	case len(engines) == 0:
		return usageErrorf("name at least one ENGINE")
	case v.verifier.Timeout < time.Second:
		return usageErrorf("--timeout must be at least 1s")
	}

	var failure error
	for _, engine := range engines {
		if stem, ok := strings.CutSuffix(engine, ".exe"); ok && slices.Contains(engines, stem+".dll") {
			continue // as in dist/*/mine.*: the same engine as a program
		}
		if err := v.check(cmd, engine); cmd.Context().Err() != nil {
			return cmd.Context().Err()
		} else if err != nil { // the other engines can still be checked
			cmd.PrintErrln("gke:", err)
			v.results = append(v.results, verify.Result{Engine: engine, Check: "file/loads", Outcome: verify.Crash, Detail: err.Error()})
		}
	}
	if slices.ContainsFunc(v.results, func(r verify.Result) bool { return r.Outcome.Bad() }) {
		failure = errReported
	}
	if v.junit == "" {
		return failure
	}
	text, err := verify.JUnit(v.results)
	if err == nil {
		err = atomicfile.Write(v.junit, text)
	}
	return cmp.Or(err, failure)
}

func (v *verifyCommand) printList(w io.Writer) error {
	table := newTable(w)
	for _, c := range v.verifier.Checks() {
		if !*v.asJSON {
			fmt.Fprintf(table, "%s\t%s\n", c.Name, c.Description)
		} else if err := printJSON(w, c); err != nil {
			return err
		}
	}
	return table.Flush()
}

func (v *verifyCommand) check(cmd *cobra.Command, engine string) error {
	w, first, start := cmd.OutOrStdout(), len(v.results), time.Now()
	bar := showChecks(cmd.ErrOrStderr(), &v.verifier, "checking")
	var printErr error
	err := v.verify(cmd.Context(), engine, func(r verify.Result) {
		_ = bar.Clear()
		if *v.asJSON {
			printErr = printJSON(w, r)
		} else {
			if len(v.results) == first {
				fmt.Fprintln(w, paint(w, bold, engine))
			}
			v.printResult(w, r)
		}
		v.results = append(v.results, r)
	})
	_ = bar.Finish()
	if err == nil && !*v.asJSON {
		if !v.verbose {
			printSkips(w, v.results[first:])
		}
		printTally(w, v.results[first:], time.Since(start))
	}
	return errors.Join(err, printErr)
}

// showChecks has a verifier move a bar or, where w is no terminal, write a line now and then.
func showChecks(w io.Writer, v *verify.Verifier, description string) *progressbar.ProgressBar {
	total, shown := len(v.Checks()), time.Now()
	bar := newProgressBar(w, total, description)
	v.Progress = func(done int, next verify.Check) {
		if _ = bar.Set(done); !isTerminal(w) && time.Since(shown) > 15*time.Second {
			fmt.Fprintf(w, "%s: %d of %d done, now %s\n", description, done, total, next.Name)
			shown = time.Now()
		}
	}
	return bar
}

func (v *verifyCommand) verify(ctx context.Context, engine string, each func(verify.Result)) error {
	source, err := v.flags.source(engine)
	if err != nil {
		return err
	}
	v.verifier.Options = engineOptions(source.Options()).list()
	if source.Path() != "" {
		return v.verifier.Library(ctx, source.Path(), each)
	}
	v.verifier.Options = append([]string{gtpengine.CommandOption + "=" + source.Command()}, v.verifier.Options...)
	return v.verifier.Descriptor(ctx, registry.GTPPrefix+source.Command(), gtpengine.Descriptor(), each)
}

var outcomeColors = map[verify.Outcome]color{verify.Pass: green, verify.Fail: red, verify.Crash: red, verify.Warn: yellow, verify.Skip: faint}

func (v *verifyCommand) printResult(w io.Writer, r verify.Result) {
	if (r.Outcome == verify.Pass || r.Outcome == verify.Skip) && !v.verbose {
		return
	}
	head := "  " + paint(w, outcomeColors[r.Outcome], fmt.Sprintf("%-5s", r.Outcome)) + " " + r.Check
	switch {
	case r.Advice != "":
		text := strings.TrimSpace(r.Detail) + "\nTo do: " + r.Advice
		fmt.Fprintln(w, strings.ReplaceAll(head+"\n"+text, "\n", "\n        "))
	case r.Detail != "":
		fmt.Fprintf(w, "%s: %s\n", head, r.Detail)
	default:
		fmt.Fprintln(w, head)
	}
}

// printSkips gives each reason once.
func printSkips(w io.Writer, results []verify.Result) {
	var reasons []string
	names := map[string][]string{}
	for _, r := range results {
		if r.Outcome != verify.Skip {
			continue
		}
		if names[r.Detail] == nil {
			reasons = append(reasons, r.Detail)
		}
		names[r.Detail] = append(names[r.Detail], r.Check)
	}
	for _, reason := range reasons {
		what := names[reason][0]
		if more := len(names[reason]) - 1; more > 0 {
			what += fmt.Sprintf(" and %d more", more)
		}
		fmt.Fprintln(w, paint(w, faint, fmt.Sprintf("  skip  %s: %s", what, reason)))
	}
}

func printTally(w io.Writer, results []verify.Result, elapsed time.Duration) {
	counts := map[verify.Outcome]int{}
	for _, r := range results {
		counts[r.Outcome]++
	}
	verdict := paint(w, green, "PASS")
	if counts[verify.Fail]+counts[verify.Crash] > 0 {
		verdict = paint(w, red, "FAIL")
	}
	fmt.Fprintf(w, "  %s  %d passed, %d failed, %d crashed, %d warned, %d skipped in %.1fs\n", verdict,
		counts[verify.Pass], counts[verify.Fail], counts[verify.Crash], counts[verify.Warn], counts[verify.Skip], elapsed.Seconds())
}
