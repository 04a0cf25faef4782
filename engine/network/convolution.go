package network

import (
	"github.com/gkekit/gkekit/engine/network/internal/kernel"
	"github.com/gkekit/gkekit/goban"
)

// A convolution has one matrix if its side is 1. If that is 3, it has one for
// each of Winograd's terms.
type convolution struct {
	terms   []kernel.Rounded
	in, out int
}

// A step has the operands of the tasks that are running.
type step struct {
	dst, src    tensor
	norm        *norm
	biases      kernel.Matrix // a row for each board
	convolution *convolution
	add         bool

	board       int // for the tasks that take one at a time
	attention   *attention
	feedForward *feedForward
}

// convolve sets dst to the convolution of the normalized src, or adds that. The
// norm takes each board's bias from a row of biases.
func (e *Evaluator) convolve(dst, src tensor, n *norm, biases kernel.Matrix, c *convolution, add bool) {
	if e.ctx.Err() != nil {
		return
	}
	e.step = step{dst: dst, src: src, norm: n, biases: biases, convolution: c, add: add}
	if len(c.terms) == 1 {
		e.share(e.boards*e.chunks(), (*Evaluator).multiplyChunk)
		return
	}
	if e.frameChannels != c.in {
		e.frameChannels = c.in
		clear(e.framed().Data)
	}
	for e.step.board = range e.boards {
		e.share(e.size.Height, (*Evaluator).frameLine)
		e.share(len(e.tiles), (*Evaluator).toTerms)
	}
	e.share(kernel.Terms, (*Evaluator).multiplyTerm)
	e.share(e.boards*len(e.tiles), (*Evaluator).fromTerms)
}

// chunkRows is a multiple of the rows that any product has in a block.
const chunkRows = 48

// chunks returns how many pieces a board is cut into, for work on single points.
func (e *Evaluator) chunks() int { return (e.area + chunkRows - 1) / chunkRows }

// chunk returns piece i of a tensor.
func (e *Evaluator) chunk(t tensor, i int) tensor {
	first := i % e.chunks() * chunkRows
	return t.Slice(i/e.chunks()*e.area+first, min(chunkRows, e.area-first))
}

func (e *Evaluator) multiplyChunk(w *workspace, i int) {
	s := &e.step
	normalized := w.normalize(e.chunk(s.src, i), s.norm, s.biases.Row(i/e.chunks()))
	w.Multiply(e.chunk(s.dst, i), normalized, s.convolution.terms[0], s.add)
}

func (w *workspace) normalize(src tensor, n *norm, bias []float32) tensor {
	dst := kernel.Dense(w.rows[0], src.Rows, src.Cols)
	n.apply(dst, src, bias)
	return dst
}

// A tile is a part of a board, from its top left point.
type tile struct {
	x, y, width, height int
	place               int // among those of its kind
}

// The kinds of tile. One that is cut off by the edge needs seven terms fewer. In
// this order, those that need any one term are together.
const (
	cutBelow = iota
	whole
	cutRight
	cutBoth
	kinds
)

func (t tile) kind() int {
	switch {
	case t.width < kernel.Tile && t.height < kernel.Tile:
		return cutBoth
	case t.width < kernel.Tile:
		return cutRight
	case t.height < kernel.Tile:
		return cutBelow
	}
	return whole
}

// A tiling covers a board.
type tiling struct {
	tiles  []tile
	before [kinds + 1]int // how many are of an earlier kind
}

func newTiling(size goban.Size) (all tiling) {
	for y := 0; y < size.Height; y += kernel.Tile {
		for x := 0; x < size.Width; x += kernel.Tile {
			t := tile{x: x, y: y, width: min(kernel.Tile, size.Width-x), height: min(kernel.Tile, size.Height-y)}
			t.place = all.before[t.kind()+1] - all.before[t.kind()]
			for later := t.kind() + 1; later <= kinds; later++ {
				all.before[later]++
			}
			all.tiles = append(all.tiles, t)
		}
	}
	return all
}

// framedSide returns the side of whole tiles with a frame of zeros around them.
func framedSide(side int) int { return (side+kernel.Tile-1)/kernel.Tile*kernel.Tile + 2 }

func (e *Evaluator) framed() tensor {
	return kernel.Dense(e.frame, framedSide(e.size.Width)*framedSide(e.size.Height), e.frameChannels)
}

func (e *Evaluator) frameLine(_ *workspace, y int) {
	s, width := &e.step, e.size.Width
	s.norm.apply(e.framed().Slice((y+1)*framedSide(width)+1, width), s.src.Slice(s.board*e.area+y*width, width), s.biases.Row(s.board))
}

// slotSize is an odd number of cache lines, so that the terms of a tile do not
// compete for the same place in the cache.
func slotSize(tiles, channels int) int { return tiles*channels | kernel.Lanes }

// slots returns the layout of e.terms. Each term has a slot with a row for each
// tile, where its product replaces its input.
func (e *Evaluator) slots() (slot, row int) {
	row = max(e.step.convolution.in, e.step.convolution.out)
	return slotSize(e.boards*len(e.tiles), row), row
}

func (e *Evaluator) termsOf(board int, t tile, channels int) kernel.Matrix {
	slot, row := e.slots()
	first, end := e.before[t.kind()], e.before[t.kind()+1]
	return kernel.Matrix{Data: e.terms[(e.boards*first+board*(end-first)+t.place)*row:], Rows: kernel.Terms, Cols: channels, Stride: slot}
}

func (e *Evaluator) toTerms(w *workspace, i int) {
	t, width := e.tiles[i], framedSide(e.size.Width)
	w.Input(e.termsOf(e.step.board, t, e.frameChannels), e.framed().Slice(t.y*width+t.x, 0), width)
}

func (e *Evaluator) multiplyTerm(w *workspace, term int) {
	first, last := cutBelow, cutBoth
	if term%kernel.Patch == 0 {
		first, last = whole, cutRight
	}
	if term < kernel.Patch {
		last = whole
	}
	slot, row := e.slots()
	from, to := e.boards*e.before[first], e.boards*e.before[last+1]
	tiles := kernel.Dense(e.terms[term*slot+from*row:], to-from, row)
	w.Multiply(tiles, tiles, e.step.convolution.terms[term], false)
}

func (e *Evaluator) fromTerms(w *workspace, i int) {
	s, board, t := &e.step, i/len(e.tiles), e.tiles[i%len(e.tiles)]
	to := s.dst.Slice(board*e.area+t.y*e.size.Width+t.x, 0)
	w.Output(to, e.size.Width, t.height, t.width, e.termsOf(board, t, s.convolution.out), s.add)
}
