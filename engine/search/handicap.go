package search

import (
	"math"

	"github.com/gkekit/gkekit/engine/judge"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// An advantage is how much stronger than the opponent the side that gave a
// handicap takes itself to be, in doublings of playouts. Without it every move
// seems to lose, and the search has nothing to choose by.
type advantage struct {
	doublings float64
	// Of the last turn:
	position goban.Position
	winRate  float64
}

// next sets the advantage for a job, and returns it from Black's side. It starts
// as high as the handicap allows, and then keeps the win rate from 5% to 25%.
func (a *advantage) next(job *gkeabi.Job, perPoint float64) float32 {
	const step, trained = 0.125, 2.75
	p := job.Position
	if job.Kind != gkeabi.KindMove || min(p.Size.Width, p.Size.Height) <= 7 {
		return 0
	}
	sign := p.Next().Sign()
	worth := math.Pow(361/float64(p.Size.Area()), 0.75) // of a point, beside one on 19x19
	behind := -sign*judge.HeadStart(p) - max(4/worth, 2)
	most := math.Round(min(perPoint*behind*worth, trained)/step) * step
	if most <= 0 {
		return 0
	}
	switch change := p.Since(a.position); {
	case change.Restart || change.Undo > 0 || len(change.Play) > 2:
		a.doublings = most
	case len(change.Play) == 0: // the same question again
	case a.winRate < 0.05:
		a.doublings += step
	case a.winRate > 0.25:
		a.doublings -= step
	}
	a.doublings, a.position = min(max(a.doublings, 0), most), p.With()
	return float32(sign * a.doublings)
}

// note takes Black's win rate from the search that followed a call of next.
func (a *advantage) note(job *gkeabi.Job, winRate float64) {
	if p := job.Position; job.Kind == gkeabi.KindMove && len(p.Moves) == len(a.position.Moves) {
		a.winRate = 0.5 + (winRate-0.5)*p.Next().Sign()
	}
}
