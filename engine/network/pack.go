package network

import (
	"slices"

	"github.com/gkekit/gkekit/engine/network/internal/kernel"
	"github.com/gkekit/gkekit/gkeabi"
)

// A rawLayer is a convolution or a matrix as the file has it, indexed by row
// and column of the filter, input and output. Its inputs and its outputs come
// in equal groups, such as heads, and the kernels want each group padded.
type rawLayer struct {
	side, in, out       int
	inGroups, outGroups int
	data                []float32
	// planar says that the outputs are x, y, x, y, which kernel.Rotate wants apart.
	planar bool
}

func (l rawLayer) inputsIn(groups int) rawLayer {
	l.inGroups = groups
	return l
}

func (l rawLayer) outputsIn(groups int) rawLayer {
	l.outGroups = groups
	return l
}

// padded returns where channel i of n goes. For i = n that is the new width.
func padded(i, n, groups int) int {
	size := n / groups
	return i/size*kernel.Pad(size) + i%size
}

var ones = slices.Repeat([]float32{1}, maxChannels)

// planar returns where channel i goes in a planar layer.
func planar(i int) int {
	const lanes = kernel.Lanes
	return i/lanes*lanes + i%lanes/2 + i%2*lanes/2
}

// allocate returns zeros that begin a cache line.
func allocate[T float32 | kernel.Pair](n int) ([]T, error) {
	data, err := gkeabi.Allocate[T](n + kernel.Lanes)
	if err != nil {
		return nil, err
	}
	return kernel.Align(data), nil
}

func (p *parser) mustFit(floats int64) {
	if p.n.Bytes+4*floats > p.limit {
		refuse("%w: the network needs more than the %d MiB that this program allows one", gkeabi.ErrNoMemory, p.limit>>20)
	}
}

// claim allocates, and counts that as the network's memory.
func claim[T float32 | kernel.Pair](p *parser, n int64) []T {
	p.mustFit(n)
	p.n.Bytes += 4 * n
	data, err := allocate[T](int(n))
	if err != nil {
		refuse("%w", err)
	}
	return data
}

// arrange lays out weights for the kernels, with one matrix after another for
// the taps of a filter. Layers with the same input become one, with their
// outputs side by side.
func (p *parser) arrange(layers ...rawLayer) kernel.Weights {
	first := layers[0]
	w := kernel.Weights{In: padded(first.in, first.in, first.inGroups)}
	for _, l := range layers {
		if l.side != first.side || l.side != 1 && l.side != 3 {
			p.damaged("a filter of %dx%[1]d cannot be used here", l.side)
		}
		w.Out += padded(l.out, l.out, l.outGroups)
	}
	p.n.widest = max(p.n.widest, w.In, w.Out)
	w.Data = claim[float32](p, int64(first.side*first.side)*int64(w.In*w.Out))

	offset := 0
	for _, l := range layers {
		columns := make([]int, l.out)
		for j := range columns {
			column := offset + padded(j, l.out, l.outGroups)
			if l.planar {
				column = planar(column)
			}
			columns[j] = w.Index(0, column)
		}
		for row := range l.side * l.side * l.in {
			to := w.Data[row/l.in*w.In*w.Out+w.Index(padded(row%l.in, l.in, l.inGroups), 0):]
			for j, x := range l.data[row*l.out:][:l.out] {
				to[columns[j]] = x
			}
		}
		offset += padded(l.out, l.out, l.outGroups)
	}
	return w
}

// pack rounds layers that apply to every point. Those that apply once to a board
// are little work, and stay as arrange leaves them.
func (p *parser) pack(layers ...rawLayer) convolution {
	taps := p.arrange(layers...)
	p.n.Bytes -= 4 * int64(len(taps.Data)) // soon garbage
	count, size, panel := 1, taps.In*taps.Out, taps.In*kernel.Lanes
	if layers[0].side == 3 {
		count = kernel.Terms
	}
	c := convolution{make([]kernel.Rounded, count), taps.In, taps.Out}
	pairs, units := claim[kernel.Pair](p, int64(count)*int64(size/2)), claim[float32](p, int64(count*c.out))
	for t := range c.terms {
		c.terms[t] = kernel.Rounded{Pairs: pairs[t*size/2:][:size/2], Units: units[t*c.out:][:c.out], In: c.in, Out: c.out}
	}
	if room := (kernel.Terms + 1) * panel; count > 1 && len(p.room) < room {
		p.room = claim[float32](p, int64(room))
		p.n.Bytes -= 4 * int64(room)
	}
	for j := 0; j < c.out; j += kernel.Lanes {
		if panels := taps.Data[j*c.in:]; count == 1 {
			c.terms[0].SetPanel(j, panels)
		} else {
			kernel.SetFilters(c.terms, j, kernel.Matrix{Data: panels, Rows: 9, Cols: panel, Stride: size}, p.room)
		}
	}
	return c
}

func (p *parser) packStem(spatial, global rawLayer) stem {
	if spatial.side%2 == 0 {
		p.damaged("the first filter has an even side")
	}
	s := stem{side: spatial.side, global: p.arrange(global)}
	taps, width := s.side*s.side, s.global.Out
	s.stamps = claim[float32](p, int64((planes+len(planePairs))*taps*width))
	for row := range taps * planes {
		copy(s.stamp(row % planes)[(taps-1-row/planes)*width:], spatial.data[row*spatial.out:][:spatial.out])
	}
	for i, pair := range planePairs {
		for j := range taps * width {
			s.stamp(planes + i)[j] = s.stamp(pair[0])[j] + s.stamp(pair[1])[j]
		}
	}
	return s
}
