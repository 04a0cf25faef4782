package network

import (
	"math"

	"github.com/gkekit/gkekit/engine/network/internal/kernel"
	"github.com/gkekit/gkekit/goban"
)

// An attention block lets each point look at all others. Several heads of
// queries may share one head of keys and values.
type attention struct {
	index              int // in Network.attentions
	heads, keyHeads    int
	keySize, valueSize int // padded
	before             norm
	in, out            convolution // in makes the queries, keys and values
	// frequencies has, for each head of keys and each pair of its channels, the
	// angles by which a step in x and a step in y turn that pair.
	frequencies []float32
}

// queryRows is how many queries meet all keys at once, to stay in the cache.
const queryRows = 24

// fixedFrequencies turns the first half of the pairs with y, and the rest with x.
func fixedFrequencies(theta float64, heads, pairs int) []float32 {
	frequencies := make([]float32, 2*heads*pairs)
	for i := range heads * pairs {
		pair, axis := i%pairs, 1
		if pair >= pairs/2 {
			pair, axis = pair-pairs/2, 0
		}
		frequencies[2*i+axis] = float32(math.Pow(theta, -2*float64(pair)/float64(pairs)))
	}
	return frequencies
}

// tabulate writes, for each point, the cosine and the sine of each pair's angle.
func (a *attention) tabulate(rotations []float32, size goban.Size) {
	for p := range size.Points() {
		row := rotations[size.Index(p)*len(a.frequencies):]
		for i := 0; i < len(a.frequencies); i += 2 {
			sin, cos := math.Sincos(float64(float32(p.X)*a.frequencies[i] + float32(p.Y)*a.frequencies[i+1]))
			row[i], row[i+1] = float32(cos), float32(sin)
		}
	}
}

func (a *attention) rotate(e *Evaluator, head tensor, keyHead int) {
	n := len(a.frequencies) / a.keyHeads
	for p := range head.Rows {
		row, turn := head.Row(p)[:n], e.rotations[a.index][(p*a.keyHeads+keyHead)*n:][:n]
		for i := 1; i < n; i += 2 {
			x, y, cos, sin := row[i-1], row[i], turn[i-1], turn[i]
			row[i-1], row[i] = x*cos-y*sin, x*sin+y*cos
		}
	}
}

func (a *attention) run(e *Evaluator, trunk tensor) {
	points, group := kernel.Pad(e.area), a.heads/a.keyHeads
	keys := kernel.Weights{Data: e.keys[:a.keySize*points], In: a.keySize, Out: points}
	values := kernel.Weights{Data: e.values[:points*a.valueSize], In: points, Out: a.valueSize}
	clear(keys.Data)
	clear(values.Data)
	projected := kernel.Dense(e.middle, e.area, a.in.Out)
	normalized, mixed := kernel.Dense(e.normalized, e.area, a.in.In), kernel.Dense(e.normalized, e.area, a.out.In)

	for i := 0; i < e.boards && e.ctx.Err() == nil; i++ {
		a.before.apply(normalized, e.board(trunk, i), a.before.bias)
		kernel.Multiply(projected, normalized, a.in.Weights, false)
		for k := range a.keyHeads {
			key := projected.Columns((a.heads+k)*a.keySize, a.keySize)
			value := projected.Columns((a.heads+a.keyHeads)*a.keySize+k*a.valueSize, a.valueSize)
			a.rotate(e, key, k)
			for p := range e.area {
				column := keys.Data[keys.Index(0, p):]
				for c, x := range key.Row(p) {
					column[c*kernel.Lanes] = x
				}
				for c := 0; c < a.valueSize; c += kernel.Lanes {
					copy(values.Data[values.Index(p, c):][:kernel.Lanes], value.Row(p)[c:])
				}
			}
			for h := k * group; h < (k+1)*group; h++ {
				queries := projected.Columns(h*a.keySize, a.keySize)
				a.rotate(e, queries, k)
				e.attend(mixed.Columns(h*a.valueSize, a.valueSize), queries, keys, values)
			}
		}
		kernel.Multiply(e.board(trunk, i), mixed, a.out.Weights, true)
	}
}

// attend sets dst to softmax(queries·keys)·values.
func (e *Evaluator) attend(dst, queries tensor, keys, values kernel.Weights) {
	for first := 0; first < e.area; first += queryRows {
		rows := min(queryRows, e.area-first)
		scores, out := kernel.Dense(e.scores, rows, keys.Out), dst.Slice(first, rows)
		kernel.Multiply(scores, queries.Slice(first, rows), keys, false)
		var sums [queryRows]float32
		for i := range rows {
			row := scores.Row(i)
			for j := e.area; j < len(row); j++ {
				row[j] = -1e30
			}
			sums[i] = kernel.Exponentiate(row)
		}
		kernel.Multiply(out, scores, values, false)
		for i := range rows {
			row, factor := out.Row(i), 1/sums[i]
			for j := range row {
				row[j] *= factor
			}
		}
	}
}

// A feedForward block is a SwiGLU: in makes the hidden channels and their gates.
type feedForward struct {
	before  norm
	in, out convolution
}

var zeros [maxChannels]float32

func (f *feedForward) run(e *Evaluator, trunk tensor) {
	const chunk = 72 // points, to stay in the cache
	for first := 0; first < trunk.Rows && e.ctx.Err() == nil; first += min(chunk, e.area) {
		rows := min(chunk, e.area, trunk.Rows-first)
		normalized, both := kernel.Dense(e.normalized, rows, f.in.In), kernel.Dense(e.middle, rows, f.in.Out)
		hidden, gates := both.Columns(0, f.out.In), both.Columns(f.out.In, f.out.In)
		f.before.apply(normalized, trunk.Slice(first, rows), f.before.bias)
		kernel.Multiply(both, normalized, f.in.Weights, false)
		kernel.Activate(hidden, hidden, ones, zeros[:], kernel.SiLU)
		for i := range rows {
			kernel.Activate(hidden.Slice(i, 1), hidden.Slice(i, 1), gates.Row(i), zeros[:], kernel.Identity)
		}
		kernel.Multiply(trunk.Slice(first, rows), hidden, f.out.Weights, true)
	}
}
