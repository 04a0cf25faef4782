package network

import (
	"math"
	"math/bits"

	"github.com/gkekit/gkekit/engine/board"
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
	global kernel.Weights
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

// apply works on up to kernel.Chunk points. A norm over the whole board needs
// divideBoards first.
func (n *norm) apply(dst, src tensor, bias []float32) {
	if n.epsilon > 0 && !n.wholeBoard {
		var roots [kernel.Chunk]float32
		n.roots(roots[:], src)
		kernel.Divide(dst, src, roots[:])
		src = dst
	}
	kernel.Activate(dst, src, n.scale, bias, n.activation)
}

// roots finds the root mean square of each point.
func (n *norm) roots(roots []float32, src tensor) {
	kernel.Lengths(roots, src, 1/sqrt(float32(n.channels)), n.epsilon*float32(n.channels))
}

func (n *norm) divideBoards(e *Evaluator, t tensor) {
	var memory [board.MaxArea]float32
	for i := range e.boards {
		points, roots, squares := e.board(t, i), memory[:e.area], 0.0
		n.roots(roots, points)
		for _, root := range roots {
			squares += float64(root) * float64(root)
		}
		root := sqrt(float32(squares) / float32(e.area))
		for p := range roots {
			roots[p] = root
		}
		kernel.Divide(points, points, roots)
	}
}

// biases returns the norm's bias as a row for every board.
func (n *norm) biases() kernel.Matrix { return kernel.Matrix{Data: n.bias, Cols: len(n.bias)} }

// A residual block is two convolutions. With pooling, the first has more
// outputs, which are pooled into a bias for the others.
type residual struct {
	before, between norm
	first, second   convolution
	pooling         *pooling
}

func (r *residual) run(e *Evaluator, trunk tensor) {
	middle := e.tensor(e.middle, r.first.out)
	e.convolve(middle, trunk, &r.before, r.before.biases(), &r.first, false)
	biases := r.between.biases()
	if r.pooling != nil {
		_, biases = r.pooling.apply(e, middle.Columns(r.second.in, len(r.pooling.scale)), &r.between)
	}
	e.convolve(trunk, middle.Columns(0, r.second.in), &r.between, biases, &r.second, true)
}

type pooling struct {
	norm
	toBias kernel.Weights
}

// apply returns each board's pooled channels, and the bias that they give the
// next norm.
func (p *pooling) apply(e *Evaluator, src tensor, next *norm) (pooled, biases kernel.Matrix) {
	pooled, biases = e.pool(src, &p.norm, false), kernel.Dense(e.biases, e.boards, p.toBias.Out)
	kernel.Multiply(biases, pooled, p.toBias)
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
	inner := e.tensor(e.trunks[b.depth], b.down.out)
	e.convolve(inner, trunk, &b.before, b.before.biases(), &b.down, false)
	e.run(b.blocks, inner)
	e.convolve(trunk, inner, &b.after, b.after.biases(), &b.up, true)
}
