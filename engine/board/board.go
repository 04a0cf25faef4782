package board

import (
	"github.com/gkekit/gkekit/goban"
)

type cell struct {
	shape Shape
	head  Point // the stone that holds the chain's record; Pass without a stone
	next  Point // of a stone, the next in its chain's ring; else its place in empties
	color goban.Color
}

// A chain keeps sums over its liberties, from which the last one or two can
// be worked out. The sums may wrap around.
type chain struct {
	stones    int16
	liberties int16
	sum       Point
	squares   int32
}

func (c *chain) gain(p Point) {
	c.liberties++
	c.sum += p
	c.squares += int32(p) * int32(p)
}

func (c *chain) lose(p Point) {
	c.liberties--
	c.sum -= p
	c.squares -= int32(p) * int32(p)
}

// State is the part of a board that is not a map.
type State struct {
	Size   goban.Size
	ToMove goban.Color
	Ko     Point // where ToMove may not take back
	Last   Point // the opponent's last move
	Before Point // the move before Last

	nEmpty, nCaptured, nAtaris int
}

// A Board is a position. Copy one with CopyFrom.
type Board struct {
	State
	cells    [Span]cell
	chains   [Span]chain
	empties  [Span]Point
	captured [Span]Point
	ataris   [64]Point // see Ataris
}

// Reset empties the board, and gives Black the move.
func (b *Board) Reset(size goban.Size) {
	b.State = State{Size: size, ToMove: goban.Black}
	for i := range b.cells {
		b.cells[i], b.chains[i] = cell{color: Edge, shape: 0xffff}, chain{}
	}
	for p := range size.Points() {
		b.vacate(From(p))
	}
}

// Load sets up the stones and the ko of another kind of board.
func (b *Board) Load(from *goban.Board, toMove goban.Color) {
	b.Reset(from.Size())
	for p := range b.Size.Points() {
		if c := from.At(p); c != goban.Empty {
			b.place(From(p), c)
		}
	}
	b.ToMove = toMove
	if ko := from.Ko(); ko.Color == toMove {
		b.Ko = From(ko.Point)
	}
	b.nAtaris = 0
	for p := range b.Size.Points() {
		if p := From(p); b.Head(p) == p {
			b.noteAtari(p)
		}
	}
}

// CopyFrom makes b the same position as from, copying only the rows in use.
func (b *Board) CopyFrom(from *Board) {
	if b.Size != from.Size {
		*b = *from
		return
	}
	end := (from.Size.Height + 2) * Stride
	b.State, b.ataris = from.State, from.ataris
	copy(b.cells[:end], from.cells[:])
	copy(b.chains[:end], from.chains[:])
	copy(b.empties[:], from.Empties())
	copy(b.captured[:], from.Captured())
}

func (b *Board) cell(p Point) *cell   { return &b.cells[p.Index()] }
func (b *Board) chain(p Point) *chain { return &b.chains[b.Head(p).Index()] }

// At returns the color at p, which may be Edge.
func (b *Board) At(p Point) goban.Color { return b.cell(p).color }

// Shape returns what surrounds p.
func (b *Board) Shape(p Point) Shape { return b.cell(p).shape }

// Empties returns the empty points, valid until the next move.
func (b *Board) Empties() []Point { return b.empties[:b.nEmpty] }

// Captured returns the stones that the last move took.
func (b *Board) Captured() []Point { return b.captured[:b.nCaptured] }

// Legal reports whether the player to move may play the empty point p.
func (b *Board) Legal(p Point) bool {
	if b.Shape(p).Where(goban.Empty)&SideMask != 0 {
		return true
	}
	for _, d := range Sides {
		// Legal next to a friend with room to spare, or an enemy without.
		if c := b.At(p + d); c != Edge && (c == b.ToMove) == (b.Liberties(p+d) > 1) {
			return p != b.Ko
		}
	}
	return false
}

// Play makes a legal move, or passes.
func (b *Board) Play(p Point) {
	c := b.ToMove
	b.ToMove, b.Before, b.Last, b.Ko, b.nCaptured = Other(c), b.Last, p, Pass, 0
	if p == Pass {
		return
	}
	b.place(p, c)
	for enemies := b.Shape(p).Where(b.ToMove) & SideMask; enemies != 0; enemies &= enemies - 1 {
		// A chain that touches p twice may be gone by its second turn.
		if q := p + side(enemies); b.Liberties(q) <= 1 && b.At(q) != goban.Empty {
			if b.Liberties(q) == 0 {
				b.capture(q)
			} else {
				b.noteAtari(q)
			}
		}
	}
	if own := b.chain(p); own.liberties == 1 {
		b.noteAtari(p)
		if own.stones == 1 && b.nCaptured == 1 {
			b.Ko = b.captured[0]
		}
	}
}

// side returns the offset of the first neighbor in a mask from Where.
func side(mask Shape) Point { return Around[mask.First()] }

// place puts a stone down and joins it to its friends, but captures nothing.
func (b *Board) place(p Point, c goban.Color) {
	at := b.cell(p)
	b.nEmpty--
	moved := b.empties[uint(b.nEmpty)%Span]
	b.empties[at.next.Index()], b.cell(moved).next = moved, at.next
	b.paint(p, c)
	for _, head := range b.touching(p) {
		b.chains[head.Index()].lose(p)
	}

	at.next = p
	friends := at.shape.Where(c) & SideMask
	if friends == 0 {
		at.head = p
		own := chain{stones: 1}
		for free := at.shape.Where(goban.Empty) & SideMask; free != 0; free &= free - 1 {
			own.gain(p + side(free))
		}
		b.chains[p.Index()] = own
		return
	}
	b.absorb(b.Head(p+side(friends)), p)
	for friends &= friends - 1; friends != 0; friends &= friends - 1 {
		large, small := at.head, b.Head(p+side(friends))
		if large == small {
			continue
		}
		if b.Stones(large) < b.Stones(small) {
			large, small = small, large
		}
		b.absorb(large, small)
	}
}

// touching returns the heads of the chains next to p, each once. The other
// entries are Pass, whose chain record is scratch: writing to it is cheaper
// than a branch.
func (b *Board) touching(p Point) [4]Point {
	n, e, s, w := b.Head(p-Stride), b.Head(p+1), b.Head(p+Stride), b.Head(p-1)
	w = unless(unless(unless(w, n), e), s)
	return [4]Point{n, unless(e, n), unless(unless(s, n), e), w}
}

func unless(p, same Point) Point {
	if p == same {
		return Pass
	}
	return p
}

// absorb moves the ring of stones through first into the chain of head.
func (b *Board) absorb(head, first Point) {
	into := &b.chains[head.Index()]
	for p := first; ; {
		at := b.cell(p)
		for free := at.shape.Where(goban.Empty) & SideMask; free != 0; free &= free - 1 {
			if q := p + side(free); !b.Touches(q, head) {
				into.gain(q)
			}
		}
		into.stones++
		at.head = head
		if p = at.next; p == first {
			break
		}
	}
	b.cell(head).next, b.cell(first).next = b.cell(first).next, b.cell(head).next
}

func (b *Board) capture(first Point) {
	for p := first; ; {
		next := b.Next(p)
		b.vacate(p)
		b.captured[uint(b.nCaptured)%Span] = p
		b.nCaptured++
		for _, head := range b.touching(p) {
			b.chains[head.Index()].gain(p)
		}
		if p = next; p == first {
			return
		}
	}
}

func (b *Board) vacate(p Point) {
	b.paint(p, goban.Empty)
	b.cell(p).head, b.cell(p).next = Pass, Point(b.nEmpty)
	b.empties[uint(b.nEmpty)%Span] = p
	b.nEmpty++
}

// paint changes the color of p, in its neighbors' shapes too.
func (b *Board) paint(p Point, c goban.Color) {
	change := b.At(p) ^ c
	b.cell(p).color = c
	s := Shape(change)
	b.cell(p + Stride).shape ^= s
	b.cell(p - 1).shape ^= s << 2
	b.cell(p - Stride).shape ^= s << 4
	b.cell(p + 1).shape ^= s << 6
	b.cell(p + Stride - 1).shape ^= s << 8
	b.cell(p - Stride - 1).shape ^= s << 10
	b.cell(p - Stride + 1).shape ^= s << 12
	b.cell(p + Stride + 1).shape ^= s << 14
}
