package network

import (
	"math"
	"math/bits"

	"github.com/gkekit/gkekit/engine/network/internal/kernel"
)

// A tensor has a row for each point of each board of the batch, and a column
// for each channel.
type tensor = kernel.Matrix

// A block adds to the trunk.
type block interface {
	run(e *Evaluator, trunk tensor)
}

// The stem is the first layer. Its inputs are few ones among zeros, so in place
// of a convolution it stamps a filter on the trunk for each one.
type stem struct {
	side   int
	stamps []float32 // for each plane and each of planePairs, the filter turned by 180°
	global convolution
}

// planePairs are mostly set together, and have one stamp for both.
var planePairs = [...][2]int{{planeOwn, planeOwnArea}, {planeEnemy, planeEnemyArea}}

func (s *stem) stamp(plane int) []float32 {
	size := s.side * s.side * s.global.Out
	return s.stamps[plane*size:][:size]
}

// apply adds to one board, given the set of planes at each point.
func (s *stem) apply(trunk tensor, width int, points []uint32) {
	reach, height, channels := s.side/2, len(points)/width, trunk.Cols
	for i, set := range points {
		if set == 0 {
			continue
		}
		for j, pair := range planePairs {
			if both := uint32(1<<pair[0] | 1<<pair[1]); set&both == both {
				set ^= both | 1<<(planes+j)
			}
		}
		x, y := i%width-reach, i/width-reach
		left, top := max(x, 0), max(y, 0)
		rows, cols := min(y+s.side, height)-top, (min(x+s.side, width)-left)*channels
		to := kernel.Matrix{Data: trunk.Data[(top*width+left)*channels:], Rows: rows, Cols: cols, Stride: width * channels}
		for ; set != 0; set &= set - 1 {
			from := s.stamp(bits.TrailingZeros32(set))[((top-y)*s.side+left-x)*channels:]
			kernel.Add(to, kernel.Matrix{Data: from, Rows: rows, Cols: cols, Stride: s.side * channels})
		}
	}
}

// A norm scales and shifts each channel, and applies an activation. With an
// epsilon it is an RMS norm, and first divides by the root mean square.
type norm struct {
	scale, bias []float32
	activation  kernel.Activation

	epsilon    float32
	channels   int  // without padding
	wholeBoard bool // the mean is over all points, not over each
}

// apply works on points of one board.
func (n *norm) apply(dst, src tensor, bias []float32) {
	if n.epsilon > 0 {
		rows := 1
		if n.wholeBoard {
			rows = src.Rows
		}
		for first := 0; first < src.Rows; first += rows {
			n.divide(dst.Slice(first, rows), src.Slice(first, rows))
		}
		src = dst
	}
	kernel.Activate(dst, src, n.scale, bias, n.activation)
}

func (n *norm) divide(dst, src tensor) {
	var sum float64
	for i := range src.Rows {
		var a, b, c, d float32
		for row := src.Row(i); len(row) >= 4; row = row[4:] {
			a, b, c, d = a+row[0]*row[0], b+row[1]*row[1], c+row[2]*row[2], d+row[3]*row[3]
		}
		sum += float64(a + b + c + d)
	}
	factor := float32(1 / math.Sqrt(sum/float64(src.Rows*n.channels)+float64(n.epsilon)))
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			out[j] = x * factor
		}
	}
}

// biases returns the norm's bias as a row for every board.
func (n *norm) biases() kernel.Matrix { return kernel.Matrix{Data: n.bias, Cols: len(n.bias)} }

// A convolution has a side of 1 or 3. For 3, Data holds a matrix for each of
// Winograd's terms.
type convolution struct {
	kernel.Weights
	side int
}

// convolve sets dst to the convolution of the normalized src, or adds that. The
// norm takes each board's bias from a row of biases.
func (e *Evaluator) convolve(dst, src tensor, n *norm, biases kernel.Matrix, c *convolution, add bool) {
	if e.ctx.Err() != nil {
		return
	}
	if c.side == 3 {
		e.winograd(dst, src, n, biases, c, add)
		return
	}
	normalized := kernel.Dense(e.normalized, e.area, c.In)
	for i := range e.boards {
		n.apply(normalized, e.board(src, i), biases.Row(i))
		kernel.Multiply(e.board(dst, i), normalized, c.Weights, add)
	}
}

func (e *Evaluator) winograd(dst, src tensor, n *norm, biases kernel.Matrix, c *convolution, add bool) {
	const tile = kernel.Tile
	width, height := e.size.Width, e.size.Height
	frameWidth, frameHeight := framed(width), framed(height)
	tiles := e.boards * tilesAlong(width) * tilesAlong(height)
	// Each term has a slot with a row for each tile. A product goes into the slot
	// before its input's, which the last product has just brought into the cache.
	slot := slotSize(tiles, max(c.In, c.Out))
	inputs, products := e.terms[slot:], e.terms

	frame := kernel.Dense(e.frame, frameWidth*frameHeight, c.In)
	if e.frameChannels != c.In {
		e.frameChannels = c.In
		clear(frame.Data)
	}
	for i := range e.boards {
		from := e.board(src, i)
		for y := range height {
			n.apply(frame.Slice((y+1)*frameWidth+1, width), from.Slice(y*width, width), biases.Row(i))
		}
		for y := 0; y < height; y += tile {
			for x := 0; x < width; x += tile {
				terms := kernel.Matrix{Data: inputs, Rows: kernel.Terms, Cols: c.In, Stride: slot}
				e.transformer.Input(terms, frame.Slice(y*frameWidth+x, 0), frameWidth)
				inputs = inputs[c.In:]
			}
		}
	}

	for t := range kernel.Terms {
		weights := kernel.Weights{Data: c.Data[t*c.In*c.Out:], In: c.In, Out: c.Out}
		kernel.Multiply(kernel.Dense(e.terms[t*slot:], tiles, c.Out), kernel.Dense(e.terms[(t+1)*slot:], tiles, c.In), weights, false)
	}

	for i := range e.boards {
		to := e.board(dst, i)
		for y := 0; y < height; y += tile {
			for x := 0; x < width; x += tile {
				terms := kernel.Matrix{Data: products, Rows: kernel.Terms, Cols: c.Out, Stride: slot}
				e.transformer.Output(to.Slice(y*width+x, 0), width, min(tile, height-y), min(tile, width-x), terms, add)
				products = products[c.Out:]
			}
		}
	}
}

func tilesAlong(side int) int { return (side + kernel.Tile - 1) / kernel.Tile }

// framed returns the side of whole tiles with a frame of zeros around them.
func framed(side int) int { return tilesAlong(side)*kernel.Tile + 2 }

// slotSize is an odd number of cache lines, so that the terms of a tile do not
// compete for the same place in the cache.
func slotSize(tiles, channels int) int { return tiles*channels | kernel.Lanes }

// A residual block is two convolutions. With pooling, the first has more
// outputs, which are pooled into a bias for the others.
type residual struct {
	before, between norm
	first, second   convolution
	pooling         *pooling
}

func (r *residual) run(e *Evaluator, trunk tensor) {
	middle := e.tensor(e.middle, r.first.Out)
	e.convolve(middle, trunk, &r.before, r.before.biases(), &r.first, false)
	biases := r.between.biases()
	if r.pooling != nil {
		_, biases = r.pooling.apply(e, middle.Columns(r.second.In, len(r.pooling.scale)), &r.between)
	}
	e.convolve(trunk, middle.Columns(0, r.second.In), &r.between, biases, &r.second, true)
}

type pooling struct {
	norm
	toBias convolution
}

// apply returns each board's pooled channels, and the bias that they give the
// next norm.
func (p *pooling) apply(e *Evaluator, src tensor, next *norm) (pooled, biases kernel.Matrix) {
	pooled, biases = e.pool(src, &p.norm, false), kernel.Dense(e.biases, e.boards, p.toBias.Out)
	kernel.Multiply(biases, pooled, p.toBias.Weights, false)
	kernel.Activate(biases, biases, next.scale, next.bias, kernel.Identity)
	return pooled, biases
}

// pool returns three values for each board and channel: the mean, the mean
// scaled by the board's size, and the maximum. For the value head the third is
// the mean scaled in another way.
func (e *Evaluator) pool(src tensor, n *norm, forValue bool) kernel.Matrix {
	channels := src.Cols
	pooled, normalized := kernel.Dense(e.pooled, e.boards, 3*channels), kernel.Dense(e.normalized, e.area, channels)
	size := (float32(math.Sqrt(float64(e.area))) - 14) / 10
	for i := range e.boards {
		row := pooled.Row(i)
		n.apply(normalized, e.board(src, i), n.bias)
		kernel.Pool(row, row[2*channels:], normalized)
		for c := range channels {
			mean := row[c] / float32(e.area)
			if row[c], row[channels+c] = mean, mean*size; forValue {
				row[2*channels+c] = mean * (size*size - 0.1)
			}
		}
	}
	return pooled
}

// A bottleneck runs blocks on a narrower trunk of its own.
type bottleneck struct {
	depth         int
	before, after norm
	down, up      convolution
	blocks        []block
}

func (b *bottleneck) run(e *Evaluator, trunk tensor) {
	inner := e.tensor(e.trunks[b.depth], b.down.Out)
	e.convolve(inner, trunk, &b.before, b.before.biases(), &b.down, false)
	e.run(b.blocks, inner)
	e.convolve(trunk, inner, &b.after, b.after.biases(), &b.up, true)
}
