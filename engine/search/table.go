package search

import (
	"fmt"
	"hash/fnv"
	"math"
	"runtime"
	"slices"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// What a report leaves behind, and the slices of edges that a node outgrows.
const reportGarbage, nodeGarbage = 40 << 10, 128

// A table holds the nodes by their keys. What a new search cannot reach stays as
// a cache, until the room is needed. Nodes are used again, so a full table
// makes next to no garbage.
type table struct {
	size        goban.Size
	nodeOf      map[uint64]*node
	buckets     map[uint64]*bucket
	free        []*node
	made, limit int
	// The bytes that have become garbage, roughly, and how many there is room for.
	garbage, mostGarbage int64
}

// prepare readies the table for a search.
func (t *table) prepare(size goban.Size, bytes int64, keep bool) {
	// A node, its bucket, their entries in the maps and its edges. It is the same on every target, so
	// that all search alike. A quarter of the bytes is left for garbage and gaps.
	const overhead = 680
	limit := max(int(bytes*3/4/int64(overhead+5*size.Area())), fewestNodes(size))
	if size != t.size || t.made > limit {
		*t = table{size: size, nodeOf: map[uint64]*node{}, buckets: map[uint64]*bucket{}}
	}
	if t.limit, t.mostGarbage = limit, max(bytes/8, 1<<20); !keep {
		t.collect()
	}
}

// discard counts garbage, and has it collected in time. Go would wait until there
// is as much of it as of the tree and the network together.
func (t *table) discard(bytes int64) {
	if t.garbage += bytes; t.garbage > t.mostGarbage {
		t.garbage = 0
		go runtime.GC()
	}
}

// fewestNodes leaves room beside the children of both roots.
func fewestNodes(size goban.Size) int { return 3*size.Area() + 64 }

// find returns the node for a key, which may be new. To make room it may cut
// back what hangs from the roots.
func (t *table) find(key uint64, roots ...*node) (*node, error) {
	if n := t.nodeOf[key]; n != nil {
		return n, nil
	}
	if len(t.free) == 0 && t.made < t.limit {
		const spare = 8 << 20 // for other instances to start with
		if t.made >= fewestNodes(t.size) && gkeabi.MemoryLeft() < spare || t.grow() != nil {
			t.limit = t.made
		}
	}
	if len(t.free) == 0 {
		t.sweep(roots)
	}
	if len(t.free) == 0 { // running visits hold them all
		if err := t.grow(); err != nil {
			return nil, err
		}
	}
	t.discard(nodeGarbage)
	n := t.free[len(t.free)-1]
	t.free, t.nodeOf[key], n.key = t.free[:len(t.free)-1], n, key
	return n, nil
}

func (t *table) grow() error {
	const slab = 64
	area := t.size.Area()
	moves, err := gkeabi.Allocate[move](slab * (area + 1))
	if err != nil {
		return err
	}
	nodes, ownership := make([]node, slab), make([]int8, slab*area)
	for i := range nodes {
		nodes[i].moves, nodes[i].ownership = moves[i*(area+1):][:0:area+1], ownership[i*area:][:area]
		t.free = append(t.free, &nodes[i])
	}
	t.made += slab
	return nil
}

// sweep frees half of the nodes: those out of reach, and then the subtrees with
// the fewest visits. A node that loses its children keeps their result as its own.
func (t *table) sweep(roots []*node) {
	for least := int64(0); len(t.nodeOf) > t.made/2 && least <= 2*roots[0].visits; least = max(2*least, 2) {
		var stack []*node
		for stack = append(stack, roots...); len(stack) > 0; {
			n := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if n.visits <= least && n.running == 0 && len(n.edges) > 0 && !slices.Contains(roots, n) {
				t.collapse(n)
			}
			for _, e := range n.edges {
				if !e.child.mark {
					e.child.mark, stack = true, append(stack, e.child)
				}
			}
		}
		t.collect()
	}
}

func (t *table) collapse(n *node) {
	t.leave(n)
	for _, e := range n.edges {
		n.moves = append(n.moves, e.move)
	}
	slices.Sort(n.moves)
	n.own, n.ownVisits, n.edges = n.stats, n.visits, nil
}

// collect frees the nodes without a mark, and clears the marks.
func (t *table) collect() {
	for key, n := range t.nodeOf {
		if !n.mark {
			t.leave(n)
			delete(t.nodeOf, key)
			*n = node{moves: n.moves[:0], ownership: n.ownership}
			t.free = append(t.free, n)
		}
		n.mark = false
	}
}

func mix(a, b uint64) uint64 {
	h := (a ^ a>>29 + b) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>32) * 0x94d049bb133111eb
	return h ^ h>>29
}

func hashOf(values ...any) uint64 {
	h := fnv.New64a()
	fmt.Fprint(h, values...)
	return h.Sum64()
}

// key names the position after a move. Two orders of moves share a node unless
// the last move could be part of a cycle, when superko depends on the order.
func (s *search) key(g *board.Game, parent uint64, depth int) uint64 {
	state := uint64(g.ToMove) | uint64(g.Ko)<<2 | uint64(min(g.Passes(), 2))<<12
	if g.Rules.Scoring == goban.TerritoryScoring {
		state |= uint64(g.Prisoners.ByBlack-g.Prisoners.ByWhite) << 14
	}
	key := mix(mix(g.Hash(), s.salt), state)
	if s.restricted(depth) {
		key = mix(key, uint64(depth+1))
	}
	if mayCycle(g) {
		key = mix(key, parent)
	}
	return key
}

func (s *search) restricted(depth int) bool {
	return depth < max(s.job.Restriction.Depth, 1) && !s.job.Restriction.IsZero()
}

// mayCycle reports whether the last move's chain and the empty space around it
// are so small that the position before it could soon come back.
func mayCycle(g *board.Game) bool {
	const small = 11
	if g.Last == board.Pass {
		return true
	}
	var seen board.Set
	var buffer [small + 4]board.Point
	space, head := append(buffer[:0], g.Last), g.Head(g.Last)
	seen.Add(g.Last)
	for i := 0; i < len(space) && len(space) <= small; i++ {
		for _, d := range board.Sides {
			if p := space[i] + d; !seen.Has(p) && (g.At(p) == goban.Empty || head != board.Pass && g.Head(p) == head) {
				seen.Add(p)
				space = append(space, p)
			}
		}
	}
	return len(space) <= small
}

// setKeys gives the roots the keys that the last search had for them, if the game
// has only gone on since.
func (s *search) setKeys(last *search) {
	const unrestricted = math.MaxInt
	p := s.job.Position
	// A restriction forces visits on moves that have not earned them, so its nodes
	// are kept apart from those of other searches.
	s.salt = hashOf(p.Rules, s.main.game.Komi, s.options.Int("symmetry"), s.job.Restriction, s.advantage)
	if s.weakened() { // it must not inherit a stronger search
		s.salt = mix(s.salt, uint64(s.MaxNodes))
	}
	s.position = p.With()
	s.main.key = s.key(s.main.game, hashOf(s.main.game.Turns()), unrestricted)
	if last != nil && last.salt == s.salt {
		if change := p.Since(last.position); !change.Restart && change.Undo == 0 {
			g, key := last.main.game, last.main.key
			for _, m := range change.Play {
				if m.Color != g.ToMove {
					break
				}
				g.Play(pointOf(m))
				key = s.key(g, key, unrestricted)
			}
			if slices.Equal(g.Turns(), s.main.game.Turns()) && g.ToMove == p.Next() {
				s.main.key = key
			}
		}
	}
	s.passed.key = mix(s.main.key, 1)
}

func pointOf(m goban.Move) board.Point {
	if m.Kind == goban.Play {
		return board.From(m.Point)
	}
	return board.Pass
}
