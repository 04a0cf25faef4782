package goban

import "slices"

// A reader finds out whether stones that are said to live can be captured by a
// series of ataris, on one chain or on several. It tries moves on its board, and
// takes them back.
type reader struct {
	*Board
	guarded pointSet // the stones that must not be captured
	budget  int      // the moves that it may still try; then all is safe
}

// readingDepth is the most ataris in a series.
const readingDepth = 8

// try makes a play if it is legal, and returns what then says. That gets the
// stones that the play has captured.
func (r *reader) try(m Move, then func(captured []Point) bool) bool {
	if r.budget--; r.At(m.Point) != Empty || m == r.ko {
		return false
	}
	captured, suicide := r.casualties(m, nil)
	if suicide {
		return false
	}
	ko := r.ko
	r.ko = Move{}
	r.set(m.Point, m.Color)
	for _, p := range captured {
		r.set(p, Empty)
	}
	if len(captured) == 1 && r.isKoStone(m.Point) {
		r.ko = m.Color.Opponent().Play(captured[0])
	}
	answer := then(captured)
	for _, p := range captured {
		r.set(p, m.Color.Opponent())
	}
	r.set(m.Point, Empty)
	r.ko = ko
	return answer
}

// A weakChain is a chain with few liberties.
type weakChain struct{ stones, liberties []Point }

// weakChains returns the chains of a color that hold one of the points, and have
// at most so many liberties.
func (r *reader) weakChains(c Color, points []Point, most int) (chains []weakChain) {
	var done pointSet
	var buffer [32]Point
	for _, start := range points {
		if r.At(start) != c || done.has(start) {
			continue
		}
		var seen pointSet
		seen.add(start)
		stones, liberties := append(buffer[:0], start), make([]Point, 0, 8)
		for i := 0; i < len(stones) && len(liberties) <= most; i++ {
			for q := range r.size.Neighbors(stones[i]) {
				if at := r.At(q); at == Empty && seen.add(q) {
					liberties = append(liberties, q)
				} else if at == c && seen.add(q) {
					stones = append(stones, q)
				}
			}
		}
		if done.addAll(stones); len(liberties) <= most {
			chains = append(chains, weakChain{slices.Clone(stones), slices.Clone(liberties)})
		}
	}
	return chains
}

// beside returns the points that touch any of the given ones.
func (s Size) beside(points ...Point) []Point {
	var seen pointSet
	around := make([]Point, 0, 2*len(points)+2)
	for _, p := range points {
		for q := range s.Neighbors(p) {
			if seen.add(q) {
				around = append(around, q)
			}
		}
	}
	return around
}

// attack reports whether c's opponent, moving first, captures a guarded stone: one
// of the targets, or of the chains that it meets on the way.
func (r *reader) attack(c Color, targets []Point, depth int) bool {
	for _, chain := range r.weakChains(c, targets, 2) {
		for _, p := range chain.liberties {
			if r.budget > 0 && r.try(c.Opponent().Play(p), func(captured []Point) bool {
				if slices.ContainsFunc(captured, r.guarded.has) {
					return !r.snapsBack(p, captured)
				}
				met := slices.DeleteFunc(r.size.beside(p), func(q Point) bool { return !r.guarded.has(q) })
				return depth > 0 && !r.escapes(c, slices.Concat(targets, met), depth-1)
			}) {
				return true
			}
		}
	}
	return false
}

// snapsBack reports whether the stone at p has captured one stone only to be
// captured with others.
func (r *reader) snapsBack(p Point, captured []Point) bool {
	own := r.weakChains(r.At(p), []Point{p}, 1)
	return len(captured) == 1 && own != nil && len(own[0].stones) > 1
}

// escapes reports whether c, moving first, saves the targets from an atari.
func (r *reader) escapes(c Color, targets []Point, depth int) bool {
	chains := r.weakChains(c, targets, 1)
	return len(chains) == 0 || slices.ContainsFunc(r.defenses(c, chains), func(p Point) bool {
		return r.try(c.Play(p), func([]Point) bool { return !r.attack(c, targets, depth) })
	})
}

// defenses returns the plays that might save some chains of c: attacks on
// neighbors that have no more liberties, and extensions.
func (r *reader) defenses(c Color, chains []weakChain) (points []Point) {
	for _, chain := range chains {
		for _, enemy := range r.weakChains(c.Opponent(), r.size.beside(chain.stones...), len(chain.liberties)) {
			points = append(points, enemy.liberties...)
		}
		points = append(points, chain.liberties...)
		if len(chain.liberties) > 1 {
			points = append(points, r.size.beside(chain.liberties...)...)
		}
	}
	var seen pointSet
	return slices.DeleteFunc(points, func(p Point) bool { return r.At(p) != Empty || !seen.add(p) })
}

// endangered returns the guarded chains of c, among those at some points, that
// the opponent can begin a capture with.
func (r *reader) endangered(c Color, points []Point) []weakChain {
	return slices.DeleteFunc(r.weakChains(c, points, 2), func(chain weakChain) bool {
		i := slices.IndexFunc(chain.stones, r.guarded.has)
		return i < 0 || !r.attack(c, chain.stones[i:i+1], readingDepth)
	})
}
