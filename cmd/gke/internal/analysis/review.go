package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/goban"
)

// A Grade says how bad a move was.
type Grade int

// The grades, from the best.
const (
	Sound Grade = iota
	Doubtful
	Bad
	VeryBad
)

// String returns "", "doubtful", "bad" or "very bad".
func (g Grade) String() string { return [...]string{"", "doubtful", "bad", "very bad"}[g] }

// Color is how pictures mark the grade. It is empty for Sound.
func (g Grade) Color() string { return [...]string{"", draw.Doubt, draw.Alarm, draw.Alarm}[g] }

const (
	// doubtfulLoss is the least that a Doubtful move loses, in points or in win
	// rate. Each further grade takes twice as much.
	doubtfulLoss, doubtfulRate = 3.0, 0.06
	// worstMoves is how many of each player's moves a review lists.
	worstMoves = 5
)

// losses returns the points and the win rate that the mover gave up, as far as they are known.
func (e *Evaluation) losses() (points, winRate *float64) {
	if e.baseline == nil {
		return nil, nil
	}
	drop := func(baseline, after *float64) *float64 {
		if baseline == nil || after == nil {
			return nil
		}
		return new((*baseline - *after) * e.mover().Sign())
	}
	return drop(e.baseline.Score, e.result.Score), drop(e.baseline.WinRate, e.result.WinRate)
}

// cost ranks a move: by points, or for an engine without a score by win rate.
func (e *Evaluation) cost() float64 {
	switch points, winRate := e.losses(); {
	case points != nil:
		return *points
	case winRate != nil && e.result.Score == nil:
		return *winRate
	}
	return 0
}

// Grade judges the move that led to the position.
func (e *Evaluation) Grade() Grade {
	grade, least := Sound, doubtfulLoss
	if e.result.Score == nil {
		least = doubtfulRate
	}
	for ; grade < VeryBad && e.cost() >= least; least *= 2 {
		grade++
	}
	return grade
}

// Missed returns the engine's line in place of the last move, if that was a mistake.
func (e *Evaluation) Missed() []goban.Move {
	if e.Grade() == Sound {
		return nil
	}
	return e.better
}

// agrees reports whether the last move was the engine's choice, if that is known.
func (e *Evaluation) agrees() *bool {
	if e.before == nil || e.before.choice.Kind == goban.NoMove {
		return nil
	}
	return new(e.tried() == e.before.choice)
}

// A Review is the evaluations of a game's positions, in the order of play.
type Review []*Evaluation

// worst returns the moves of the record that lost most, the worst first: one
// player's, or with goban.Empty both players'.
func (r Review) worst(player goban.Color) Review {
	var worst Review
	for _, e := range r {
		if e.whatIf == nil && e.cost() > 0 && e.mover() != player.Opponent() {
			worst = append(worst, e)
		}
	}
	slices.SortStableFunc(worst, func(a, b *Evaluation) int { return cmp.Compare(b.cost(), a.cost()) })
	return worst[:min(len(worst), worstMoves)]
}

// A Summary is how one player did. What is unknown is nil.
type Summary struct {
	Moves     int      `json:"moves"`
	MeanLoss  *float64 `json:"mean_loss"` // in points; a gain counts as 0
	Agreement *float64 `json:"agreement"` // the share of moves that were the engine's choice
	Worst     []int    `json:"worst"`     // the numbers of the moves

	meanRate *float64 // the mean loss of win rate
}

// A mean is that of the numbers that it was given, or unknown.
type mean struct{ sum, count float64 }

func (m *mean) add(x float64) { m.sum, m.count = m.sum+x, m.count+1 }

func (m *mean) value() *float64 {
	if m.count == 0 {
		return nil
	}
	return new(math.Round(m.sum/m.count*1e4) / 1e4)
}

// Summary sums up a player's moves.
func (r Review) Summary(player goban.Color) Summary {
	s := Summary{Worst: []int{}}
	var loss, rate, agreement mean
	for _, e := range r {
		if e.before == nil || e.whatIf != nil || e.mover() != player {
			continue
		}
		s.Moves++
		points, winRate := e.losses()
		if points != nil {
			loss.add(max(*points, 0))
		}
		if winRate != nil {
			rate.add(max(*winRate, 0))
		}
		if agrees := e.agrees(); agrees != nil && *agrees {
			agreement.add(1)
		} else if agrees != nil {
			agreement.add(0)
		}
	}
	for _, e := range r.worst(player) {
		s.Worst = append(s.Worst, e.number)
	}
	s.MeanLoss, s.meanRate, s.Agreement = loss.value(), rate.value(), agreement.value()
	return s
}

// String gives the figures in words.
func (s Summary) String() string {
	parts := []string{fmt.Sprint(s.Moves, " moves")}
	if s.Moves == 1 {
		parts[0] = "1 move"
	}
	if s.MeanLoss != nil {
		parts = append(parts, fmt.Sprintf("mean loss %.1f points", *s.MeanLoss))
	} else if s.meanRate != nil {
		parts = append(parts, fmt.Sprintf("mean loss %.1f%% of win rate", *s.meanRate*100))
	}
	if s.Agreement != nil {
		parts = append(parts, percent(*s.Agreement)+" agree with the engine")
	}
	return join(parts, ", ")
}

// ScoreGraph returns a graph that has no points yet.
func ScoreGraph() *draw.Graph { return &draw.Graph{Title: "Score", Reach: 10, Tick: scoreText} }

// Graph follows the score or, for an engine without one, the win rate, and marks
// the mistakes. It is nil if the engine gave neither.
func (r Review) Graph() *draw.Graph {
	byScore := ScoreGraph()
	byWinRate := &draw.Graph{Title: "Black's win rate", Reach: 0.5, Tick: func(lead float64) string { return percent(lead + 0.5) }}
	for _, e := range r {
		if e.whatIf != nil {
			continue
		}
		if score := e.result.Score; score != nil {
			byScore.Points = append(byScore.Points, draw.Lead{Move: e.number, Lead: *score, Color: e.Grade().Color()})
			byScore.Reach = max(byScore.Reach, math.Ceil(math.Abs(*score)/10)*10)
		}
		if rate := e.result.WinRate; rate != nil {
			byWinRate.Points = append(byWinRate.Points, draw.Lead{Move: e.number, Lead: *rate - 0.5, Color: e.Grade().Color()})
		}
	}
	g := byScore
	if len(g.Points) < min(len(byWinRate.Points), 2) {
		g = byWinRate
	}
	if len(g.Points) == 0 {
		return nil
	}
	g.First, g.Last = g.Points[0].Move, g.Points[len(g.Points)-1].Move
	return g
}
