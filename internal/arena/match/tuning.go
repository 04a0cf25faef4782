package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/journal"
)

// A Tuning looks for the best values of some options by SPSA. Each pair of
// games sets the engine against itself, with the values moved at random in
// opposite directions, and then moves them towards the winner's.
type Tuning struct {
	// Settings has the engine as A, and ignores B. Games counts those that tune.
	// The SPRT is for the closing match.
	Settings
	Params []Param
	// CEnd is how far the last pair moves each value either way, as a part of
	// its range. Zero means a sixth.
	CEnd float64
	// REnd is the last step for each win, as a part of CEnd. Zero means 20 over
	// the number of pairs, and at most 0.1.
	REnd float64
	// ClosingGames are played last, by the tuned values against those that the
	// engine began with. A shard plays none.
	ClosingGames int
}

// A Param is a numeric option, and the range in which to tune it.
type Param struct {
	Name string  `json:"name"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Log moves the value by factors, and not by amounts.
	Log bool `json:"log"`
}

// ParseParam reads "NAME=LOW:HIGH" or "NAME=LOW:HIGH:log".
func ParseParam(text string) (Param, error) {
	name, span, _ := strings.Cut(text, "=")
	span, isLog := strings.CutSuffix(span, ":log")
	from, to, _ := strings.Cut(span, ":")
	low, errLow := strconv.ParseFloat(strings.TrimSpace(from), 64)
	high, errHigh := strconv.ParseFloat(strings.TrimSpace(to), 64)
	p := Param{strings.TrimSpace(name), low, high, isLog}
	if p.Name == "" || errLow != nil || errHigh != nil {
		return Param{}, fmt.Errorf("%.60q is not an option with a range: want NAME=LOW:HIGH or NAME=LOW:HIGH:log, such as cpuct=0.5:2", text)
	}
	return p, p.validate()
}

func (p Param) validate() error {
	switch width := p.High - p.Low; {
	case math.IsNaN(width) || math.IsInf(width, 0):
		return fmt.Errorf("the range of %s must be finite, not %v to %v", p.Name, p.Low, p.High)
	case width <= 0:
		return fmt.Errorf("the range of %s is empty: %v is not below %v", p.Name, p.Low, p.High)
	case p.Log && p.Low <= 0:
		return fmt.Errorf("the range of %s is logarithmic, so it must lie above 0", p.Name)
	}
	return nil
}

// Validate reports whether the settings make sense, whatever the engine.
func (t Tuning) Validate() error {
	if err := t.Settings.Validate(); err != nil {
		return err
	}
	plan := t.plan()
	switch {
	case len(plan.Params) < len(t.Params):
		return errors.New("an option to tune is named twice")
	case t.Games%2 != 0 || t.Games < 2*t.Shard.Count:
		return fmt.Errorf("a tuning plays pairs of games, and at least one in each shard, so it cannot have %d", t.Games)
	case t.ClosingGames < 0 || t.ClosingGames > maxGames:
		return fmt.Errorf("the closing match has 0 to %d games, not %d", maxGames, t.ClosingGames)
	}
	return plan.validate()
}

func (t Tuning) plan() *tuningPlan {
	plan := &tuningPlan{Params: map[string]axis{}, CEnd: cmp.Or(t.CEnd, 1.0/6), REnd: t.REnd}
	for _, p := range t.Params {
		plan.Params[p.Name] = axis{Low: p.Low, High: p.High, Log: p.Log}
	}
	return plan
}

// complete checks the plan against an engine's options, and notes their values.
func (p *tuningPlan) complete(player *seat, params []Param) error {
	info := player.engine.Info()
	var numeric []string
	for _, o := range info.Options {
		if o.Type == gkeabi.TypeInt || o.Type == gkeabi.TypeFloat {
			numeric = append(numeric, o.Name)
		}
	}
	for _, param := range params {
		if !slices.Contains(numeric, param.Name) {
			return fmt.Errorf("%s has no numeric option %.60q: it has %s", info.Name, param.Name, cmp.Or(strings.Join(numeric, ", "), "none"))
		}
		o, _ := info.Option(param.Name)
		a := p.Params[o.Name]
		for _, end := range []float64{a.Low, a.High} {
			if _, err := o.Parse(strconv.FormatFloat(end, 'f', -1, 64)); err != nil {
				return err
			}
		}
		value, err := player.engine.Option(o.Name)
		if err == nil {
			a.Start, err = strconv.ParseFloat(value, 64)
		}
		if err != nil {
			return fmt.Errorf("reading option %s: %w", o.Name, err)
		}
		a.Whole = o.Type == gkeabi.TypeInt
		p.Params[o.Name] = a
	}
	return nil
}

// A TuningSummary is what the finished games of a tuning say.
type TuningSummary struct {
	Version int     `json:"version"`
	Engine  string  `json:"engine"`
	Games   int     `json:"games"`
	Planned int     `json:"planned"`
	Params  []Tuned `json:"params"` // in order of name
	// Ends counts the games that tune, without the closing match.
	Ends map[End]int `json:"ends"`
	// Closing has the tuned values as A, once that match has begun.
	Closing       *Summary `json:"closing,omitempty"`
	Warnings      []string `json:"warnings,omitempty"`
	MissingShards string   `json:"missing_shards,omitempty"`
}

// Tuned is where a Param has got to.
type Tuned struct {
	Param
	// Start is the engine's value before the tuning. It may lie outside the range.
	Start float64 `json:"start"`
	Value float64 `json:"value"`
	// Option is Value, rounded as the engine is to be given it.
	Option string `json:"option"`
	// History has up to 200 values after equal numbers of games, from the first
	// to Value. Only ReportTuning fills it.
	History []float64 `json:"-"`
}

// A Tuner plays a tuning into a folder. Its fields are those of a Runner.
type Tuner struct {
	Dir  string
	Jobs int
	// Progress is called with no result at the start of the closing match too.
	Progress func(*Result, TuningSummary)
}

// Run plays what the folder lacks of the tuning, and then of the closing match.
// It ends early as Runner.Run does.
func (r Tuner) Run(ctx context.Context, t Tuning) (TuningSummary, error) {
	if err := cmp.Or(t.Validate(), validateJobs(r.Jobs)); err != nil {
		return TuningSummary{}, err
	}
	s := &session{Runner: Runner{Dir: r.Dir, Jobs: r.Jobs}, settings: t.withDefaults()}
	s.settings.B, s.settings.SPRT = t.A, nil
	first, err := s.firstTable(ctx)
	defer first.clear()
	plan := t.plan()
	if err == nil {
		err = plan.complete(first.a, t.Params)
	}
	if err == nil {
		err = s.open(first, plan)
	}
	if err != nil {
		return TuningSummary{}, err
	}
	defer s.store.close()
	s.caveats = first.a.caveats()
	report := func(result *Result, closing *Summary) {
		if r.Progress != nil {
			summary := summarizeTuning(s.store.tally)
			summary.Closing = closing
			r.Progress(result, summary)
		}
	}
	s.Progress = func(result *Result, _ Summary) { report(result, nil) }
	err = s.run(ctx, first)
	summary := summarizeTuning(s.store.tally)
	summary.Warnings = append(summary.Warnings, s.caveats...)
	if err != nil || t.ClosingGames == 0 || s.settings.Shard.Count > 1 {
		return summary, err
	}

	if err := first.a.build.Check(string(tuningKind)); err != nil {
		return summary, err
	}
	closing := t.Settings
	closing.Games, closing.B, closing.A.Options = t.ClosingGames, t.A, overlay(t.A.Options, summary.Options())
	closing.Seed++ // other openings than those that the values were fitted to
	dir := closingFolder(r.Dir, t.Games)
	result, err := Runner{Dir: dir, Jobs: r.Jobs, Progress: func(result *Result, s Summary) { report(result, &s) }}.Run(ctx, closing)
	if result.Version != 0 {
		summary.Closing = &result
	} else if changed, ok := errors.AsType[*journal.ChangedError](err); ok {
		changed.Remedy = "remove it to test the values anew" // another folder would mean tuning again
		if earlier, err := Report(dir); err == nil {
			summary.Closing = &earlier
		}
	}
	return summary, err
}

// closingFolder names the games, since more of them lead to other values.
func closingFolder(dir string, games int) string {
	return filepath.Join(dir, fmt.Sprint("closing-", games))
}

// Options returns the tuned values, as the engine takes them.
func (s TuningSummary) Options() map[string]string {
	options := map[string]string{}
	for _, p := range s.Params {
		options[p.Name] = p.Option
	}
	return options
}

// summarizeTuning adds up the tallies of shards. Each has tuned on its own, so
// their values are averaged, by their numbers of pairs.
func summarizeTuning(parts ...*tally) TuningSummary {
	s := TuningSummary{Version: journal.Version, Engine: parts[0].sum.A.Name, Ends: map[End]int{}}
	for _, t := range parts {
		s.Games, s.Planned = s.Games+t.sum.Games, s.Planned+t.sum.Planned
		addEnds(s.Ends, t.sum.Ends)
		s.Warnings = append(s.Warnings, t.warnings()...)
	}
	for _, name := range parts[0].spsa.names {
		a := parts[0].spsa.Params[name]
		place := meanPlace(parts, func(s *spsa) float64 { return s.theta[name] })
		s.Params = append(s.Params, Tuned{Param: Param{name, a.Low, a.High, a.Log}, Start: a.Start, Value: a.value(place), Option: a.option(place, 0.5)})
		if from := clamp(a.Start, a.Low, a.High); from != a.Start {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s is %v, outside its range: the tuning starts at %v, and is tested against %[2]v", name, a.Start, from))
		}
		if s.Games == s.Planned && min(place, 1-place) < 0.03 {
			s.Warnings = append(s.Warnings, name+" ended at the edge of its range, so its best value may lie outside")
		}
	}
	return s
}

func meanPlace(parts []*tally, place func(*spsa) float64) float64 {
	sum, pairs := 0.0, 0
	for _, t := range parts {
		sum, pairs = sum+float64(t.spsa.pairs)*place(t.spsa), pairs+t.spsa.pairs
	}
	if pairs == 0 {
		return place(parts[0].spsa)
	}
	return sum / float64(pairs)
}

// ReportTuning is Report for a tuning, or for its shards.
func ReportTuning(dirs ...string) (TuningSummary, error) {
	shards, err := readShards(dirs, tuningKind)
	if err != nil {
		return TuningSummary{}, err
	}
	var parts []*tally
	steps := 0
	for _, f := range shards.folders {
		if slices.ContainsFunc(parts, func(t *tally) bool { return t.manifest.Shard == f.manifest.Shard }) {
			continue
		}
		t := newTally(f.manifest, f.manifest.Shard)
		if err := f.read(t); err != nil {
			return TuningSummary{}, err
		}
		parts, steps = append(parts, t), max(steps, len(t.spsa.history))
	}
	s := summarizeTuning(parts...)
	s.Planned, s.MissingShards, s.Warnings = shards.whole.Games, shards.Missing(), append(s.Warnings, shards.Warnings...)
	for i := range s.Params {
		p := &s.Params[i]
		for step := range steps {
			place := meanPlace(parts, func(s *spsa) float64 { return s.history[step*len(s.history)/steps][p.Name] })
			p.History = append(p.History, shards.whole.Tuning.Params[p.Name].value(place))
		}
		p.History = append(p.History[:max(steps-1, 1)], p.Value)
	}
	dir := closingFolder(shards.folders[0].dir, shards.whole.Games)
	if _, err := os.Stat(filepath.Join(dir, matchKind.file())); errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	closing, err := Report(dir)
	s.Closing = &closing
	return s, err
}
