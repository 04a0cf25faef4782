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
//
// This is GoKnot's rule, which knows no seki. Count has the points that score.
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

// A Count is a game as its rules count it.
type Count struct {
	// Score includes komi, and is positive when Black leads.
	Score float64
	// Dead holds the stones that are taken off, and Seki those that live
	// without two eyes. Both are in map order.
	Dead, Seki []Point
	// Territory is a map of whose each point is, living stones aside.
	Territory []Color
}

// Count counts the game by its rules, given the dead stones. It finds sekis by
// itself, also while neutral points are still open. Under Rules.CaptureDead no
// stone is dead.
func (b *Board) Count(dead []Point) Count { return b.count(dead, true) }

// Score returns the score of Count. By area it spares the search for sekis.
func (b *Board) Score(dead []Point) float64 {
	return b.count(dead, b.rules.Scoring != AreaScoring).Score
}

func (b *Board) count(dead []Point, findSeki bool) Count {
	if b.rules.CaptureDead {
		dead = nil
	}
	c := Count{Score: -b.komi - float64(b.rules.Bonus(b.handicap)), Territory: b.Territory(dead)}
	var inSeki [White + 1]pointSet
	if findSeki {
		inSeki = b.findSeki(c.Territory)
	}
	byArea := b.rules.Scoring == AreaScoring
	if !byArea {
		c.Score += float64(b.prisoners.ByBlack - b.prisoners.ByWhite)
	}
	for i, owner := range c.Territory {
		p, stone := b.size.Point(i), b.stones[i]
		if !byArea && owner != Empty && inSeki[owner].has(p) {
			// Its owner must capture stones here to have them as prisoners.
			c.Territory[i] = Empty
		}
		c.Score += c.Territory[i].Sign()
		switch {
		case stone == Empty:
		case owner != Empty:
			if c.Dead = append(c.Dead, p); !byArea {
				c.Score += c.Territory[i].Sign() // a dead stone is a prisoner too
			}
		default:
			if inSeki[stone].has(p) {
				c.Seki = append(c.Seki, p)
			}
			if byArea {
				c.Score += stone.Sign()
			}
		}
	}
	return c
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
