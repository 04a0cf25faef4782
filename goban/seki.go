package goban

import "slices"

// ampleRoom is the size of an area in which a group surely has two eyes.
const ampleRoom = 8

// A finalBoard is a board on which the dead stones are known.
type finalBoard struct {
	*Board
	territory []Color
}

// owner returns whose territory p is. A dead stone's point is its captor's.
func (f finalBoard) owner(p Point) Color { return f.territory[f.size.Index(p)] }

// living returns the color of the living stone at p, or Empty.
func (f finalBoard) living(p Point) Color {
	if f.owner(p) != Empty {
		return Empty
	}
	return f.At(p)
}

// findSeki returns, for each color, its stones in seki and the points that they
// reach. Players leave neutral points open, so those alone prove nothing. A
// group is taken to be all the stones that could still connect, and it is in
// seki if neither it nor one of its neighbors has two eyes, though both live.
func (b *Board) findSeki(territory []Color) (inSeki [White + 1]pointSet) {
	f := finalBoard{b, territory}
	type group struct {
		color          Color
		points, border []Point
	}
	var weak []group
	var seen, isWeak [White + 1]pointSet
	for p := range b.size.Points() {
		c := f.living(p)
		if c == Empty || seen[c].has(p) {
			continue
		}
		points, border := b.size.flood(p, func(q Point) bool { return f.living(q) != c.Opponent() })
		seen[c].addAll(points)
		if f.eyes(c, points) < 2 {
			isWeak[c].addAll(points)
			weak = append(weak, group{c, points, border})
		}
	}
	for _, g := range weak {
		if slices.ContainsFunc(g.border, isWeak[g.color.Opponent()].has) {
			inSeki[g.color].addAll(g.points)
		}
	}
	return inSeki
}

func (s *pointSet) addAll(points []Point) {
	for _, p := range points {
		s.add(p)
	}
}

// eyes counts the eyes among the points that a group of c reaches, up to two.
func (f finalBoard) eyes(c Color, points []Point) (eyes int) {
	var seen pointSet
	var small []Point
	for _, p := range points {
		if f.living(p) != Empty || seen.has(p) {
			continue
		}
		area, _ := f.size.flood(p, func(q Point) bool { return f.living(q) == Empty })
		if seen.addAll(area); len(area) >= ampleRoom {
			return 2
		} else if f.owner(p) == c {
			small = append(small, area...)
		}
	}
	var genuine, counted pointSet
	for _, p := range small {
		if !f.isFalse(c, p) {
			genuine.add(p)
		}
	}
	for _, p := range small {
		if genuine.has(p) && !counted.has(p) {
			space, _ := f.size.flood(p, genuine.has)
			counted.addAll(space)
			eyes += f.eyesIn(space)
		}
	}
	return eyes
}

// isFalse reports whether some of the stones around p have no other way to connect.
func (f finalBoard) isFalse(c Color, p Point) bool {
	var reached []Point
	for q := range f.size.Neighbors(p) {
		switch {
		case f.living(q) != c:
		case reached == nil:
			reached, _ = f.size.flood(q, func(r Point) bool { return r != p && f.living(r) != c.Opponent() })
		case !slices.Contains(reached, q):
			return true
		}
	}
	return false
}

// eyesIn returns how many eyes the owner of a small space makes there if it
// moves first.
func (f finalBoard) eyesIn(space []Point) int {
	stones := slices.DeleteFunc(slices.Clone(space), func(p Point) bool { return f.At(p) == Empty })
	if vital, dead := nakade(space); dead && (vital == nil || f.At(*vital) != Empty) {
		return 1
	}
	// Stones that almost fill the space leave their own shape when captured.
	if _, dead := nakade(stones); dead && len(stones) >= 3 && len(space) == len(stones)+1 {
		return 1
	}
	return 2
}

// nakade reports whether a shape is only one eye if the attacker moves first.
// If the defender could make two, it returns the vital point.
func nakade(shape []Point) (vital *Point, dead bool) {
	links, most := 0, 0
	for i, p := range shape {
		n := 0
		for _, q := range shape {
			if dx, dy := p.X-q.X, p.Y-q.Y; dx*dx+dy*dy == 1 {
				n++
			}
		}
		if links += n; n > most {
			most, vital = n, &shape[i]
		}
	}
	size, squares := len(shape), links/2-len(shape)+1
	if size <= 2 || size == 4 && squares == 1 {
		return nil, true
	}
	return vital, most == size-1 || squares == 1 && most == size-2
}
