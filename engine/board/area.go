package board

import (
	"github.com/gkekit/gkekit/goban"
)

// A Map holds a color for each point.
type Map [Span]goban.Color

// PassAlive marks what a player keeps even by passing for ever: the chains that
// Benson's algorithm proves alive, and the regions that they enclose where the
// opponent has no room for two eyes. Suicide says whether the rules allow it.
func (b *Board) PassAlive(owners *Map, suicide bool) {
	*owners = Map{}
	b.benson(owners, goban.Black, suicide, false)
	b.benson(owners, goban.White, suicide, false)
}

// Area marks the board as Surrounded does, but gives stones inside
// a pass-alive region to that region's owner.
func (b *Board) Area(owners *Map, suicide bool) {
	*owners = Map{}
	b.benson(owners, goban.Black, suicide, true)
	b.benson(owners, goban.White, suicide, true)
	for p := range Points(b.Size) {
		if owners[p] == goban.Empty {
			owners[p] = b.At(p)
		}
	}
}

// A region is a connected part of the board without stones of one player.
type region struct {
	start, end int16    // in a list of points
	vital      [4]Point // the chains that touch all its empty points, or Pass
	interior   int16    // points that touch none of the player's stones
	invaded    bool     // it holds stones of the opponent
	unsafe     bool     // it touches a chain that may be captured
}

// benson marks c's pass-alive area. With loose, it also marks other regions
// that are empty, unless they are taken.
func (b *Board) benson(owners *Map, c goban.Color, suicide, loose bool) {
	var (
		points   [MaxArea]Point
		regions  [MaxArea/2 + 2]region // from 1 on
		regionOf [Span]int16
		eyes     [Span]int16 // of a chain, its safe vital regions; -1 once it is not alive
		heads    [MaxArea/2 + 1]Point
	)
	nHeads, nRegions, end := 0, int16(0), int16(0)
	for p := range Points(b.Size) {
		if b.At(p) == c && b.Head(p) == p {
			heads[nHeads] = p
			nHeads++
		}
		if b.At(p) != goban.Empty || regionOf[p] != 0 {
			continue
		}
		nRegions++
		r := &regions[nRegions]
		for i, head := range b.touching(p) {
			if b.At(head) == c {
				r.vital[i] = head
			}
		}
		r.start, points[end], regionOf[p], end = end, p, nRegions, end+1
		for i := r.start; i < end; i++ {
			q := points[i]
			r.add(b, q, c, suicide)
			for _, d := range Sides {
				if at := b.At(q + d); at != c && at != Edge && regionOf[(q+d).Index()] == 0 {
					points[end], regionOf[(q+d).Index()], end = q+d, nRegions, end+1
				}
			}
		}
		r.end = end
		for _, head := range r.vital {
			eyes[head]++
		}
	}
	if nHeads == 0 {
		return
	}

	for changed := true; changed; {
		changed = false
		for _, head := range heads[:nHeads] {
			if eyes[head] < 0 || eyes[head] >= 2 {
				continue
			}
			eyes[head], changed = -1, true
			for n, s := b.Stones(head), head; n > 0; n, s = n-1, b.Next(s) {
				for _, d := range Sides {
					if r := &regions[regionOf[(s+d).Index()]]; !r.unsafe {
						r.unsafe = true
						for _, other := range r.vital {
							eyes[other]--
						}
					}
				}
			}
		}
	}

	for _, head := range heads[:nHeads] {
		for n, s := b.Stones(head), head; n > 0 && eyes[head] >= 2; n, s = n-1, b.Next(s) {
			owners[s] = c
		}
	}
	for _, r := range regions[1 : nRegions+1] {
		safe := !r.unsafe && r.interior <= 1
		for _, p := range points[r.start:r.end] {
			if safe || loose && !r.invaded && owners[p] == goban.Empty {
				owners[p] = c
			}
		}
	}
}

func (r *region) add(b *Board, p Point, c goban.Color, suicide bool) {
	stone := b.At(p) != goban.Empty
	r.invaded = r.invaded || stone
	if b.Shape(p).Where(c)&SideMask == 0 {
		r.interior++
	}
	// With suicide, the opponent can turn its stones into empty points.
	if (suicide || !stone) && r.vital != [4]Point{} {
		for i, head := range r.vital {
			if head != Pass && !b.Touches(p, head) {
				r.vital[i] = Pass
			}
		}
	}
}

// Surrounded marks each stone with its color, and each empty region with the
// only color that it touches. That is the count of Tromp-Taylor rules.
func (b *Board) Surrounded(owners *Map) {
	var seen Set
	var buffer [MaxArea]Point
	for start := range Points(b.Size) {
		if b.At(start) != goban.Empty {
			owners[start] = b.At(start)
		}
		if b.At(start) != goban.Empty || seen.Has(start) {
			continue
		}
		seen.Add(start)
		points, touched := append(buffer[:0], start), goban.Empty // colors as bits
		for i := 0; i < len(points); i++ {
			for _, d := range Sides {
				if p := points[i] + d; b.At(p) == goban.Empty && !seen.Has(p) {
					seen.Add(p)
					points = append(points, p)
				} else if b.At(p) != Edge {
					touched |= b.At(p)
				}
			}
		}
		for _, p := range points {
			owners[p] = touched % (goban.Black | goban.White)
		}
	}
}
