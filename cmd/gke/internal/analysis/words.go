package analysis

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/reportjson"
)

// printable keeps a record's or an engine's text from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }

// scoreText rounds an estimate to a tenth, but leaves an exact quarter.
func scoreText(score float64) string {
	if math.Mod(score, 0.25) != 0 {
		score = math.Round(score*10) / 10
	}
	return goban.FormatScore(score)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", share*100) }

// known formats a value that an engine may not have given.
func known(value *float64, format func(float64) string) string {
	if value == nil {
		return ""
	}
	return format(*value)
}

func (e *Evaluation) name(m goban.Move) string { return e.position.Size.MoveName(m) }

func (e *Evaluation) names(moves []goban.Move) []string {
	return reportjson.MoveNames(moves, e.position.Size)
}

func (e *Evaluation) vertices(points []goban.Point) []string { return e.position.Size.Vertices(points) }

// title says which position this is.
func (e *Evaluation) title() string {
	switch {
	case e.whatIf != nil:
		return fmt.Sprintf("What if %v plays %s after move %d", e.mover(), strings.Join(e.names(e.whatIf), " "), e.number)
	case e.number == 0:
		return "Before move 1"
	}
	return fmt.Sprintf("Move %d, %v %s", e.number, e.mover(), e.name(e.played()))
}

// settings gives the turn and the way of counting.
func (e *Evaluation) settings() string {
	scoring := "territory"
	if e.position.Rules.Scoring == goban.AreaScoring {
		scoring = "area"
	}
	return fmt.Sprintf("%v to play, komi %v, %s scoring", e.position.Next(), e.position.Komi, scoring)
}

// outlook gives what the engine says of the result, other than the score.
func (e *Evaluation) outlook() []string {
	r := e.result
	if r.Finished() {
		return []string{"the game is finished"}
	}
	var parts []string
	if r.Range != nil {
		parts = append(parts, fmt.Sprintf("range %s to %s", scoreText(r.Range.Low), scoreText(r.Range.High)))
	}
	if r.WinRate != nil {
		parts = append(parts, "Black wins "+percent(*r.WinRate))
	}
	if r.Range != nil && r.BestMoves != nil {
		parts = append(parts, "not finished")
	}
	return parts
}

// state is the game state in one line.
func (e *Evaluation) state() string {
	score := "unknown"
	if e.result.Score != nil {
		score = scoreText(*e.result.Score)
	}
	return strings.Join(append([]string{score}, e.outlook()...), ", ")
}

// brief is the position and its state in one line. Without a score, the
// engine's move is the best that it has to say.
func (e *Evaluation) brief() string {
	if e.doubt != "" {
		return e.title() + ": " + e.state() + ". " + e.doubt
	} else if e.result.Score != nil {
		return e.title() + ": " + e.state()
	}
	line := e.title() + ": score " + e.state()
	if e.choice() != "" {
		line += ", the engine would play " + e.choice()
	}
	return line
}

// change says what the last move gained or lost, or is empty if that is unknown.
func (e *Evaluation) change() string {
	var amount string
	switch points, winRate := e.losses(); {
	case points != nil:
		amount = fmt.Sprintf("%.1f points", math.Abs(*points))
	case winRate != nil:
		amount = percent(math.Abs(*winRate)) + " of win rate"
	default:
		return ""
	}
	if e.cost() < 0 {
		return fmt.Sprintf("%v gains %s", e.mover(), amount)
	}
	return fmt.Sprintf("%v loses %s", e.mover(), amount)
}

func (e *Evaluation) costText() string {
	if e.result.Score == nil {
		return percent(e.cost())
	}
	return fmt.Sprintf("%.1f", e.cost())
}

// choice names the engine's move, or is empty.
func (e *Evaluation) choice() string {
	if e.best().Kind == goban.NoMove {
		return ""
	}
	return e.name(e.best())
}

// verdict is change as a sentence, with the engine's own choice.
func (e *Evaluation) verdict() string {
	if e.before == nil {
		return ""
	}
	var sentences []string
	move := e.played()
	if e.whatIf != nil {
		move = e.whatIf[0]
	}
	if change := e.change(); change != "" && (e.whatIf != nil || move != e.before.best()) {
		sentences = append(sentences, change+".")
	}
	if best := e.before.best(); best == move {
		sentences = append(sentences, e.name(move)+" is the engine's choice too.")
	} else if best.Kind != goban.NoMove {
		sentences = append(sentences, "The engine's choice was "+e.name(best)+".")
	}
	return strings.Join(sentences, " ")
}

// leftOut is the word about what the engine did not give.
func (e *Evaluation) leftOut() string {
	var parts []string
	for _, feature := range e.lacks() {
		parts = append(parts, strings.NewReplacer("dead_stones", "dead stones and territory", "_", " ").Replace(string(feature)))
	}
	if parts == nil {
		return ""
	}
	return "Left out, since the engine gave none: " + strings.Join(parts, ", ") + "."
}
