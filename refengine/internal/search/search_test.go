package search

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
)

func start(t *testing.T, tree *Tree, p goban.Position, path []goban.Move, memory int64) {
	b, err := goban.NewBoard(p)
	require.NoError(t, err)
	tree.Start(Root{Params: Params{0.9, 600, 100, 3, 0.1, 0.5}, Board: b, ToMove: p.Next(), Komi: 0.5}, path, 1, memory)
}

func grow(t *testing.T, tree *Tree, playouts int) {
	tree.Grow(t.Context(), func(fn func(int)) { fn(0) }, func(int) bool { playouts--; return playouts >= 0 })
}

func size(n *node) int {
	if n == nil {
		return 0
	}
	sum := 1
	for _, e := range n.edges[:n.count] {
		sum += size(e.child)
	}
	return sum
}

// requireNoLeak checks that each node is either in the tree or in the pool.
func requireNoLeak(t *testing.T, tree *Tree) {
	found := size(tree.root) + size(tree.passRoot) + len(tree.pool.fresh)
	for n := tree.pool.free; n != nil; n = n.next {
		found += size(n)
	}
	require.Equal(t, tree.pool.made, found)
}

func TestSearchGoesOnWithinItsMemory(t *testing.T) {
	tree, p := new(Tree), goban.Position{Size: goban.Square(4)}
	start(t, tree, p, nil, 1<<30)
	grow(t, tree, 2000)
	require.Greater(t, tree.pool.made, 200)

	for range 3 {
		var path []goban.Move
		if tree.pool.limit == 100 {
			path = []goban.Move{tree.Lines(1, 0)[0].Move}
		}
		p = p.With(path...)
		start(t, tree, p, path, 100*nodeBytes)
		grow(t, tree, 2000)
		tallies := tree.Tallies()
		assert.EqualValues(t, 2000, tallies.Played.Playouts+tallies.Passed.Playouts)
		assert.Equal(t, 100, tree.pool.made)
		requireNoLeak(t, tree)
	}
}

func TestNodeBytes(t *testing.T) {
	assert.LessOrEqual(t, int(reflect.TypeFor[node]().Size()), nodeBytes)
}

func TestPlayoutsAllocateNothing(t *testing.T) {
	tree, p := new(Tree), goban.Position{Size: goban.Square(7)}
	start(t, tree, p, nil, 1<<30)
	grow(t, tree, 1000) // makes the nodes that the next search uses again
	start(t, tree, p, nil, 1<<30)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 200 {
			tree.worker(0).simulate()
		}
	}))
}

// An hour of analysis gives a move tens of millions of results.
func TestAMeanStaysTrueOverALongSearch(t *testing.T) {
	m := mean{count: 10_000_000, value: 0.8}
	for i := range 3_000_000 {
		m.add(float32(min(i%5, 1)))
	}
	assert.InDelta(t, 0.8, m.value, 0.002)
}

func TestAShortSearchExploresLess(t *testing.T) {
	p := Params{CPUCT: 2}
	assert.InDeltaSlice(t, []float32{0.6, 1, 2}, []float32{p.exploration(1), p.exploration(1500), p.exploration(1e6)}, 1e-6)
}
