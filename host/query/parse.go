package query

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/host"
)

const (
	longestTime     = 30 * 24 * time.Hour // within the 32 bits of milliseconds that gke has
	defaultPVLength = 15
	// With this option set, an engine's policy is that of its human-style network.
	profileOption = "human_profile"
)

// A query is a game, and what to say of some of its positions.
type query struct {
	id      string
	request gkeabi.Request // with the whole game
	setup   int            // how many of its steps are the initial stones
	first   goban.Color    // who is to move at turn 0
	turns   map[int]int64  // the priority of each turn
	options gkeabi.Options // that hold for this query alone
	profile string         // whom a human-style network is to imitate

	side              goban.Color
	pvLength          int
	ownership, policy bool
	every             time.Duration // between reports during the search; 0 for none
	firstAfter        time.Duration // before the first of them
	judge             bool          // the rules are asked, and not the engine
	dead              []goban.Point // for them
	whole, alone      bool          // the reply has the whole gke report, and only that
}

// requestAt returns the request for the position after some of the moves.
func (q *query) requestAt(turn int) gkeabi.Request {
	request := q.request
	p := &request.Position
	last := q.setup+turn == len(p.Moves)
	if p.Moves = p.Moves[:q.setup+turn]; !last || p.ToMove == goban.Empty {
		if p.ToMove = goban.Empty; turn == 0 {
			p.ToMove = q.first
		}
	}
	return request
}

// parseQuery leaves its errors and warnings in o.
func parseQuery(id string, o *object, config Config, info host.Info) *query {
	q := &query{id: id, request: config.Request, side: config.Side, options: gkeabi.Options{}}
	q.request.Kind = gkeabi.KindAnalyze
	if q.request.Seed = rand.Uint32(); config.Seed != nil {
		q.request.Seed = *config.Seed
	}
	if q.parseBoard(o, info); o.err != nil {
		return nil
	}
	q.parseRules(o)
	q.parseSearch(o, info)
	q.parseRestriction(o)
	_, q.whole = o.fields["gke"]
	q.parseMoves(o)
	var options map[string]json.RawMessage
	unused := o.within("gke", func(o *object) {
		o.get("options", &options, "must be an object")
		q.parseExtras(o)
	})
	if len(unused) > 0 {
		o.warn("gke", "unknown keys: %.200s", strings.Join(unused, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if err := q.setOption(info, name, options[name]); err != nil {
			o.fail("options", "%v", err)
		}
	}
	q.parseTurns(o)
	if !q.judge {
		q.warnOfLacks(o, info)
	}
	for _, field := range o.unused() {
		o.warn(field, "this field is not supported, and is ignored")
	}
	return q
}

func (q *query) parseBoard(o *object, info host.Info) {
	size := &q.request.Position.Size
	want := fmt.Sprintf("must be a whole number from %d to %d", info.MinSize, info.MaxSize)
	for i, side := range []*int{&size.Width, &size.Height} {
		if field := []string{"boardXSize", "boardYSize"}[i]; o.require(field, side, want) && (*side < info.MinSize || *side > info.MaxSize) {
			o.fail(field, "%s", want)
		}
	}
	if err := info.CheckSize(*size); err != nil {
		o.fail("boardYSize", "%v", err)
	}
}

func (q *query) parseRules(o *object) {
	p := &q.request.Position
	var raw json.RawMessage
	if !o.require("rules", &raw, `must be a name such as "chinese", or an object as for kata-set-rules`) {
		return
	}
	text := string(raw)
	_ = json.Unmarshal(raw, &text) // else it is an object
	terms, err := gtp.ParseRules(text, goban.TrompTaylor)
	rules := terms.Rules
	if err != nil {
		o.fail("rules", "%v", err)
	} else if !terms.Exact {
		o.warn("rules", "a button, a group tax or Spight's ko rule is not supported: taking %s", gtp.FormatRules(rules))
	}
	if o.get("whiteHandicapBonus", &text, `must be "0", "N" or "N-1"`) {
		if rules.HandicapBonus, err = gtp.ParseBonus(text); err != nil {
			o.fail("whiteHandicapBonus", "%v", err)
		}
	}
	p.Rules, p.Komi = rules, number(o, "komi", terms.Komi, -goban.MaxKomi, goban.MaxKomi)
}

func seconds(o *object, field string, fallback time.Duration) time.Duration {
	s := number(o, field, fallback.Seconds(), 0, math.MaxFloat64)
	return time.Duration(min(s, longestTime.Seconds()) * float64(time.Second))
}

func (q *query) parseSearch(o *object, info host.Info) {
	limits := &q.request.Limits
	unused := o.within("overrideSettings", func(o *object) {
		limits.Nodes = number(o, "maxVisits", limits.Nodes, 1, 1<<50)
		limits.Time = seconds(o, "maxTime", limits.Time)
		var side string
		if o.get("reportAnalysisWinratesAs", &side, "must be a string") {
			var err error
			if q.side, err = ParseSide(side); err != nil {
				o.fail("reportAnalysisWinratesAs", "%v", err)
			}
		}
		if _, lacks := info.Option(profileOption); lacks == nil {
			o.get("humanSLProfile", &q.profile, "must be a string")
		}
		for _, option := range info.Options {
			// Servers pass these settings on from their own clients, who must not name a file or a program.
			var value json.RawMessage
			if option.Type != gkeabi.TypePath && option.Type != gkeabi.TypeText && o.get(option.Name, &value, "must have a value") {
				if err := q.setOption(info, option.Name, value); err != nil {
					o.fail(option.Name, "is refused: %v", err)
				}
			}
		}
	})
	limits.Nodes = number(o, "maxVisits", limits.Nodes, 1, 1<<50) // it beats overrideSettings
	if len(unused) > 0 {
		o.warn("overrideSettings", "these settings are not supported, and are ignored: %.200s", strings.Join(unused, ", "))
	}
	q.pvLength = number(o, "analysisPVLen", defaultPVLength, 1, 1000)
	q.ownership, q.policy = o.flag("includeOwnership"), o.flag("includePolicy")
	q.request.MoveOwnership = o.flag("includeMovesOwnership")
	every := number(o, "reportDuringSearchEvery", 0, 0.001, 1e6)
	q.every = time.Duration(every * float64(time.Second))
	q.firstAfter = time.Duration(number(o, "firstReportDuringSearchAfter", every, 0.001, 1e6) * float64(time.Second))
	for _, field := range []string{"includeOwnershipStdev", "includeMovesOwnershipStdev", "includePVVisits", "includeNoResultValue"} {
		if o.flag(field) {
			o.warn(field, "a gke report does not have this, so it is left out")
		}
	}
}

// setOption takes a string, a number, true or false.
func (q *query) setOption(info host.Info, name string, value json.RawMessage) error {
	option, err := info.Option(name)
	if err != nil {
		return err
	}
	text := string(value)
	if strings.ContainsAny(text[:1], "n[{") {
		return fmt.Errorf("option %s takes %s, not %.60s", name, option.Accepts(), text)
	}
	_ = json.Unmarshal(value, &text) // else it is no string, and stands as it is
	q.options[name], err = option.Parse(text)
	return err
}

// ParseSide reads BLACK, WHITE or SIDETOMOVE, in any letter case, as for Config.Side.
func ParseSide(text string) (goban.Color, error) {
	if strings.EqualFold(text, "sidetomove") {
		return goban.Empty, nil
	} else if side, err := goban.ParseColor(text); err == nil {
		return side, nil
	}
	return goban.Empty, fmt.Errorf("is %.20q: want BLACK, WHITE or SIDETOMOVE", text)
}

// parseLocation reads a vertex, "pass", or coordinates such as "(0,13)".
func parseLocation(size goban.Size, color goban.Color, text string) (goban.Move, error) {
	var p goban.Point
	if _, err := fmt.Sscanf(strings.ReplaceAll(text, " ", ""), "(%d,%d)", &p.X, &p.Y); strings.HasPrefix(text, "(") && err == nil && size.Contains(p) {
		return color.Play(p), nil
	}
	move, err := size.ParseMove(color, strings.TrimSpace(text))
	if err != nil || move.Kind == goban.Resign {
		return move, fmt.Errorf("%.20q is no location on the %v board", text, size)
	}
	return move, nil
}

// parseSteps reads pairs of a player and a location. As an extension, a third
// word "setup" makes one a setup stone, whose player may be "E" for empty.
func parseSteps(o *object, field string, size goban.Size) (moves []goban.Move) {
	const want = `must be an array of pairs such as ["B","Q4"]`
	var pairs [][]string
	if !o.get(field, &pairs, want) && field == "moves" {
		o.fail(field, want)
	}
	for _, pair := range pairs {
		setup := field == "initialStones" || len(pair) == 3 && pair[2] == "setup"
		if len(pair) != 2 && (len(pair) != 3 || pair[2] != "setup") {
			o.fail(field, want)
			return nil
		}
		color, err := goban.ParseColor(pair[0])
		if len(pair) == 3 && pair[0] == "E" {
			err = nil
		}
		move, errMove := parseLocation(size, color, pair[1])
		if setup && move.Kind == goban.Pass {
			errMove = errors.New("a stone cannot be set up on a pass")
		} else if setup {
			move.Kind = goban.Setup
		}
		if err := errors.Join(err, errMove); err != nil {
			o.fail(field, "%v", err)
			return nil
		}
		moves = append(moves, move)
	}
	return moves
}

func (q *query) parseMoves(o *object) {
	p := &q.request.Position
	stones, moves := parseSteps(o, "initialStones", p.Size), parseSteps(o, "moves", p.Size)
	if len(stones)+len(moves) > goban.MaxMoves {
		o.fail("moves", "%v", goban.ErrTooLong)
		return
	}
	// As in KataGo, black stones before any white one are a handicap.
	opening := goban.Position{Moves: slices.Concat(stones, moves)}
	for i := range stones {
		opening.Moves[i].Kind = goban.Play
	}
	if !slices.ContainsFunc(stones, func(m goban.Move) bool { return m.Color != goban.Black }) {
		p.Handicap = min(opening.ImpliedHandicap(), p.Size.Area())
	}
	p.Moves, q.setup = slices.Concat(stones, moves), len(stones)

	var first string
	var err error
	if o.get("initialPlayer", &first, `must be "B" or "W"`) {
		if q.first, err = goban.ParseColor(first); err != nil {
			o.fail("initialPlayer", "%v", err)
		}
	} else if len(moves) > 0 && moves[0].Kind != goban.Setup {
		q.first = moves[0].Color
	}

	// Any repetition and any suicide of several stones may have been legal.
	board, _ := goban.NewBoard(goban.Position{Size: p.Size, Rules: goban.Rules{Suicide: true}, Moves: stones})
	for i, m := range moves {
		judge := board.Play
		if m.Kind == goban.Setup || m == board.Ko() || q.whole {
			judge = board.Apply
		}
		if o.err == nil && judge(m) != nil {
			o.fail("moves", "Illegal move %d: %s", i, p.Size.MoveName(m)) // clients look for these words
		}
	}
}

func (q *query) parseTurns(o *object) {
	last := len(q.request.Position.Moves) - q.setup
	turns, priorities := []int{last}, []int64(nil)
	named := o.get("analyzeTurns", &turns, "must be an array of turn numbers")
	if o.get("priorities", &priorities, "must be an array of whole numbers") {
		if _, both := o.fields["priority"]; both {
			o.fail("priority", "cannot be given with priorities")
		} else if !named || len(priorities) != len(turns) {
			o.fail("priorities", "must come with analyzeTurns, and be as long")
			return
		}
	}
	priority := number[int64](o, "priority", 0, math.MinInt64/2, math.MaxInt64/2)
	q.turns = map[int]int64{}
	for i, turn := range turns {
		if turn < 0 || turn > last {
			o.fail("analyzeTurns", "there is no turn %d: the game has 0 to %d", turn, last)
		}
		if q.turns[turn] = priority; i < len(priorities) {
			q.turns[turn] = priorities[i]
		}
	}
}

func (q *query) parseRestriction(o *object) {
	const want = `must be an array of objects with "player", "moves" and a positive "untilDepth"`
	only, size := &q.request.Restriction, q.request.Position.Size
	if o.fields["allowMoves"] != nil && o.fields["avoidMoves"] != nil {
		o.fail("allowMoves", "cannot be given with avoidMoves")
	}
	for field, list := range map[string]*[]goban.Move{"allowMoves": &only.Allow, "avoidMoves": &only.Avoid} {
		var entries []struct {
			Player     string
			Moves      []string
			UntilDepth int
		}
		o.get(field, &entries, want)
		seen := map[goban.Move]bool{}
		for _, entry := range entries {
			color, err := goban.ParseColor(entry.Player)
			if err != nil || entry.Moves == nil || entry.UntilDepth < 1 {
				o.fail(field, want)
				return
			}
			if len(entry.Moves) == 0 && field == "allowMoves" {
				entry.Moves = []string{"pass"}
			}
			for _, name := range entry.Moves {
				if move, err := parseLocation(size, color, name); err != nil {
					o.fail(field, "%v", err)
				} else if !seen[move] {
					seen[move], *list = true, append(*list, move)
				}
			}
			if only.Depth != 0 && only.Depth != entry.UntilDepth {
				o.warn(field, "a gke job has one untilDepth, so the greatest holds for all")
			}
			only.Depth = max(only.Depth, min(entry.UntilDepth, goban.MaxMoves))
		}
	}
}

// parseExtras reads what KataGo's protocol has no words for.
func (q *query) parseExtras(o *object) {
	r, p := &q.request, &q.request.Position
	kind := "analyze"
	o.get("kind", &kind, "must be a string")
	kinds := map[string]gkeabi.Kind{"analyze": gkeabi.KindAnalyze, "move": gkeabi.KindMove, "score": gkeabi.KindScore}
	if r.Kind, q.judge = kinds[kind], kind == "judge"; r.Kind == 0 && !q.judge {
		o.fail("kind", "must be analyze, move, score or judge")
	}
	var dead []string
	o.get("dead", &dead, "must be an array of vertices")
	for _, name := range dead {
		point, err := p.Size.ParseVertex(name)
		if q.dead = append(q.dead, point); err != nil {
			o.fail("dead", "%v", err)
		}
	}
	r.Seed = uint32(number(o, "seed", int64(r.Seed), 0, math.MaxUint32))
	r.Threads = number(o, "threads", r.Threads, 0, 1<<16)
	q.alone = o.flag("alone")
	r.Limits.UntilStopped = o.flag("until_stopped")
	p.Handicap = number(o, "handicap", p.Handicap, 0, p.Size.Area())
	var toMove string
	if o.get("to_move", &toMove, `must be "B" or "W"`) {
		var err error
		if p.ToMove, err = goban.ParseColor(toMove); err != nil {
			o.fail("to_move", `must be "B" or "W"`)
		}
	}
	o.within("clock", func(o *object) {
		r.Limits.Clock = &gkeabi.Clock{
			Main: seconds(o, "main", 0), Increment: seconds(o, "increment", 0), Period: seconds(o, "period", 0),
			Periods: number(o, "periods", 0, 0, 1000), Stones: number(o, "stones", 1, 0, 1000),
		}
	})
}

func (q *query) warnOfLacks(o *object, info host.Info) {
	lacks := func(asked bool, feature gkeabi.Feature, field, consequence string) {
		if asked && !q.alone && !info.Supports(feature) {
			o.warn(field, "%s lacks the feature %s, so %s", info.Name, feature, consequence)
		}
	}
	lacks(o.fields["maxVisits"] != nil, gkeabi.FeatureNodes, "maxVisits", "it may not keep to this")
	lacks(q.ownership, gkeabi.FeatureOwnership, "includeOwnership", "that is left out")
	lacks(q.policy, gkeabi.FeaturePolicy, "includePolicy", "that is left out")
	lacks(q.request.MoveOwnership, gkeabi.FeatureMoveOwnership, "includeMovesOwnership", "that is left out")
	lacks(q.every > 0, gkeabi.FeatureProgress, "reportDuringSearchEvery", "there may be no such reports")
	lacks(true, gkeabi.FeatureWinRate, "winrate", "this is a guess from its score")
	lacks(true, gkeabi.FeatureScore, "scoreLead", "this is a guess from its win rate")
	for _, caveat := range info.Caveats(q.request) {
		o.warn("rules", "%s", caveat)
	}
}
