package search

import "sync"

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
	if len(p.fresh) == 0 {
		slab := min(max(p.made, 4), 256, p.limit-p.made)
		if slab <= 0 {
			return nil
		}
		p.fresh = make([]node, slab)
		p.made += slab
	}
	n := &p.fresh[0]
	p.fresh = p.fresh[1:]
	return n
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
