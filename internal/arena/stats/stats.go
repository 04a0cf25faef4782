// Package stats turns the results of game pairs into an Elo difference, its
// interval, and a sequential test.
//
// The two games of a pair share an opening, so they are not independent, and
// the pair is the unit. Both the interval and the test come from one function:
// the likelihood of the results, under the distribution of pair results that
// explains them best among all those with a given mean. Unlike a normal
// approximation, it stays meaningful after few games, or a clean sweep.
package stats

import "math"

// Pairs counts pairs by the half points that the first player took from them:
// from two losses at index 0 to two wins at index 4.
type Pairs [5]int

// chiSquare95 is the 95% point of chi-square with one degree of freedom.
const chiSquare95 = 3.841458820694124

// Count returns the number of pairs.
func (p Pairs) Count() int { return p[0] + p[1] + p[2] + p[3] + p[4] }

// Elo returns the logistic Elo difference and its 95% likelihood-ratio
// interval. After a clean sweep, the estimate and one end are infinite. There
// must be at least one pair.
func (p Pairs) Elo() (elo, low, high float64) {
	mean := float64(p[1]+2*p[2]+3*p[3]+4*p[4]) / float64(4*p.Count())
	end := func(extreme float64) float64 {
		if mean == extreme {
			return extreme
		}
		return bisect(mean, extreme, func(score float64) bool { return -2*p.fit(score) < chiSquare95 })
	}
	return eloOf(mean), eloOf(end(0)), eloOf(end(1))
}

// SignTest returns the exact chance that equal players would split the pairs
// that one of them won at least this unevenly. The interval of Elo is a little
// too narrow when there are few of those, and this is not.
func (p Pairs) SignTest() float64 {
	won, lost := p[3]+p[4], p[0]+p[1]
	n := float64(won + lost)
	chance, logTerm := 0.0, -n*math.Ln2
	for k := range min(won, lost) + 1 {
		chance += 2 * math.Exp(logTerm)
		logTerm += math.Log((n - float64(k)) / float64(k+1))
	}
	return min(chance, 1)
}

// LLR returns the generalised log-likelihood ratio of a difference of elo1
// against one of elo0.
func (p Pairs) LLR(elo0, elo1 float64) float64 { return p.fit(Score(elo1)) - p.fit(Score(elo0)) }

// Bounds returns Wald's limits for the LLR, given the accepted rates of false
// positives and false negatives.
func Bounds(alpha, beta float64) (lower, upper float64) {
	return math.Log(beta / (1 - alpha)), math.Log((1 - beta) / alpha)
}

// Score returns the share of points that a lead of elo is expected to take.
func Score(elo float64) float64 { return 1 / (1 + math.Pow(10, -elo/400)) }

func eloOf(score float64) float64 { return 400 * math.Log10(score/(1-score)) }

// fit returns the best log-likelihood of any distribution whose mean is score,
// less that of the observed frequencies. By Lagrange, the best one divides each
// frequency by 1 + x(result - score), for the x at which slope is zero. Where
// there is no such x, the search ends at the edge of the range, which gives the
// remaining weight to an extreme result that has not been seen yet.
func (p Pairs) fit(score float64) float64 {
	sum := func(term func(gap float64) float64) (total float64) {
		for i, n := range p {
			if n > 0 {
				total += float64(n) * term(float64(i)/4-score)
			}
		}
		return total
	}
	x := bisect(-1/(1-score), 1/score, func(x float64) bool {
		slope := sum(func(gap float64) float64 { return gap / (1 + x*gap) })
		return slope > 0
	})
	return -sum(func(gap float64) float64 { return math.Log1p(x * gap) })
}

// bisect returns the place between from and to at which holds stops being true.
func bisect(from, to float64, holds func(float64) bool) float64 {
	for range 40 {
		if middle := (from + to) / 2; holds(middle) {
			from = middle
		} else {
			to = middle
		}
	}
	return (from + to) / 2
}
