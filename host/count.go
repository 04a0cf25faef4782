package host

import (
	"context"
	"fmt"
	"math"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// A Count is a game as the host counts it, from an engine's dead stones.
type Count struct {
	goban.Count
	// Known says that the engine named the dead stones, or that the rules take
	// none off. If not, Sum is that of the board with all stones alive, and so is
	// Score unless the engine has one of its own.
	Known bool
	// Doubt says how the count contradicts the engine's own score, if it does.
	Doubt string
	// Answer is what the engine said. It is zero if the engine was not asked.
	Answer Result
}

// Count takes the game as over, and counts it. Under Rules.CaptureDead nobody
// is asked.
func (p *Player) Count(ctx context.Context, game *goban.Game) (Count, error) {
	request := p.Request
	request.Kind, request.Position, request.Restriction = gkeabi.KindScore, game.Position(), gkeabi.Restriction{}
	if request.Position.Rules.CaptureDead {
		return Count{Count: game.Board().Count(nil), Known: true}, nil
	}
	answer, err := p.Run(ctx, request, nil)
	if err != nil {
		return Count{}, err
	}
	c := Count{Count: game.Board().Count(answer.DeadStones(request.Position.Size)), Known: answer.Status != nil, Answer: answer}
	if c.Known {
		c.Doubt = Doubt(c.Score, answer.Report)
	} else if answer.Score != nil {
		c.Score = *answer.Score
	}
	return c, nil
}

// Doubt says how the count of a finished game contradicts an engine's own view
// of it, or is empty. A point or two are no contradiction, since rules differ
// by as much.
func Doubt(count float64, view gkeabi.Report) string {
	const (
		near, far = 1.5, 5 // points, with another winner and with the same
		hopeless  = 0.1    // win rate
	)
	var scores []float64
	if view.Score != nil {
		scores = append(scores, *view.Score)
	}
	if view.Range != nil {
		scores = append(scores, view.Range.Low, view.Range.High)
	}
	var own string
	if view.WinRate != nil && (count > 0 && *view.WinRate < hopeless || count < 0 && *view.WinRate > 1-hopeless) {
		own = fmt.Sprintf("win rate of %.0f%% for Black", *view.WinRate*100)
	}
	for _, score := range scores {
		if gap := math.Abs(score - count); gap >= far || gap >= near && score*count < 0 {
			own = "score of " + goban.FormatScore(math.Round(score*10)/10)
			break
		}
	}
	if own == "" {
		return ""
	}
	return fmt.Sprintf("The count of %s contradicts the engine's own %s, so its dead stones may be wrong.", goban.FormatScore(count), own)
}
