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

func allocate(n int) ([]float32, error) {
	data, err := gkeabi.Allocate[float32](n + kernel.Lanes)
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

func (p *parser) allocate(floats int64) []float32 {
	p.mustFit(floats)
	p.n.Bytes += 4 * floats
	data, err := allocate(int(floats))
	if err != nil {
		refuse("%w", err)
	}
	return data
}

// pack lays out weights for the kernels. Layers with the same input become one,
// with their outputs side by side.
func (p *parser) pack(layers ...rawLayer) convolution {
	first := layers[0]
	c := convolution{side: first.side, Weights: kernel.Weights{In: padded(first.in, first.in, first.inGroups)}}
	for _, l := range layers {
		if l.side != c.side || l.side != 1 && l.side != 3 {
			p.damaged("a filter of %dx%[1]d cannot be used here", l.side)
		}
		c.Out += padded(l.out, l.out, l.outGroups)
	}
	p.n.widest = max(p.n.widest, c.In, c.Out)
	size := c.In * c.Out
	var taps []float32
	if c.side == 1 {
		c.Data = p.allocate(int64(size))
		taps = c.Data
	} else {
		c.Data, taps = p.allocate(kernel.Terms*int64(size)), p.allocate(9*int64(size))
		p.n.Bytes -= 4 * int64(len(taps)) // soon garbage
	}

	offset := 0
	for _, l := range layers {
		group := l.out / l.outGroups
		for row := range l.side * l.side * l.in {
			tap, i := taps[row/l.in*size:], padded(row%l.in, l.in, l.inGroups)
			for g := range l.outGroups {
				weights := l.data[row*l.out+g*group:][:group]
				for j := 0; j < group; j += kernel.Lanes {
					copy(tap[c.Index(i, offset+g*kernel.Pad(group)+j):][:kernel.Lanes], weights[j:])
				}
			}
		}
		offset += padded(l.out, l.out, l.outGroups)
	}
	if c.side == 3 {
		kernel.TransformFilter(c.Data, taps)
	}
	return c
}

func (p *parser) packStem(spatial, global rawLayer) stem {
	if spatial.side%2 == 0 {
		p.damaged("the first filter has an even side")
	}
	s := stem{side: spatial.side, global: p.pack(global)}
	taps, width := s.side*s.side, s.global.Out
	s.stamps = p.allocate(int64((planes + len(planePairs)) * taps * width))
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
