package playout

import (
	"sync"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/board"
)

type shapeWeights struct {
	anywhere pair
	// reply is the weight of answering a last move on each neighbor. The
	// color of that stone tells whose weight it is.
	reply [8]uint32
}

// A Policy holds the weights of playout moves.
type Policy struct {
	index  [1 << 16]uint16 // into shapes; few of all bit patterns can occur
	shapes []shapeWeights
	urges  [256]uint32
}

func (p *Policy) shape(s board.Shape) *shapeWeights { return &p.shapes[p.index[s]] }

// Default returns the built-in policy.
var Default = sync.OnceValue(func() *Policy {
	p := &Policy{shapes: make([]shapeWeights, 4)}
	for s := range p.index {
		for _, c := range [...]goban.Color{goban.Black, goban.White} {
			if shape := board.Shape(s); !shape.IsEye(c) && !shape.Enclosed(board.Other(c)) {
				p.index[s] |= uint16(c)
				p.shapes[c].anywhere = only(c, 10)
			}
		}
	}
	p.shapes[3] = shapeWeights{only(goban.Black, 10) + only(goban.White, 10), [8]uint32{150, 150, 150, 150, 80, 80, 80, 80}}
	for v := range Variants {
		p.urges[v] = [motives]uint32{3000, 300, 20000, 1000, 8000, 200, 500, 300, 500, 100, 100, 100, 20000}[v/sizes/grades]
	}
	return p
})
