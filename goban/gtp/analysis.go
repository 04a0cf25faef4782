package gtp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// A Dialect is a format of analysis lines. Its value begins the names of its
// commands, as in "kata-analyze".
type Dialect string

// The dialects. Leela Zero's has no score and no ownership.
const (
	LeelaZero Dialect = "lz"
	KataGo    Dialect = "kata"
)

// An Analysis is one line of an analysis stream. Its values are from Black's
// side; on the wire they are from the mover's.
type Analysis struct {
	Root      *Info  // the position as a whole, without moves
	Moves     []Info // from best to worst
	Ownership []float64
}

// An Info is what a search knows of one move.
type Info struct {
	Move      goban.Move
	Visits    int64
	WinRate   *float64
	Score     *float64
	Variation []goban.Move // after Move
	// LCB is the end of WinRate's confidence interval that is worse for the mover.
	Prior, LCB, ScoreStdev *float64
	Ownership              []float64 // after Move
	// Mirrored says that the move was not searched: its numbers, visits too, are copies
	// of those of a move that is the same by symmetry.
	Mirrored bool
}

// Format writes a line about a position in which mover has the turn.
func (d Dialect) Format(a Analysis, size goban.Size, mover goban.Color) string {
	var total int64
	for _, info := range a.Moves {
		total += info.Visits
	}
	var out strings.Builder
	for order, info := range a.Moves {
		// Boards insist on a prior and a lower bound. For an engine that has
		// neither, the share of visits and the win rate itself stand in.
		prior := cmp.Or(info.Prior, new(float64(info.Visits)/float64(max(total, 1))))
		fmt.Fprintf(&out, " info move %s %s prior %s", size.MoveName(info.Move), d.values(info, mover), d.fraction(*prior))
		if lcb := cmp.Or(info.LCB, info.WinRate); lcb != nil {
			fmt.Fprintf(&out, " lcb %s", d.fraction(turnWinRate(*lcb, mover)))
		}
		fmt.Fprintf(&out, " order %d pv %s", order, size.MoveName(info.Move))
		for _, m := range info.Variation {
			out.WriteString(" " + size.MoveName(m))
		}
		out.WriteString(d.formatMap("movesOwnership", info.Ownership, mover))
	}
	if d == KataGo && a.Root != nil {
		out.WriteString(" rootInfo " + d.values(*a.Root, mover))
	}
	out.WriteString(d.formatMap("ownership", a.Ownership, mover))
	return strings.TrimPrefix(out.String(), " ")
}

func (d Dialect) formatMap(key string, owners []float64, mover goban.Color) string {
	if d != KataGo || owners == nil {
		return ""
	}
	words := []string{"", key}
	for _, owner := range owners {
		words = append(words, decimal(owner*mover.Sign()))
	}
	return strings.Join(words, " ")
}

func (d Dialect) values(info Info, mover goban.Color) string {
	text := "visits " + strconv.FormatInt(info.Visits, 10)
	if info.WinRate != nil {
		text += " winrate " + d.fraction(turnWinRate(*info.WinRate, mover))
	}
	if d == KataGo && info.Score != nil {
		lead := decimal(*info.Score * mover.Sign())
		text += " scoreMean " + lead
		if info.ScoreStdev != nil { // q5Go looks for it just here
			text += " scoreStdev " + decimal(*info.ScoreStdev)
		}
		text += " scoreLead " + lead
	}
	return text
}

func (d Dialect) fraction(x float64) string {
	if d == LeelaZero {
		return strconv.FormatFloat(x*10000, 'f', 0, 64)
	}
	return decimal(x)
}

// decimal always writes a point, by which some boards tell the dialects apart.
func decimal(x float64) string { return strconv.FormatFloat(x+0, 'f', 4, 64) }

// turnWinRate goes from Black's side to the mover's, and back.
func turnWinRate(rate float64, mover goban.Color) float64 {
	if mover == goban.White {
		return 1 - rate
	}
	return rate
}

// Parse reads a line about a position in which mover has the turn. Programs
// add fields freely, so it skips all that it does not understand.
func (d Dialect) Parse(line string, size goban.Size, mover goban.Color) Analysis {
	type ranked struct {
		Info
		order float64
	}
	var a Analysis
	var moves []ranked
	for words := strings.Fields(line); len(words) > 0; {
		end := 1
		for end < len(words) && !slices.Contains([]string{"info", "rootInfo", "ownership"}, words[end]) {
			end++
		}
		switch body := words[1:end]; words[0] {
		case "info":
			if info := d.parseInfo(body, size, mover); info.Move.Kind != goban.NoMove {
				order, _ := numberAfter(body, "order")
				moves = append(moves, ranked{info, order})
			}
		case "rootInfo":
			a.Root = new(d.parseInfo(body, size, mover))
		case "ownership":
			a.Ownership = parseOwnership(body, size, mover)
		}
		words = words[end:]
	}
	slices.SortStableFunc(moves, func(a, b ranked) int { return cmp.Compare(a.order, b.order) })
	for _, m := range moves {
		a.Moves = append(a.Moves, m.Info)
	}
	return a
}

func (d Dialect) parseInfo(words []string, size goban.Size, mover goban.Color) Info {
	info := Info{Mirrored: slices.Contains(words, "isSymmetryOf"), Ownership: parseOwnership(after(words, "movesOwnership"), size, mover)}
	if moves := parseMoves(after(words, "move"), size, mover); len(moves) > 0 {
		info.Move = moves[0]
	}
	if moves := parseMoves(after(words, "pv"), size, mover); len(moves) > 1 && moves[0] == info.Move {
		info.Variation = moves[1:]
	}
	if visits, ok := numberAfter(words, "visits"); ok {
		info.Visits = int64(min(max(visits, 0), 1<<40))
	}
	fraction := func(key string, side goban.Color) *float64 {
		x, ok := numberAfter(words, key)
		if !ok {
			return nil
		} else if d == LeelaZero {
			x /= 10000
		}
		return new(turnWinRate(min(max(x, 0), 1), side))
	}
	info.WinRate, info.LCB, info.Prior = fraction("winrate", mover), fraction("lcb", mover), fraction("prior", goban.Black)
	if stdev, ok := numberAfter(words, "scoreStdev"); ok && stdev >= 0 {
		info.ScoreStdev = &stdev
	}
	for _, key := range []string{"scoreMean", "scoreLead"} { // the newer name wins
		if score, ok := numberAfter(words, key); ok {
			info.Score = new(score * mover.Sign())
		}
	}
	return info
}

// parseMoves reads alternating moves up to the first word that is none.
func parseMoves(words []string, size goban.Size, mover goban.Color) []goban.Move {
	var moves []goban.Move
	for _, word := range words {
		m, err := size.ParseMove(mover, word)
		if err != nil || m.Kind == goban.Resign {
			break
		}
		moves, mover = append(moves, m), mover.Opponent()
	}
	return moves
}

func parseOwnership(words []string, size goban.Size, mover goban.Color) []float64 {
	if len(words) < size.Area() {
		return nil
	}
	owners := make([]float64, size.Area())
	for i := range owners {
		x, ok := parseNumber(words[i])
		if !ok {
			return nil
		}
		owners[i] = min(max(x, -1), 1) * mover.Sign()
	}
	return owners
}

func after(words []string, key string) []string {
	if i := slices.Index(words, key); i >= 0 {
		return words[i+1:]
	}
	return nil
}

func numberAfter(words []string, key string) (float64, bool) {
	if rest := after(words, key); len(rest) > 0 {
		if x, ok := parseNumber(rest[0]); ok {
			return x, true
		}
	}
	return 0, false
}
