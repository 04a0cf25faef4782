// Package tune finds the best values of an engine's options by self-play.
package tune

import (
	"cmp"
	"context"
	"encoding/json"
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
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/match"
	"github.com/gkekit/gkekit/internal/journal"
)

// A Tuning looks for the best values of some options by SPSA. Each pair of
// games sets the engine against itself, with the values moved at random in
// opposite directions, and then moves them towards the winner's.
type Tuning struct {
	// Settings has the engine as A, and ignores B. Games counts those that tune.
	// The SPRT is for the closing match.
	match.Settings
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
	case t.ClosingGames < 0 || t.ClosingGames > match.MaxGames:
		return fmt.Errorf("the closing match has 0 to %d games, not %d", match.MaxGames, t.ClosingGames)
	}
	return plan.validate()
}

func (t Tuning) plan() *plan {
	plan := &plan{Params: map[string]axis{}, CEnd: cmp.Or(t.CEnd, 1.0/6), REnd: t.REnd}
	for _, p := range t.Params {
		plan.Params[p.Name] = axis{Low: p.Low, High: p.High, Log: p.Log}
	}
	return plan
}

// complete checks the plan against an engine's options, and notes their values.
func (p *plan) complete(player *host.Player, params []Param) error {
	info := player.Info()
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
		value, err := player.Option(o.Name)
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

// A Summary is what the finished games of a tuning say.
type Summary struct {
	Version int     `json:"version"`
	Engine  string  `json:"engine"`
	Games   int     `json:"games"`
	Planned int     `json:"planned"`
	Params  []Tuned `json:"params"` // in order of name
	// Ends counts the games that tune, without the closing match.
	Ends map[match.End]int `json:"ends"`
	// Closing has the tuned values as A, once that match has begun.
	Closing       *match.Summary `json:"closing,omitempty"`
	Warnings      []string       `json:"warnings,omitempty"`
	MissingShards string         `json:"missing_shards,omitempty"`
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
	// to Value. Only Report fills it.
	History []float64 `json:"-"`
}

// A Runner plays a tuning into a folder. Its fields are those of a match.Runner.
type Runner struct {
	Dir  string
	Jobs int
	// Progress is called with no result at the start of the closing match too.
	Progress func(*match.Result, Summary)
}

// Run plays what the folder lacks of the tuning, and then of the closing match.
// It ends early as a match does.
func (r Runner) Run(ctx context.Context, t Tuning) (Summary, error) {
	if err := cmp.Or(t.Validate(), match.ValidateJobs(r.Jobs)); err != nil {
		return Summary{}, err
	}
	s := &match.Session{Runner: match.Runner{Dir: r.Dir, Jobs: r.Jobs}, Settings: t.WithDefaults()}
	s.Settings.B, s.Settings.SPRT = t.A, nil
	first, err := s.FirstTable(ctx)
	defer first.Stop()
	plan := t.plan()
	if err == nil {
		err = plan.complete(first.A.Player(), t.Params)
	}
	if err != nil {
		return Summary{}, err
	}
	state := newSPSA(plan, t.Seed, t.Games, s.Settings.Shard)
	text, _ := json.Marshal(plan) // its numbers are finite
	if err := s.Open(first, text, state); err != nil {
		return Summary{}, err
	}
	defer s.Close()
	s.Caveats = first.A.Caveats()
	report := func(result *match.Result, closing *match.Summary) {
		if r.Progress != nil {
			summary := summarize(part{state, s.Tally().Summary()})
			summary.Closing = closing
			r.Progress(result, summary)
		}
	}
	s.Progress = func(result *match.Result, _ match.Summary) { report(result, nil) }
	err = s.Play(ctx, first)
	summary := summarize(part{state, s.Tally().Summary()})
	summary.Warnings = append(summary.Warnings, s.Caveats...)
	if err != nil || t.ClosingGames == 0 || s.Settings.Shard.Count > 1 {
		return summary, err
	}

	if err := first.A.Unchanged(); err != nil {
		return summary, err
	}
	closing := t.Settings
	closing.Games, closing.B, closing.A.Source = t.ClosingGames, t.A, t.A.Source.With(host.WithOptions(summary.Options()))
	closing.Seed++ // other openings than those that the values were fitted to
	dir := closingFolder(r.Dir, t.Games)
	result, err := match.Runner{Dir: dir, Jobs: r.Jobs, Progress: func(result *match.Result, s match.Summary) { report(result, &s) }}.Run(ctx, closing)
	if result.Version != 0 {
		summary.Closing = &result
	} else if changed, ok := errors.AsType[*arena.ChangedError](err); ok {
		changed.Remedy = "remove it to test the values anew" // another folder would mean tuning again
		if earlier, err := match.Report(dir); err == nil {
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
func (s Summary) Options() map[string]string {
	options := map[string]string{}
	for _, p := range s.Params {
		options[p.Name] = p.Option
	}
	return options
}

// A part is a shard of a tuning, or the whole.
type part struct {
	spsa *spsa
	sum  match.Summary
}

// summarize adds up shards. Each has tuned on its own, so
// their values are averaged, by their numbers of pairs.
func summarize(parts ...part) Summary {
	s := Summary{Version: journal.Version, Engine: parts[0].sum.A.Name, Ends: map[match.End]int{}}
	for _, t := range parts {
		s.Games, s.Planned = s.Games+t.sum.Games, s.Planned+t.sum.Planned
		match.AddEnds(s.Ends, t.sum.Ends)
		s.Warnings = append(s.Warnings, t.sum.Warnings...)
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

func meanPlace(parts []part, place func(*spsa) float64) float64 {
	sum, pairs := 0.0, 0
	for _, t := range parts {
		sum, pairs = sum+float64(t.spsa.pairs)*place(t.spsa), pairs+t.spsa.pairs
	}
	if pairs == 0 {
		return place(parts[0].spsa)
	}
	return sum / float64(pairs)
}

// Report adds up a tuning, or its shards. It only reads.
func Report(dirs ...string) (Summary, error) {
	shards, err := match.ReadShards(dirs, match.TuningKind)
	if err != nil {
		return Summary{}, err
	}
	plan := new(plan)
	if err := cmp.Or(json.Unmarshal(shards.Whole.Tuning, plan), plan.validate()); err != nil {
		return Summary{}, fmt.Errorf("cannot read %s: %w", filepath.Join(shards.Dirs[0], match.TuningKind.File()), err)
	}
	var parts []part
	steps, seen := 0, map[arena.Shard]bool{}
	for _, f := range shards.Folders {
		m := f.Manifest
		if seen[m.Shard] {
			continue
		}
		seen[m.Shard] = true
		state := newSPSA(plan, m.Seed, m.Games, m.Shard)
		t := match.NewTally(m, m.Shard, state)
		if err := f.Read(t); err != nil {
			return Summary{}, err
		}
		parts, steps = append(parts, part{state, t.Summary()}), max(steps, len(state.history))
	}
	s := summarize(parts...)
	s.Planned, s.MissingShards, s.Warnings = shards.Whole.Games, shards.Missing(), append(s.Warnings, shards.Warnings...)
	for i := range s.Params {
		p := &s.Params[i]
		for step := range steps {
			place := meanPlace(parts, func(s *spsa) float64 { return s.history[step*len(s.history)/steps][p.Name] })
			p.History = append(p.History, plan.Params[p.Name].value(place))
		}
		p.History = append(p.History[:max(steps-1, 1)], p.Value)
	}
	dir := closingFolder(shards.Folders[0].Dir, shards.Whole.Games)
	if _, err := os.Stat(filepath.Join(dir, match.MatchKind.File())); errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	closing, err := match.Report(dir)
	s.Closing = &closing
	return s, err
}
