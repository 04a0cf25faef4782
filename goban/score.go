package goban

import (
	"fmt"
	"math"
	"slices"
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
	// Sum shows how Score comes about.
	Sum Sum
	// Dead holds the stones that are taken off, and Seki those that live
	// without two eyes. Both are in map order.
	Dead, Seki []Point
	// Territory is a map of whose each point is, living stones aside. Under area
	// scoring, a neutral point is its filler's.
	Territory []Color
}

// Count counts the game by its rules, given the dead stones. If the borders are
// Closed, it first fills the neutral points, in turn from the player to move. So
// a point that its owner must then fill is no territory. It finds sekis by itself.
// Under Rules.CaptureDead the board counts as it stands: no stone is dead, and
// nothing is filled.
func (b *Board) Count(dead []Point) Count {
	if b.rules.CaptureDead {
		dead = nil
	}
	f, byArea := finalBoard{b, b.Territory(dead)}, b.rules.Scoring == AreaScoring
	inSeki := b.findSeki(f.territory)
	c := Count{Territory: slices.Clone(f.territory), Sum: Sum{Scoring: b.rules.Scoring, Komi: b.komi, Handicap: b.rules.Bonus(b.handicap)}}
	if !b.rules.CaptureDead {
		for _, m := range f.settle(&inSeki) {
			if c.Territory[b.size.Index(m.Point)] = Empty; byArea {
				c.Territory[b.size.Index(m.Point)] = m.Color
			}
		}
	}

	var points [White + 1]Points
	if !byArea {
		points[Black].Prisoners, points[White].Prisoners = b.prisoners.ByBlack, b.prisoners.ByWhite
	}
	for i, stone := range b.stones {
		p, owner := b.size.Point(i), f.territory[i]
		// In a seki the owner must capture stones to have them as prisoners.
		void := !byArea && inSeki[owner].has(p)
		if void {
			c.Territory[i] = Empty
		}
		points[c.Territory[i]].Territory++
		switch {
		case stone == Empty:
		case owner != Empty:
			if c.Dead = append(c.Dead, p); !byArea && !void {
				points[owner].Prisoners++
			}
		default:
			if inSeki[stone].has(p) {
				c.Seki = append(c.Seki, p)
			}
			if byArea {
				points[stone].Stones++
			}
		}
	}
	c.Sum.Black, c.Sum.White = points[Black], points[White]
	c.Score = c.Sum.Total(Black) - c.Sum.Total(White)
	return c
}

// Score returns the score of Count.
func (b *Board) Score(dead []Point) float64 { return b.Count(dead).Score }

// A Sum holds the terms of a count.
type Sum struct {
	Scoring      Scoring
	Black, White Points
	// White gets the komi, and under area scoring the handicap bonus.
	Komi     float64
	Handicap int
}

// Points are what one player has won. Stones are the living ones, and count under
// area scoring only. Prisoners include dead stones, and count under territory
// scoring only. What does not count is zero.
type Points struct{ Territory, Stones, Prisoners int }

// Total returns all the points of Black or White.
func (s Sum) Total(c Color) float64 {
	if c == Black {
		return float64(s.Black.Territory + s.Black.Stones + s.Black.Prisoners)
	}
	return float64(s.White.Territory+s.White.Stones+s.White.Prisoners+s.Handicap) + s.Komi
}

// String writes a line for each player, such as
// "White: 14 territory + 1 prisoner + 6.5 komi = 21.5".
func (s Sum) String() string {
	terms := func(p Points) string {
		n, noun := p.Prisoners, "prisoner"
		if s.Scoring == AreaScoring {
			n, noun = p.Stones, "stone"
		}
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprintf("%d territory + %d %s", p.Territory, n, noun)
	}
	white := terms(s.White)
	if s.Komi < 0 {
		white += fmt.Sprintf(" - %s komi", formatPoints(-s.Komi))
	} else {
		white += fmt.Sprintf(" + %s komi", formatPoints(s.Komi))
	}
	if s.Handicap != 0 {
		white += fmt.Sprintf(" + %d for the handicap", s.Handicap)
	}
	return fmt.Sprintf("Black: %s = %s\nWhite: %s = %s", terms(s.Black), formatPoints(s.Total(Black)), white, formatPoints(s.Total(White)))
}

func formatPoints(points float64) string {
	return strconv.FormatFloat(math.Round(points*100)/100+0, 'f', -1, 64)
}

// FormatScore writes a score from Black's side as "B+11.5", "W+3" or "0",
// with at most two decimals.
func FormatScore(score float64) string {
	margin := formatPoints(math.Abs(score))
	switch {
	case margin == "0":
		return "0"
	case score > 0:
		return "B+" + margin
	}
	return "W+" + margin
}
