package goban

import "slices"

// Closed reports whether the borders are closed, given the dead stones: what is
// nobody's territory is only narrow gaps between the stones.
func (b *Board) Closed(dead []Point) bool {
	_, closed := finalBoard{b, b.Territory(dead)}.gaps()
	return closed
}

// gaps returns the neutral points that lie in narrow gaps, and whether all do.
func (f finalBoard) gaps() (points []Point, all bool) {
	const mostRoom = 1 // points of a gap that touch no stone
	var seen pointSet
	all = true
	for p := range f.size.Points() {
		if f.At(p) != Empty || f.owner(p) != Empty || seen.has(p) {
			continue
		}
		area, _ := f.region(p)
		seen.addAll(area)
		room := 0
		for _, q := range area {
			if f.around(q) == Empty {
				room++
			}
		}
		if room <= mostRoom {
			points = append(points, area...)
		} else {
			all = false
		}
	}
	return points, all
}

// around returns the colors that touch p, as bits.
func (b *Board) around(p Point) (colors Color) {
	for q := range b.size.Neighbors(p) {
		colors |= b.At(q)
	}
	return colors
}

// settlingBudget bounds the moves that one count tries, and so its time. A real
// game on 19x19 takes a small part of it.
const settlingBudget = 50_000

// A settling plays out the neutral points of a finished game.
type settling struct {
	reader
	final   finalBoard // as the players left it
	living  pointSet   // the stones that are not dead, fills included
	neutral []Point    // still open
	// played holds the fills, and the defenses that they forced.
	played []Move
}

// settle has the players fill the neutral points in turn, as they would before a
// count on a real board, and returns their plays. Where that endangers a living
// chain, its owner defends it, mostly inside its own territory. The shared
// liberties of a seki stay open. A game whose borders are open is left as it is.
func (f finalBoard) settle(inSeki *[White + 1]pointSet) []Move {
	neutral, closed := f.gaps()
	if !closed {
		return nil
	}
	s := &settling{reader: reader{Board: &Board{size: f.size, stones: slices.Clone(f.stones)}, budget: settlingBudget}, final: f}
	s.neutral = slices.DeleteFunc(neutral, func(p Point) bool { return inSeki[Black].has(p) && inSeki[White].has(p) })
	all := slices.Collect(f.size.Points())
	for _, p := range all {
		if f.living(p) != Empty && !s.living.has(p) {
			chain, border := f.region(p)
			s.living.addAll(chain)
			// Stones inside a territory may be captured, and the dead ones there stay dead.
			if slices.ContainsFunc(border, func(q Point) bool { return f.owner(q) != f.At(p) }) {
				s.guarded.addAll(chain)
			}
		}
	}
	for c, passes := f.next, 0; passes < 2; c = c.Opponent() {
		if passes++; s.repair(c, all) || s.fill(c) || f.rules.Scoring == AreaScoring && s.prepare(c) {
			passes = 0
		}
	}
	return s.played
}

func (s *settling) play(m Move) {
	s.place(m)
	s.ko = Move{}
	s.guarded.add(m.Point)
	s.living.add(m.Point)
	s.neutral = slices.DeleteFunc(s.neutral, func(p Point) bool { return p == m.Point })
	s.played = append(s.played, m)
}

// after returns what then says once a play is made. It is false if the play is
// illegal, captures a living stone or joins a dead one.
func (s *settling) after(m Move, then func() bool) bool {
	for q := range s.size.Neighbors(m.Point) {
		if s.At(q) == m.Color && !s.living.has(q) {
			return false
		}
	}
	return s.try(m, func(captured []Point) bool {
		guarded := s.guarded
		defer func() { s.guarded = guarded }()
		s.guarded.add(m.Point)
		return !slices.ContainsFunc(captured, s.living.has) && then()
	})
}

// near returns the points whose chains a play at p may endanger.
func (s *settling) near(p Point) []Point {
	sides := s.size.beside(p)
	return append(s.size.beside(sides...), sides...)
}

// repair makes the play that saves most of c's endangered chains, if any saves one.
func (s *settling) repair(c Color, points []Point) bool {
	chains := s.endangered(c, points)
	p, found := s.bestDefense(c, chains)
	if found {
		s.play(c.Play(p))
	}
	return found
}

// bestDefense prefers a neutral point, which costs nothing.
func (s *settling) bestDefense(c Color, chains []weakChain) (best Point, found bool) {
	var stones []Point
	for _, chain := range chains {
		stones = append(stones, chain.stones[0])
	}
	least := 2 * len(chains)
	for _, p := range s.defenses(c, chains) {
		cost := 1
		if slices.Contains(s.neutral, p) {
			cost = 0
		} else if s.final.owner(p) != c {
			continue
		}
		s.after(c.Play(p), func() bool {
			if cost += 2 * len(s.endangered(c, append(stones, p))); cost < least {
				best, least, found = p, cost, true
			}
			return true
		})
	}
	return best, found
}

// forces reports whether a fill is safe, and if it makes the opponent defend
// inside its territory.
func (s *settling) forces(m Move) (safe, forcing bool) {
	safe = s.after(m, func() bool {
		if len(s.endangered(m.Color, []Point{m.Point})) > 0 {
			return false
		}
		p, found := s.bestDefense(m.Color.Opponent(), s.endangered(m.Color.Opponent(), s.near(m.Point)))
		forcing = found && !slices.Contains(s.neutral, p)
		return true
	})
	return safe, forcing
}

// fill plays c's best neutral point, if it can play any.
func (s *settling) fill(c Color) bool {
	var best Point
	most := 0
	for _, p := range s.neutral {
		safe, forcing := s.forces(c.Play(p))
		if !safe {
			continue
		}
		worth := 1
		if forcing {
			worth += 4
		}
		if shared, threat := s.forces(c.Opponent().Play(p)); threat {
			worth += 3
		} else if shared {
			worth++
		}
		if worth > most {
			best, most = p, worth
		}
		if s.budget < 0 {
			break
		}
	}
	if most > 0 {
		s.play(c.Play(best))
	}
	return most > 0
}

// prepare makes a play in c's own territory that lets it fill a neutral point. By
// area that costs nothing.
func (s *settling) prepare(c Color) bool {
	for _, p := range s.neutral {
		sides := s.size.beside(p)
		for _, q := range append(s.defenses(c, s.weakChains(c, sides, 3)), sides...) {
			if s.budget > 0 && s.final.owner(q) == c && s.after(c.Play(q), func() bool {
				safe, _ := s.forces(c.Play(p))
				return safe && len(s.endangered(c, []Point{q})) == 0
			}) {
				s.play(c.Play(q))
				return true
			}
		}
	}
	return false
}
