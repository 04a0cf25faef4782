package gtpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/host"
)

// The failures that GTP 2 words itself. Controllers compare them exactly.
var (
	errUnknownCommand = errors.New("unknown command")
	errSize           = errors.New("unacceptable size")
	errIllegalMove    = errors.New("illegal move")
	errUndo           = errors.New("cannot undo")
	errNotEmpty       = errors.New("board not empty")
	errStoneCount     = errors.New("invalid number of stones")
	errVertexList     = errors.New("bad vertex list")
)

type handler func(ctx context.Context, c *call) (string, error)

type command struct {
	run handler
	// usage names the arguments. With "..." it asks only for the words before.
	usage   string
	quiet   bool // pondering goes on
	ponders bool // pondering begins
}

func (command command) check(c *call) error {
	required, _, open := strings.Cut(command.usage, "...")
	if n := len(strings.Fields(required)); len(c.Args) < n || len(c.Args) > n && !open {
		return fmt.Errorf("syntax error: want %s", strings.TrimSpace(strings.ToLower(c.Name)+" "+command.usage))
	}
	return nil
}

// commandTable returns the commands that this engine can answer.
func (s *server) commandTable() map[string]command {
	table := map[string]command{
		"protocol_version": fixed("2"),
		"name":             fixed(oneLine(cmp.Or(s.config.Name, s.info.Name))),
		"version":          fixed(oneLine(cmp.Or(s.config.Version, dotted(s.info.Version)))),
		"known_command":    {run: s.knownCommand, usage: "NAME", quiet: true},
		"list_commands":    {run: s.listCommands, quiet: true},
		"quit":             {run: s.quit},
		"gogui-interrupt":  fixed(""),

		"boardsize":           {run: s.boardSize, usage: "SIZE ..."},
		"clear_board":         {run: s.clearBoard},
		"komi":                {run: s.komi, usage: "POINTS"},
		"kgs-rules":           {run: s.rules, usage: "RULES"},
		"kata-set-rules":      {run: s.setRules, usage: "RULES ..."},
		"kata-get-rules":      {run: s.getRules, quiet: true},
		"fixed_handicap":      {run: s.fixedHandicap, usage: "STONES"},
		"place_free_handicap": {run: s.placeFreeHandicap, usage: "STONES"},
		"set_free_handicap":   {run: s.setFreeHandicap, usage: "..."},
		"play":                {run: s.play, usage: "COLOR VERTEX"},
		"undo":                {run: s.undo},
		"loadsgf":             {run: s.loadSGF, usage: "FILE ..."},
		"showboard":           {run: s.showBoard, quiet: true},

		"genmove":         {run: s.genMove, usage: "COLOR", ponders: true},
		"reg_genmove":     {run: s.regGenMove, usage: "COLOR"},
		"set_random_seed": {run: s.setSeed, usage: "SEED"},
		"stop":            {run: fixed("").run}, // as any command, it ends a stream and pondering

		"kata-list-params": {run: s.listParams, quiet: true},
		"kata-get-param":   {run: s.getParam, usage: "NAME"},
		"kata-set-param":   {run: s.setParam, usage: "NAME ..."},

		"time_settings":           {run: s.timeSettings, usage: "MAIN PERIOD STONES", quiet: true},
		"kgs-time_settings":       {run: s.namedTimeSettings, usage: "KIND ...", quiet: true},
		"kata-time_settings":      {run: s.namedTimeSettings, usage: "KIND ...", quiet: true},
		"kata-list_time_settings": fixed("none absolute byoyomi canadian fischer"),
		"time_left":               {run: s.timeLeft, usage: "COLOR SECONDS STONES", quiet: true},
	}
	if s.has(gkeabi.FeatureRectangular) {
		table["rectangular_boardsize"] = command{run: s.boardSize, usage: "WIDTH HEIGHT"}
	}
	if s.has(gkeabi.FeatureCaptureDead) {
		table["kgs-genmove_cleanup"] = command{run: s.genMoveCleanup, usage: "COLOR"}
	}
	if s.has(gkeabi.FeatureRestriction) {
		table["restricted_genmove"] = command{run: s.restrictedGenMove, usage: "COLOR VERTEX ..."}
	}
	if s.has(gkeabi.FeatureDeadStones) {
		table["final_status_list"] = command{run: s.finalStatusList, usage: "STATUS"}
	}
	if s.has(gkeabi.FeatureDeadStones) || s.has(gkeabi.FeatureScore) {
		table["final_score"] = command{run: s.finalScore}
	}
	for dialect, needs := range map[gtp.Dialect][]gkeabi.Feature{
		gtp.LeelaZero: {gkeabi.FeatureBestMoves, gkeabi.FeatureWinRate},
		gtp.KataGo:    {gkeabi.FeatureBestMoves, gkeabi.FeatureWinRate, gkeabi.FeatureScore, gkeabi.FeatureOwnership},
	} {
		if s.has(needs...) {
			table[string(dialect)+"-analyze"] = command{run: s.analyze(dialect), usage: "..."}
			table[string(dialect)+"-genmove_analyze"] = command{run: s.genMoveAnalyze(dialect), usage: "...", ponders: true}
		}
	}
	s.addGoGuiCommands(table)
	return table
}

var commandName = regexp.MustCompile(`^[A-Za-z][\w.-]*$`)

// addCommands adds those of the Config.
func (s *server) addCommands() error {
	for name, run := range s.config.Commands {
		if !commandName.MatchString(name) {
			return fmt.Errorf("%q is not a name for a command: want a letter, and then letters, digits, -, _ or a dot", name)
		} else if _, taken := s.commands[strings.ToLower(name)]; taken {
			return fmt.Errorf("the command name %q is taken", name)
		}
		s.commands[strings.ToLower(name)] = command{usage: "...", run: func(ctx context.Context, c *call) (string, error) {
			return run(c.Args, func() (host.Result, error) {
				return s.player.Run(ctx, s.request(gkeabi.KindAnalyze, s.game.Next()), nil)
			})
		}}
	}
	return nil
}

func (s *server) has(features ...gkeabi.Feature) bool {
	return !slices.ContainsFunc(features, func(f gkeabi.Feature) bool { return !s.info.Supports(f) })
}

// fixed returns a command that always has the same answer.
func fixed(text string) command {
	return command{run: func(context.Context, *call) (string, error) { return text, nil }, quiet: true}
}

// dotted gives a version the dot without which Lizzie stops reading.
func dotted(version string) string {
	if strings.Contains(version, ".") {
		return version
	}
	return cmp.Or(version, "0") + ".0"
}

func (s *server) knownCommand(_ context.Context, c *call) (string, error) {
	_, known := s.commands[strings.ToLower(c.Args[0])]
	return strconv.FormatBool(known), nil
}

func (s *server) listCommands(context.Context, *call) (string, error) {
	return strings.Join(slices.Sorted(maps.Keys(s.commands)), "\n"), nil
}

func (s *server) quit(context.Context, *call) (string, error) {
	s.quitting = true
	return "", nil
}

func syntaxError(cause error) error { return fmt.Errorf("syntax error: %w", cause) }

func parseColor(text string) (goban.Color, error) {
	color, err := goban.ParseColor(text)
	if err != nil {
		return color, syntaxError(err)
	}
	return color, nil
}

// parseCount reads GTP's int, which has no sign and 31 bits.
func parseCount(text string) (int, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("syntax error: %.20q is not a whole number from 0 to %d", text, math.MaxInt32)
	}
	return int(n), nil
}

func parseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("syntax error: %.20q is not a number", text)
	}
	return x, nil
}
