package analysis

import (
	"fmt"
	"math"
	"strings"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/reportjson"
)

func oneLine(text string) string { return strings.Join(strings.Fields(draw.Printable(text)), " ") }

// scoreText rounds an estimate to a tenth, but leaves an exact quarter.
func scoreText(score float64) string {
	if math.Mod(score, 0.25) != 0 {
		score = math.Round(score*10) / 10
	}
	return goban.FormatScore(score)
}

// capital begins a phrase of ours as a sentence.
func capital(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }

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
	return fmt.Sprintf("%v to play, %s", e.position.Next(), e.counting())
}

func (e *Evaluation) counting() string {
	if e.framed() {
		return fmt.Sprintf("within %v, with the rest filled in", e.region)
	}
	text := fmt.Sprintf("komi %v, territory scoring", e.position.Komi)
	if e.position.Rules.Scoring == goban.AreaScoring {
		text = fmt.Sprintf("komi %v, area scoring", e.position.Komi)
	}
	if e.region != nil {
		text += ", within " + e.region.String()
	}
	return text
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

// brief is the position and its state in one line. In a region, or without a
// score, the engine's move is what a reader looks for.
func (e *Evaluation) brief() string {
	line := e.title() + ": " + e.state()
	if e.doubt != "" {
		return line + ". " + e.doubt
	} else if e.result.Score == nil {
		line = e.title() + ": score " + e.state()
	}
	if e.choiceName() != "" && (e.result.Score == nil || e.region != nil) {
		line += ", the engine would play " + e.choiceName()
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

// estimate gives a report's score or, if moves are ranked by that, its win rate.
func (e *Evaluation) estimate(r gkeabi.Report) string {
	if e.result.Score == nil {
		return known(r.WinRate, percent)
	}
	return known(r.Score, scoreText)
}

// choiceName names the engine's move, or is empty.
func (e *Evaluation) choiceName() string {
	if e.choice.Kind != goban.NoMove {
		return e.name(e.choice)
	} else if e.best().Kind != goban.NoMove {
		return e.name(e.best())
	}
	return ""
}

// Verdict says what the last move lost, and what the engine would have played.
// It is empty if neither is known.
func (e *Evaluation) Verdict() string {
	var sentences []string
	agrees := e.agrees()
	if change := e.change(); change != "" && e.baseline != &e.result.Report {
		sentences = append(sentences, change+".")
	}
	if agrees != nil && *agrees {
		sentences = append(sentences, e.name(e.tried())+" is the engine's choice too.")
	} else if agrees != nil {
		sentences = append(sentences, "The engine's choice was "+e.before.choiceName()+".")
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
