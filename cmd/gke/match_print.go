package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gkekit/gkekit/internal/arena/match"
)

// printSummary writes the outcome of a match for people.
func printSummary(out io.Writer, s match.Summary) {
	fmt.Fprintf(out, "%d of %d games\n\n", s.Games, s.Planned)
	table := newTable(out)
	fmt.Fprintln(table, "\tengine\twins\tas Black\tas White\ta move\tlongest\tlost by")
	for i, side := range []match.Standing{s.A, s.B} {
		fmt.Fprintf(table, "%c\t%s\t%d\t%d\t%d\t%s\t%s\t%s\n", 'A'+i, side.Name, side.Wins, side.WinsAsBlack, side.WinsAsWhite,
			briefTime(side.Seconds/float64(max(side.Moves, 1))), briefTime(side.LongestSeconds), listEnds(side.Losses))
	}
	table.Flush()
	fmt.Fprintln(out)
	if limited := s.Ends[match.EndMoveLimit]; s.NoWinner > 0 {
		fmt.Fprintf(out, "No winner: %d drawn, %d at the move limit\n", s.NoWinner-limited, limited)
	}
	if s.Pairs != [5]int{} {
		fmt.Fprintf(out, "Pairs in which A took 0, ½, 1, 1½ and 2 points: %s\n", strings.Trim(fmt.Sprint(s.Pairs), "[]"))
		estimate, interval := eloText(s.Elo)
		fmt.Fprintf(out, "Elo of A over B: %s, 95%% interval %s\n", estimate, interval)
	}
	if t := s.Test; t != nil {
		fmt.Fprintf(out, "SPRT of %g Elo (H0) against %g (H1): LLR %.2f at pair %d, bounds %.2f and %.2f\n",
			t.Elo0, t.Elo1, t.LLR, t.Pairs, t.Lower, t.Upper)
	}
	fmt.Fprintln(out, matchVerdict(s))
	if s.MissingShards != "" {
		fmt.Fprintln(out, "Missing shards:", s.MissingShards)
	}
	if len(s.MissingGames) > 200 {
		fmt.Fprintf(out, "Missing games: %s ... (%d in all)\n", s.MissingGames[:strings.LastIndex(s.MissingGames[:200], " ")], s.Planned-s.Games)
	} else if s.MissingGames != "" {
		fmt.Fprintln(out, "Missing games:", s.MissingGames)
	}
}

func matchVerdict(s match.Summary) string {
	switch t := s.Test; {
	case t != nil && t.Verdict == "h1":
		return fmt.Sprintf("H1 is accepted: A's lead is more than %g Elo.", t.Elo0)
	case t != nil && t.Verdict == "h0":
		return fmt.Sprintf("H0 is accepted: A's lead is less than %g Elo.", t.Elo1)
	case t != nil:
		return "The test has no verdict yet: it needs more games."
	case s.Stronger != match.Nobody:
		return strings.ToUpper(string(s.Stronger)) + " is stronger."
	case s.Elo.Low != nil && *s.Elo.Low > 0, s.Elo.High != nil && *s.Elo.High < 0:
		return "The lead could still be chance: play more games."
	}
	return "These games do not show which is stronger."
}

// matchScore is the state of a match in a few words.
func matchScore(s match.Summary) string {
	text := fmt.Sprintf("A %d, B %d", s.A.Wins, s.B.Wins)
	if s.Pairs != [5]int{} {
		estimate, interval := eloText(s.Elo)
		text += fmt.Sprintf(", Elo %s (%s)", estimate, interval)
	}
	if s.Test != nil {
		text += fmt.Sprintf(", LLR %.2f", s.Test.LLR)
	}
	return text
}

// describeGame says how a game ended, as in "game 3: A wins, B+R (resignation)".
func describeGame(r *match.Result, a, b string) string {
	winner := map[match.Side]string{match.A: a + " wins", match.B: b + " wins", match.Nobody: "no winner"}[r.Winner]
	return fmt.Sprintf("game %d: %s, %s (%s)", r.Game, winner, r.Outcome, endName(r.End))
}

func eloText(e match.Elo) (estimate, interval string) {
	number := func(elo *float64, unbounded string) string {
		if elo == nil {
			return unbounded
		}
		return strings.Replace(fmt.Sprintf("%+.1f", *elo), "-0.0", "+0.0", 1)
	}
	low, high := number(e.Low, "-inf"), number(e.High, "+inf")
	if e.Low == nil {
		return number(e.Estimate, low), low + " to " + high
	}
	return number(e.Estimate, high), low + " to " + high
}

func endName(end match.End) string { return strings.ReplaceAll(string(end), "_", " ") }

func listEnds(ends map[match.End]int) string {
	var list []string
	for _, end := range slices.Sorted(maps.Keys(ends)) {
		list = append(list, fmt.Sprint(endName(end), " ", ends[end]))
	}
	return strings.Join(list, ", ")
}

// briefTime writes seconds with about three digits.
func briefTime(seconds float64) string {
	d, unit := time.Duration(seconds*float64(time.Second)), time.Microsecond
	for d > 1000*unit {
		unit *= 10
	}
	return d.Round(unit).String()
}

// indentDetail sets off what an engine said, and keeps its control characters
// from the terminal.
func indentDetail(text string) string {
	text = strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.TrimSpace(text))
	return "    " + strings.ReplaceAll(text, "\n", "\n    ")
}
