package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/match"
	"github.com/gkekit/gkekit/internal/registry"
)

// sprtGames is the default of --games when a test is expected to end the match.
const sprtGames = 20_000

// matchFlags are those of a command that plays games.
type matchFlags struct {
	cmd     *cobra.Command
	request *requestFlags
	engines *engineFlags
	given   match.Settings // the flags that need no parsing
	failOn  *failOnFlag

	jobs, openingMoves                      int
	out, size, clock, openings, sprt, shard string
	referee                                 string
	refereeOptions                          engineOptions
}

// sideFlags replace the common limits, and add to the options, for one engine.
type sideFlags struct {
	prefix  string
	options engineOptions
	threads int
	time    time.Duration
	nodes   int64
	clock   string
}

// addMatchFlags adds what a match, a tournament and a tuning share.
func addMatchFlags(cmd *cobra.Command, games int, gamesUsage string) *matchFlags {
	f, flags := &matchFlags{cmd: cmd, refereeOptions: engineOptions{}}, cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&f.given.Games, "games", games, gamesUsage)
	flags.StringVar(&f.out, "out", "gke-"+cmd.Name(), "`folder` for the games and results")
	flags.IntVar(&f.jobs, "jobs", 1, "games to play at once")
	flags.StringVar(&f.shard, "shard", "1/1", "play only part `I/N` of the games, for gke "+cmd.Name()+" report to merge")
	f.failOn = addFailOnFlag(cmd)
	flags.BoolVar(&f.given.Record, "record", false, "keep each move's visits, win rate, score and variation, in the SGF and as JSON lines")
	flags.IntVar(&f.given.SampleMoves, "sample-moves", 0, "draw this many moves after the opening by their visits")
	flags.Float64Var(&f.given.Temperature, "temperature", 1, "of --sample-moves: a lower one favours the most visited moves more")

	flags.StringVar(&f.size, "size", "19", "board size, `N` or WxH; --openings brings its own")
	flags.Float64Var(&f.given.Komi, "komi", 0, "komi (default 6.5; 7.5 with area scoring; 0.5 with a handicap)")
	flags.IntVar(&f.given.Handicap, "handicap", 0, "handicap stones for whichever engine is Black")
	flags.StringVar(&f.openings, "openings", "", "SGF file or folder at `path`, with an opening in each game (default: random ones)")
	flags.IntVar(&f.openingMoves, "opening-moves", 0, "moves in each opening (default: 4 random ones, or all of --openings)")
	flags.IntVar(&f.given.MaxMoves, "max-moves", 0, "moves after which a game has no winner (default: 4 for each point)")
	flags.StringVar(&f.referee, "referee", "", "`ENGINE` that names the dead stones when A and B disagree (default: they play on)")
	flags.Var(f.refereeOptions, "referee-option", "set an option of the referee")

	f.request, f.engines = addRequestFlags(cmd), addEngineFlags(cmd)
	flags.StringVar(&f.clock, "clock", "", "enforced `time` for a game: 5m, 5m+3s (increment), 5m+3x30s (byo-yomi) or 5m+25/10m")
	flags.DurationVar(&f.given.Margin, "margin", 250*time.Millisecond, "how far an engine may exceed its clock")
	flags.DurationVar(&f.given.HangAfter, "hang-after", 0, "silence that counts as a hang (default: 10s past the time limit, or 2m without one)")
	for name, usage := range map[string]string{
		"threads": "threads to offer each engine (default 1)",
		"rules":   "japanese, chinese, aga, nz or tromp-taylor (default japanese)",
		"seed":    "seed of the openings and of the engines; give another for other games",
		"option":  "set an option of each engine; may be repeated",
	} {
		flags.Lookup(name).Usage = usage
	}
	return f
}

// addSideFlags adds the flags of engine A or B.
func addSideFlags(cmd *cobra.Command, name string) *sideFlags {
	side, flags, alone := &sideFlags{prefix: strings.ToLower(name) + "-", options: engineOptions{}}, cmd.Flags(), " for "+name+" alone"
	flags.Var(side.options, side.prefix+"option", "--option"+alone)
	flags.IntVar(&side.threads, side.prefix+"threads", 0, "--threads"+alone)
	flags.DurationVar(&side.time, side.prefix+"time", 0, "--time"+alone)
	flags.Int64Var(&side.nodes, side.prefix+"nodes", 0, "--nodes"+alone)
	flags.StringVar(&side.clock, side.prefix+"clock", "", "the `time` of --clock"+alone)
	return side
}

// flagOr returns a flag's value if the user gave one, and else the fallback.
func flagOr[T any](cmd *cobra.Command, name string, value, fallback T) T {
	if cmd.Flags().Changed(name) {
		return value
	}
	return fallback
}

// settings returns those of a match between two players.
func (f *matchFlags) settings(a, b match.Entrant) (match.Settings, error) {
	s := f.given
	s.A, s.B = a, b
	s.Seed, s.Rules = f.request.seed, f.request.rules.or(goban.Japanese)
	s.RandomMoves = flagOr(f.cmd, "opening-moves", f.openingMoves, 4)
	if err := f.parse(&s); err != nil {
		return s, usageError{err}
	}
	if f.referee != "" {
		source, err := f.engines.find(f.referee)
		if err != nil {
			return s, fmt.Errorf("cannot start the referee: %w", err)
		}
		s.Referee = &match.Entrant{Source: source.With(host.WithOptions(f.refereeOptions))}
		s.Referee.Limits.Nodes = max(a.Limits.Nodes, b.Limits.Nodes) // as repeatable as the players
	}
	if f.openings != "" {
		openings, warnings, err := match.ReadOpenings(f.openings, flagOr(f.cmd, "opening-moves", f.openingMoves, sgf.End))
		if err != nil {
			return s, err
		}
		for _, warning := range warnings {
			warnOfMatch(f.cmd, warning)
		}
		s.Openings = openings
		s.Size = flagOr(f.cmd, "size", s.Size, openings[0].Size)
		s.Handicap = flagOr(f.cmd, "handicap", s.Handicap, openings[0].Handicap)
	}
	s.Komi = flagOr(f.cmd, "komi", s.Komi, s.Rules.DefaultKomi(s.Handicap))
	if err := s.Validate(); err != nil {
		return s, usageError{err}
	}
	return s, nil
}

// parse fills in what the flags give as text.
func (f *matchFlags) parse(s *match.Settings) (err error) {
	switch {
	case f.jobs < 1 || f.jobs > arena.MaxJobs:
		return usageErrorf("--jobs must be from 1 to %d", arena.MaxJobs)
	case f.openingMoves < 0:
		return errors.New("--opening-moves cannot be negative")
	case f.out == "":
		return errors.New("--out needs the name of a folder")
	case f.cmd.Flags().Changed("temperature") && (s.SampleMoves == 0 || s.Temperature == 0):
		return errors.New("--temperature needs --sample-moves, and a value above 0")
	}
	if s.Size, err = goban.ParseSize(f.size); err != nil {
		return err
	}
	if s.Shard, err = arena.ParseShard(f.shard); err != nil {
		return err
	}
	if f.sprt != "" {
		test, err := match.ParseSPRT(f.sprt)
		if err != nil {
			return err
		}
		s.SPRT = &test
	}
	if f.referee == "" && len(f.refereeOptions) > 0 {
		return errors.New("--referee-option needs --referee")
	}
	return nil
}

// entrant returns that of an ENGINE argument, with the flags of its side if it has one.
func (f *matchFlags) entrant(engine string, side sideFlags) (match.Entrant, error) {
	source, err := f.engines.source(engine)
	if err != nil {
		return match.Entrant{}, err
	}
	p := match.Entrant{Source: source.With(host.WithOptions(side.options))}
	p.Threads, p.Limits.Time, p.Limits.Nodes = f.request.threads, f.request.time, f.request.nodes
	text := f.clock
	if side.prefix != "" {
		p.Threads = flagOr(f.cmd, side.prefix+"threads", side.threads, p.Threads)
		p.Limits.Time = flagOr(f.cmd, side.prefix+"time", side.time, p.Limits.Time)
		p.Limits.Nodes = flagOr(f.cmd, side.prefix+"nodes", side.nodes, p.Limits.Nodes)
		text = flagOr(f.cmd, side.prefix+"clock", side.clock, text)
	}
	if text != "" {
		clock, err := host.ParseClock(text)
		if err != nil {
			return p, usageError{err}
		}
		p.Limits.Clock = &clock
	}
	return p, nil
}

// warnOfReplacedOptions tells if -o, which is meant for all engines, replaces what
// sets a named one apart.
func (f *matchFlags) warnOfReplacedOptions(engines ...string) {
	given := f.engines.options
	for _, engine := range engines {
		entry, _ := registry.Resolve(engine) // opening it tells of an error
		for _, name := range slices.Sorted(maps.Keys(entry.Options)) {
			if value, ok := given[name]; ok && value != entry.Options[name] {
				warnOfMatch(f.cmd, fmt.Sprintf("-o %s=%s replaces %[1]s=%[3]s, which %s has of its own", name, value, entry.Options[name], engine))
			}
		}
	}
}

// A failOnFlag lists the ends of a game that fail the command. It is a pflag.Value.
type failOnFlag []match.End

var faultyEnds = []string{"crash", "hang", "illegal_move", "time", "move_limit"}

func addFailOnFlag(cmd *cobra.Command) *failOnFlag {
	f := new(failOnFlag)
	cmd.Flags().Var(f, "fail-on", "exit with status 1 if a game has one of these `ends`: "+strings.Join(faultyEnds, ","))
	completeWords(cmd, "fail-on", faultyEnds...)
	return f
}

func (f *failOnFlag) String() string { return "" }
func (f *failOnFlag) Type() string   { return "ends" }

func (f *failOnFlag) Set(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); !slices.Contains(faultyEnds, name) {
			return fmt.Errorf("%.40q is none of %s", name, strings.Join(faultyEnds, ", "))
		}
		*f = append(*f, match.End(name))
	}
	return nil
}

// check fails if any of the counts of games has a listed end.
func (f *failOnFlag) check(counts ...map[match.End]int) error {
	found := map[match.End]int{}
	for _, ends := range counts {
		for end, n := range ends {
			if slices.Contains(*f, end) {
				found[end] += n
			}
		}
	}
	if len(found) > 0 {
		return fmt.Errorf("games ended in what --fail-on names: %s", listEnds(found))
	}
	return nil
}
