package goban

import (
	"math"
	"strconv"
)

// Territory returns a map of who owns each point, given the dead stones. A
// connected area of empty points is never split: it is Black's if only living
// black and dead white stones border it, White's in the mirror case, and
// otherwise nobody's. A dead stone's point is its captor's, and a living
// stone's point is nobody's. Entries of dead that name no stone are ignored.
func (b *Board) Territory(dead []Point) []Color {
	owners := make([]Color, b.size.Area())
	for _, p := range dead {
		if b.size.Contains(p) {
			owners[b.size.Index(p)] = b.At(p).Opponent()
		}
	}
	var done pointSet
	for p := range b.size.Points() {
		if b.At(p) != Empty || !done.add(p) {
			continue
		}
		area, border := b.region(p)
		var claims Color // Black and White are bits, and both together are nobody
		for _, q := range border {
			if captor := owners[b.size.Index(q)]; captor != Empty {
				claims |= captor
			} else {
				claims |= b.At(q)
			}
		}
		for _, q := range area {
			done.add(q)
			if claims != Black|White {
				owners[b.size.Index(q)] = claims
			}
		}
	}
	return owners
}

// Score counts the game by its rules, komi included, given the dead stones.
// It is positive when Black leads.
func (b *Board) Score(dead []Point) float64 {
	byArea := b.rules.Scoring == AreaScoring
	score := -b.komi
	for i, owner := range b.Territory(dead) {
		score += owner.Sign()
		switch stone := b.stones[i]; {
		case byArea && owner == Empty:
			score += stone.Sign()
		case !byArea && stone != Empty:
			score += owner.Sign() // a dead stone is a prisoner too
		}
	}
	if !byArea {
		score += float64(b.prisoners.ByBlack - b.prisoners.ByWhite)
	} else if b.handicap >= 2 {
		score -= float64(b.handicap)
	}
	return score
}

// FormatScore writes a score from Black's side as "B+11.5", "W+3" or "0",
// with at most two decimals.
func FormatScore(score float64) string {
	margin := strconv.FormatFloat(math.Round(math.Abs(score)*100)/100, 'f', -1, 64)
	switch {
	case margin == "0":
		return "0"
	case score > 0:
		return "B+" + margin
	}
	return "W+" + margin
}
