package board

import (
	"math"
	"slices"

	"github.com/gkekit/gkekit/goban"
)

// Head returns the stone that names the chain at p, or Pass if p has no stone.
func (b *Board) Head(p Point) Point { return b.cell(p).head }

// Next returns the stone after p in the ring of its chain.
func (b *Board) Next(p Point) Point { return b.cell(p).next }

// Stones returns the size of the chain at p.
func (b *Board) Stones(p Point) int { return int(b.chain(p).stones) }

// AppendStones appends the stones of the chain at p.
func (b *Board) AppendStones(stones []Point, p Point) []Point {
	for range b.Stones(p) {
		stones, p = append(stones, p), b.Next(p)
	}
	return stones
}

// Liberties returns how many liberties the chain at p has.
func (b *Board) Liberties(p Point) int { return int(b.chain(p).liberties) }

// Liberty returns the only liberty of the chain at p.
func (b *Board) Liberty(p Point) Point { return b.chain(p).sum }

// TwoLiberties returns the liberties of the chain at p, which has two.
func (b *Board) TwoLiberties(p Point) (Point, Point) {
	c := b.chain(p)
	// (x-y)² = 2(x²+y²) - (x+y)²
	gap := Point(math.Sqrt(float64(2*c.squares - int32(c.sum)*int32(c.sum))))
	return (c.sum - gap) / 2, (c.sum + gap) / 2
}

// Touches reports whether p lies next to the chain of head.
func (b *Board) Touches(p, head Point) bool {
	return b.Head(p-Stride) == head || b.Head(p-1) == head || b.Head(p+1) == head || b.Head(p+Stride) == head
}

// Adjacent appends to heads the chains of color c next to p that it lacks.
func (b *Board) Adjacent(heads []Point, p Point, c goban.Color) []Point {
	for mask := b.Shape(p).Where(c) & SideMask; mask != 0; mask &= mask - 1 {
		if head := b.Head(p + side(mask)); !slices.Contains(heads, head) {
			heads = append(heads, head)
		}
	}
	return heads
}

// WeakEnemies appends to heads, up to its capacity, the chains that touch the
// one at p and have at most so many liberties.
func (b *Board) WeakEnemies(heads []Point, p Point, most int) []Point {
	enemy := Other(b.At(p))
	for s := p; ; {
		for mask := b.Shape(s).Where(enemy) & SideMask; mask != 0; mask &= mask - 1 {
			head := b.Head(s + side(mask))
			if b.Liberties(head) <= most && len(heads) < cap(heads) && !slices.Contains(heads, head) {
				heads = append(heads, head)
			}
		}
		if s = b.Next(s); s == p {
			return heads
		}
	}
}

// ListLiberties returns the liberties of the chain at p, in buffer if it fits.
func (b *Board) ListLiberties(buffer []Point, p Point) []Point {
	list := buffer[:0]
	if b.Liberties(p) == 2 {
		x, y := b.TwoLiberties(p)
		return append(list, x, y)
	}
	for s := p; len(list) < b.Liberties(p); s = b.Next(s) {
		for free := b.Shape(s).Where(goban.Empty) & SideMask; free != 0; free &= free - 1 {
			if q := s + side(free); !slices.Contains(list, q) {
				list = append(list, q)
			}
		}
	}
	return list
}

// LibertiesAfter returns how many liberties a stone of c at the empty point p
// would have, counting no further than most. It walks no chain, so above two it
// may count twice a liberty that joined chains share. Of captured stones it
// counts only those that touch p.
func (b *Board) LibertiesAfter(p Point, c goban.Color, most int) int {
	shape := b.Shape(p)
	free := shape.Where(goban.Empty) & SideMask
	n := 0
	first, second := Point(-1), Point(-1) // the heads of chains that bring liberties
	for taken := free ^ SideMask; taken != 0; taken &= taken - 1 {
		at := b.cell(p + side(taken))
		ch := &b.chains[at.head.Index()]
		switch liberties := int(ch.liberties); {
		case at.color != c:
			if liberties == 1 && at.color != Edge {
				n++
			}
		case liberties > most:
			return most
		case liberties == 1 || at.head == first || at.head == second:
		case liberties > 2 || first < 0 || !b.Touches(ch.sum-p, first):
			n += liberties - 1
			first, second = at.head, first
		}
	}
	if first < 0 {
		return min(n+free.Count(), most)
	}
	for ; free != 0 && n < most; free &= free - 1 {
		if q := p + side(free); !b.Touches(q, first) && (second < 0 || !b.Touches(q, second)) {
			n++
		}
	}
	return min(n, most)
}

// Captures returns how many stones c would take by playing p.
func (b *Board) Captures(p Point, c goban.Color) int {
	stones := 0
	for _, head := range b.touching(p) {
		if b.At(head) == Other(c) && b.Liberties(head) == 1 {
			stones += b.Stones(head)
		}
	}
	return stones
}

// Ataris returns the heads of the chains that have one liberty. In a position
// with very many it misses some.
func (b *Board) Ataris() []Point {
	// Chains are noted as they fall into atari, and weeded out only here.
	list := b.ataris[:0]
	for _, p := range b.ataris[:b.nAtaris] {
		if head := b.Head(p); head != Pass && b.Liberties(head) == 1 && !slices.Contains(list, head) {
			list = append(list, head)
		}
	}
	b.nAtaris = len(list)
	return list
}

func (b *Board) noteAtari(p Point) {
	if b.nAtaris < len(b.ataris) || len(b.Ataris()) < len(b.ataris) {
		b.ataris[b.nAtaris] = p
		b.nAtaris++
	}
}

// Owner returns the color of a stone, or of all that surrounds an empty
// point, or else Empty.
func (b *Board) Owner(p Point) goban.Color {
	at := b.cell(p)
	switch {
	case at.color != goban.Empty:
		return at.color
	case at.shape.Enclosed(goban.Black):
		return goban.Black
	case at.shape.Enclosed(goban.White):
		return goban.White
	}
	return goban.Empty
}
