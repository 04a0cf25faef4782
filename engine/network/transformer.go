package network

import (
	"math"

	"github.com/gkekit/gkekit/engine/network/internal/kernel"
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

// turns returns the table of e for one head of keys.
func (a *attention) turns(e *Evaluator, keyHead int) tensor {
	return kernel.Dense(e.rotations[a.index][keyHead*e.area*a.keySize:], e.area, a.keySize)
}

// tabulate writes, for each point, the cosine and the sine of each pair's angle.
func (a *attention) tabulate(e *Evaluator) {
	n := len(a.frequencies) / a.keyHeads
	for k := range a.keyHeads {
		for p := range e.size.Points() {
			row, steps := a.turns(e, k).Row(e.size.Index(p)), a.frequencies[k*n:]
			for i := 0; i < n; i += 2 {
				sin, cos := math.Sincos(float64(float32(p.X)*steps[i] + float32(p.Y)*steps[i+1]))
				row[planar(i)], row[planar(i+1)] = float32(cos), float32(sin)
			}
		}
	}
}

// memories returns the keys and the values of one head, as the weights of two products.
func (a *attention) memories(e *Evaluator, keyHead int) (keys, values kernel.Weights) {
	points := kernel.Pad(e.area)
	return kernel.Weights{Data: e.keys[keyHead*points*a.keySize:], In: a.keySize, Out: points},
		kernel.Weights{Data: e.values[keyHead*points*a.valueSize:], In: points, Out: a.valueSize}
}

func (a *attention) queries(e *Evaluator) tensor {
	return kernel.Dense(e.middle, e.area, a.heads*a.keySize)
}

func (a *attention) mixed(e *Evaluator) tensor { return kernel.Dense(e.normalized, e.area, a.out.in) }

func (a *attention) run(e *Evaluator, trunk tensor) {
	for k := range a.keyHeads { // the points that pad the board add nothing
		_, values := a.memories(e, k)
		for c := 0; c < values.Out; c += kernel.Lanes {
			clear(values.Data[values.Index(e.area, c):values.Index(values.In, c)])
		}
	}
	for i := 0; i < e.boards && e.ctx.Err() == nil; i++ {
		e.step = step{dst: e.board(trunk, i), attention: a}
		e.share(e.chunks(), (*Evaluator).project)
		e.share(a.heads*e.chunks(), (*Evaluator).attend)
		e.share(e.chunks(), (*Evaluator).addMixed)
	}
}

// project makes the queries, keys and values of a chunk.
func (e *Evaluator) project(w *workspace, i int) {
	a := e.step.attention
	normalized := w.normalize(e.chunk(e.step.dst, i), &a.before, a.before.bias)
	projected, queries := kernel.Dense(w.rows[1], normalized.Rows, a.in.out), e.chunk(a.queries(e), i)
	w.Multiply(projected, normalized, a.in.terms[0], false)
	for k := range a.keyHeads {
		key := projected.Columns((a.heads+k)*a.keySize, a.keySize)
		value := projected.Columns((a.heads+a.keyHeads)*a.keySize+k*a.valueSize, a.valueSize)
		if group := a.heads / a.keyHeads; a.frequencies != nil {
			turns := e.chunk(a.turns(e, k), i)
			kernel.Rotate(key, turns)
			for h := k * group; h < (k+1)*group; h++ {
				kernel.Rotate(projected.Columns(h*a.keySize, a.keySize), turns)
			}
		}
		keys, values := a.memories(e, k)
		for row := range key.Rows {
			p := i*chunkRows + row
			column := keys.Data[keys.Index(0, p):]
			for c, x := range key.Row(row) {
				column[c*kernel.Lanes] = x
			}
			for c := 0; c < a.valueSize; c += kernel.Lanes {
				copy(values.Data[values.Index(p, c):][:kernel.Lanes], value.Row(row)[c:])
			}
		}
	}
	for row := range queries.Rows {
		copy(queries.Row(row), projected.Row(row))
	}
}

// attend finds softmax(queries·keys)·values, for one chunk of one head.
func (e *Evaluator) attend(w *workspace, i int) {
	a, head := e.step.attention, i/e.chunks()
	keys, values := a.memories(e, head/(a.heads/a.keyHeads))
	queries := e.chunk(a.queries(e), i%e.chunks()).Columns(head*a.keySize, a.keySize)
	mixed := e.chunk(a.mixed(e), i%e.chunks()).Columns(head*a.valueSize, a.valueSize)
	for first := 0; first < queries.Rows; first += queryRows {
		rows := min(queryRows, queries.Rows-first)
		scores, out := kernel.Dense(w.scores, rows, keys.Out), mixed.Slice(first, rows)
		kernel.Multiply(scores, queries.Slice(first, rows), keys)
		for row := range rows {
			padding := scores.Row(row)[e.area:]
			for j := range padding {
				padding[j] = -1e30
			}
		}
		var sums [queryRows]float32
		kernel.Exponentiate(sums[:], scores)
		kernel.Multiply(out, scores, values)
		kernel.Divide(out, out, sums[:])
	}
}

func (e *Evaluator) addMixed(w *workspace, i int) {
	a := e.step.attention
	w.Multiply(e.chunk(e.step.dst, i), e.chunk(a.mixed(e), i), a.out.terms[0], true)
}

// A feedForward block is a SwiGLU: in makes the hidden channels and their gates.
type feedForward struct {
	before  norm
	in, out convolution
}

func (f *feedForward) run(e *Evaluator, trunk tensor) {
	e.step = step{dst: trunk, feedForward: f}
	e.share(e.boards*e.chunks(), (*Evaluator).feedChunk)
}

func (e *Evaluator) feedChunk(w *workspace, i int) {
	f, trunk := e.step.feedForward, e.chunk(e.step.dst, i)
	both := kernel.Dense(w.rows[1], trunk.Rows, f.in.out)
	hidden, gates := both.Columns(0, f.out.in), both.Columns(f.out.in, f.out.in)
	w.Multiply(both, w.normalize(trunk, &f.before, f.before.bias), f.in.terms[0], false)
	kernel.Gate(gates, hidden)
	w.Multiply(trunk, gates, f.out.terms[0], true)
}
