package search

import (
	"sync"

	"github.com/gkekit/gkekit/gkeabi"
)

// nodeBytes is the size of a node on 64-bit targets. The others count with it
// too, so that all run out of memory at the same playout.
const nodeBytes = 32 + 40*maxEdges

// A pool hands out nodes up to a limit. It grows in slabs as the tree does, so
// an idle engine is small, and a search that has warmed up allocates nothing.
type pool struct {
	sync.Mutex
	limit, made int
	fresh       []node
	free        *node
}

// get returns an empty node, or nil if all are in use.
func (p *pool) get() *node {
	p.Lock()
	defer p.Unlock()
	if n := p.free; n != nil {
		p.free = n.next
		for i := range n.count {
			p.push(n.edges[i].child)
		}
		n.result, n.count = mean{}, 0
		return n
	}
	if len(p.fresh) == 0 && !p.grow() {
		return nil
	}
	n := &p.fresh[0]
	p.fresh = p.fresh[1:]
	return n
}

// grow adds a slab. If the library's memory budget is spent, it lowers the limit
// instead.
func (p *pool) grow() bool {
	const (
		essential = 32      // nodes that even the smallest search needs
		spare     = 8 << 20 // bytes that are left for other instances to start with
	)
	switch slab := min(max(p.made, 4), 256, p.limit-p.made); {
	case slab <= 0:
	case p.made < essential:
		p.fresh = make([]node, slab)
	case gkeabi.MemoryLeft() > spare:
		p.fresh, _ = gkeabi.Allocate[node](slab) // none on failure
	}
	p.made += len(p.fresh)
	if len(p.fresh) == 0 {
		p.limit = p.made
	}
	return len(p.fresh) > 0
}

// put takes back a whole subtree in constant time: get frees the children of
// a node only as it hands that node out again.
func (p *pool) put(n *node) {
	p.Lock()
	defer p.Unlock()
	p.push(n)
}

func (p *pool) push(n *node) {
	if n != nil {
		n.next, p.free = p.free, n
	}
}
