package stats

import (
	"maps"
	"math"
	"slices"
)

// An Encounter is the games between two players of a tournament, from the side
// of the first.
type Encounter struct {
	First, Second int
	Pairs         Pairs
	// Singles counts the games without a partner, by the half points taken.
	Singles [3]int
}

// total returns the number of games and the first player's points.
func (e Encounter) total() (games, points float64) {
	e.each(func(count, size, taken float64) { games, points = games+count*size, points+count*taken })
	return games, points
}

// each calls f for each kind of independent result: how many there are, their
// games and their points.
func (e Encounter) each(f func(count, size, taken float64)) {
	for halves, n := range e.Pairs {
		f(float64(n), 2, float64(halves)/2)
	}
	for halves, n := range e.Singles {
		f(float64(n), 1, float64(halves)/2)
	}
}

// A Rating is in Elo above the mean of all players.
type Rating struct {
	Elo float64
	// Margin is half the width of the 95% interval.
	Margin float64
}

// Ratings fits the Bradley-Terry model by maximum likelihood. The encounters
// must connect all players, and each must have a game.
//
// Each player gets one imaginary draw, shared among its opponents, so that a
// clean sweep has a finite rating. The margins come from the sandwich
// estimator, which allows for the games of a pair not being independent.
func Ratings(players int, encounters []Encounter) []Rating {
	const eloPerUnit = 400 / math.Ln10
	opponents := make([]float64, players)
	for _, e := range encounters {
		opponents[e.First]++
		opponents[e.Second]++
	}
	strength := make([]float64, players)
	chance := func(e Encounter) float64 { return 1 / (1 + math.Exp(strength[e.Second]-strength[e.First])) }
	draws := func(e Encounter) float64 { return (1/opponents[e.First] + 1/opponents[e.Second]) / 2 }

	var inverse matrix
	for range 200 { // Newton's method, which needs about ten
		slope, information := make([]float64, players), newMatrix(players, 1/float64(players)) // that term fixes the mean
		for _, e := range encounters {
			games, points := e.total()
			games, points, p := games+draws(e), points+draws(e)/2, chance(e)
			slope[e.First] += points - games*p
			slope[e.Second] -= points - games*p
			information.link(e.First, e.Second, games*p*(1-p))
		}
		inverse = information.inverse()
		step, longest := make([]float64, players), 0.0
		for i := range step {
			for j := range slope {
				step[i] += inverse[i][j] * slope[j]
			}
			longest = max(longest, math.Abs(step[i]))
		}
		if longest < 1e-9 {
			break
		}
		for i := range step {
			strength[i] += step[i] / max(longest, 1) // a long step may overshoot
		}
	}

	variance := make([]float64, players)
	for _, e := range encounters {
		games, _ := e.total()
		spread := e.variance(chance(e)) * (games + draws(e))
		for i := range variance {
			weight := inverse[i][e.First] - inverse[i][e.Second]
			variance[i] += weight * weight * spread
		}
	}
	ratings := make([]Rating, players)
	for i := range ratings {
		ratings[i] = Rating{strength[i] * eloPerUnit, math.Sqrt(chiSquare95*variance[i]) * eloPerUnit}
	}
	return ratings
}

// variance returns that of the points for each game, if p is the chance to win
// one. A few results would understate it, so they are mixed with some imaginary
// games that are independent.
func (e Encounter) variance(p float64) float64 {
	const imaginary = 8
	squares, games := imaginary*p*(1-p), float64(imaginary)
	e.each(func(count, size, taken float64) {
		squares, games = squares+count*(taken-size*p)*(taken-size*p), games+count*size
	})
	return squares / games
}

// A matrix is square and symmetric.
type matrix [][]float64

func newMatrix(n int, value float64) matrix {
	m := make(matrix, n)
	for i := range m {
		m[i] = slices.Repeat([]float64{value}, n)
	}
	return m
}

// link adds what is known of the difference between two players.
func (m matrix) link(i, j int, weight float64) {
	m[i][i] += weight
	m[j][j] += weight
	m[i][j] -= weight
	m[j][i] -= weight
}

// inverse inverts m in place, by Gauss-Jordan. It is positive definite, so no
// rows need to be swapped.
func (m matrix) inverse() matrix {
	for k, pivotRow := range m {
		pivot := pivotRow[k]
		pivotRow[k] = 1
		for j := range pivotRow {
			pivotRow[j] /= pivot
		}
		for i, row := range m {
			if i == k {
				continue
			}
			factor := row[k]
			row[k] = 0
			for j := range row {
				row[j] -= factor * pivotRow[j]
			}
		}
	}
	return m
}

// Linked returns a player and all that a chain of encounters leads to, in order.
func Linked(player int, encounters []Encounter) []int {
	return reach(player, encounters, func(_, _ float64) bool { return true })
}

// Above returns a player, those that took any points from it, those that took
// any from them, and so on, in order. They won every game against the rest.
func Above(player int, encounters []Encounter) []int {
	return reach(player, encounters, func(games, points float64) bool { return points < games })
}

// reach follows the encounters for which leads holds, given a player's own points.
func reach(player int, encounters []Encounter, leads func(games, points float64) bool) []int {
	found := map[int]bool{player: true}
	for before := 0; len(found) > before; {
		before = len(found)
		for _, e := range encounters {
			games, points := e.total()
			if found[e.First] && leads(games, points) {
				found[e.Second] = true
			}
			if found[e.Second] && leads(games, games-points) {
				found[e.First] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}
