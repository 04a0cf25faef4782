package neural

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gkekit/gkekit/goban"
)

const noRank = "none"

// ranks are the choices of the option rank, from the weakest up.
var ranks = func() (names []string) {
	for kyu := 20; kyu >= 1; kyu-- {
		names = append(names, fmt.Sprint(kyu, "k"))
	}
	for dan := 1; dan <= 5; dan++ {
		names = append(names, fmt.Sprint(dan, "d"))
	}
	return names
}()

// calibrated is the chance of noticing a move for every fourth rank: 20k, 16k and
// so on to 5d. docs/performance.md has the games that it comes from.
var calibrated = [...]float64{0.051, 0.061, 0.073, 0.088, 0.105, 0.127, 0.158}

// chanceAt returns the chance that a player of a rank notices a plain move.
func chanceAt(rank string) float64 {
	i := slices.Index(ranks, rank)
	below, above := calibrated[i/4], calibrated[(i+3)/4]
	return below * math.Pow(above/below, float64(i%4)/4)
}

// overlook returns how likely each move is for a player who takes the best that
// they notice. Such a player is weak as people are: the move is a sensible one,
// but something bigger was missed. Both maps are as Report.Policy.
func overlook(p goban.Position, b *goban.Board, policy []float64, chance float64) []float64 {
	size, weights := p.Size, make([]float64, len(policy))
	points := slices.SortedStableFunc(size.Points(), func(a, b goban.Point) int {
		return cmp.Compare(policy[size.Index(b)], policy[size.Index(a)])
	})
	missed := 1.0
	for i, point := range points {
		prior := policy[size.Index(point)]
		if i > 0 && !conceivable(b, p.Next(), point, prior) {
			continue
		}
		// An obvious move draws the eye, and so does the last stone.
		looks := 1 + 4*prior
		if n := len(p.Moves); n > 0 && p.Moves[n-1].Kind == goban.Play && distance(p.Moves[n-1].Point, point) <= 2 {
			looks *= 2
		}
		weights[size.Index(point)] = missed * (1 - math.Pow(1-chance, looks))
		missed -= weights[size.Index(point)]
	}
	return weights
}

// conceivable leaves out what not even a beginner would play.
func conceivable(b *goban.Board, mover goban.Color, p goban.Point, prior float64) bool {
	const absurd, plausible = 1e-5, 0.05
	switch size := b.Size(); {
	case prior >= plausible:
		return true
	case prior < absurd, b.IsEye(mover, p):
		return false
	case p.X > 0 && p.Y > 0 && p.X < size.Width-1 && p.Y < size.Height-1:
		return true
	}
	for q := range b.Size().Neighbors(p) { // a stone on the first line must touch another
		if b.At(q) != goban.Empty {
			return true
		}
	}
	return false
}

func distance(a, b goban.Point) int { return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y) }
