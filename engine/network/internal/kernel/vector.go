//go:build amd64 || 386 || arm64 || wasip1

package kernel

import "unsafe"

// operands are the arguments of every kernel, which may change them. They stay
// in memory because 386 has too few registers. Strides and widths are in bytes.
type operands struct {
	dst, src             unsafe.Pointer
	dstStride, srcStride int
	rows, width          int
	scratch              unsafe.Pointer // see newScratch

	// These are weights and their units, scale and bias, sums and maxima, or a
	// number for each row.
	first, second unsafe.Pointer

	line, columns int // of a tile: the stride of the image's lines, and how many points to write

	units                  unsafe.Pointer // of a product's rows
	add                    int
	prefetch, prefetchStep uintptr
}

// constantsOnly serves the kernels that write nothing to their scratch.
var constantsOnly = start(newScratch(), 1)

// newScratch returns room for a patch, and then each constant eight times over.
func newScratch() []float32 {
	scratch := Floats(8 * (len(constants) + Terms))
	for i := range 8 * len(constants) {
		scratch[8*Terms+i] = constants[i/8]
	}
	return scratch
}

// start returns the start of data, and panics unless that has n elements.
// Nothing reaches the assembly unchecked.
func start[T float32 | Pair](data []T, n int) unsafe.Pointer {
	_ = data[n-1]
	return unsafe.Pointer(&data[0])
}

// span is start for some rows.
func (m Matrix) span(rows, cols int) unsafe.Pointer {
	_ = m.Data[(rows-1)*m.Stride:][cols-1]
	return unsafe.Pointer(&m.Data[0])
}

// elementwise takes two matrices of the shape of src.
func elementwise(dst, src Matrix, first, second unsafe.Pointer) operands {
	return operands{
		dst: dst.span(src.Rows, src.Cols), dstStride: 4 * dst.Stride, src: src.span(src.Rows, src.Cols), srcStride: 4 * src.Stride,
		rows: src.Rows, width: 4 * src.Cols, scratch: constantsOnly, first: first, second: second,
	}
}

func activateVector(dst, src Matrix, scale, bias []float32, f Activation) {
	switch o := elementwise(dst, src, start(scale, src.Cols), start(bias, src.Cols)); f {
	case Identity:
		identityKernel(&o)
	case ReLU:
		reluKernel(&o)
	case Mish:
		mishKernel(&o)
	case SiLU:
		siluKernel(&o)
	}
}

func addVector(dst, src Matrix) {
	o := elementwise(dst, src, nil, nil)
	addKernel(&o)
}

func addScaledVector(dst, src Matrix, factor float32) {
	o := elementwise(dst, src, unsafe.Pointer(&factor), nil)
	addScaledKernel(&o)
}

func gateVector(dst, src Matrix) {
	o := elementwise(dst, src, nil, nil)
	gateKernel(&o)
}

func rotateVector(dst, turns Matrix) {
	o := elementwise(dst, turns, nil, nil)
	rotateKernel(&o)
}

func poolVector(sums, maxima []float32, src Matrix) {
	o := elementwise(src, src, start(sums, src.Cols), start(maxima, src.Cols))
	poolKernel(&o)
}

func lengthsVector(lengths []float32, src Matrix, factor, epsilon float32) {
	o := elementwise(src, src, start(lengths, src.Rows), unsafe.Pointer(&[2]float32{factor, epsilon}))
	lengthsKernel(&o)
}

func divideVector(dst, src Matrix, divisors []float32) {
	o := elementwise(dst, src, start(divisors, src.Rows), nil)
	divideKernel(&o)
}

func exponentiateVector(sums []float32, m Matrix) {
	o := elementwise(m, m, start(sums, m.Rows), nil)
	exponentiateKernel(&o)
}

func (k *Workspace) roundVector(src Matrix) {
	units := unsafe.Pointer(&k.units[:src.Rows][0])
	o := elementwise(src, src, units, unsafe.Pointer(&[2]float32{1. / rowLength / rowLength, 1. / largestElement / largestElement}))
	unitsKernel(&o)
	o = elementwise(src, src, units, nil)
	o.dst, o.dstStride = start(k.pairs, src.Rows*src.Cols/2), 0
	roundKernel(&o)
}

func multiplyVector(dst, src Matrix, w Weights) {
	for first := 0; first < src.Rows; first += Chunk {
		rows := min(Chunk, src.Rows-first)
		product(dst.Slice(first, rows), w.Out, &operands{
			src: src.Slice(first, rows).span(rows, w.In), srcStride: 4 * src.Stride, width: 4 * w.In,
			first: start(w.Data, w.In*w.Out),
		})
	}
}

func (k *Workspace) multiplyVector(dst Matrix, w Rounded, add bool) {
	o := operands{
		src: start(k.pairs, dst.Rows*w.In/2), srcStride: 2 * w.In, width: 2 * w.In, units: unsafe.Pointer(&k.units[:dst.Rows][0]),
		first: start(w.Pairs, w.In*w.Out/2), second: start(w.Units, w.Out), scratch: start(k.scratch, 1),
	}
	if add {
		o.add = 1
	}
	product(dst, w.Out, &o)
}

// product takes all through its panels and blocks. It is rounded if it has units.
func product(dst Matrix, columns int, all *operands) {
	rounded, most := all.units != nil, floatRows
	if rounded {
		most = roundedRows
	}
	// A block of few rows leaves the multipliers waiting, so all are of two sizes
	// that differ by one.
	blocks := (dst.Rows + most - 1) / most
	size, larger := dst.Rows/blocks, dst.Rows%blocks
	groups := [2]struct{ first, blocks, size int }{{0, larger, size + 1}, {larger * (size + 1), blocks - larger, size}}

	o, out, panel := *all, dst.span(dst.Rows, columns), Lanes*all.width
	o.dstStride = 4 * dst.Stride
	// Weights come from main memory. While a panel is in use, the next but one
	// is fetched at an even pace.
	o.prefetchStep = uintptr((4*Lanes + blocks - 1) / blocks)
	for j := range columns / Lanes {
		o.first = unsafe.Add(all.first, j*panel)
		o.prefetch = uintptr(o.first) + uintptr(2*panel)
		for i := range groups {
			g := &groups[i]
			if g.blocks == 0 {
				continue
			}
			o.dst, o.src, o.rows = unsafe.Add(out, g.first*o.dstStride+4*Lanes*j), unsafe.Add(all.src, g.first*o.srcStride), g.blocks
			if rounded {
				o.units, o.second = unsafe.Add(all.units, 4*8*g.first), unsafe.Add(all.second, 4*Lanes*j)
				roundedBlocks(&o, g.size)
			} else {
				floatBlocks(&o, g.size)
			}
		}
	}
}

func (k *Workspace) inputVector(terms, image Matrix, width int) {
	inputKernel(&operands{
		dst: terms.span(Terms, terms.Cols), dstStride: 4 * terms.Stride,
		src: image.span((Patch-1)*width+Patch, terms.Cols), srcStride: 4 * image.Stride,
		line: 4 * width * image.Stride, width: 4 * terms.Cols, scratch: start(k.scratch, 1),
	})
}

func (k *Workspace) outputVector(image Matrix, width, rows, columns int, terms Matrix, add bool) {
	o := operands{
		dst: image.span((rows-1)*width+columns, terms.Cols), dstStride: 4 * image.Stride,
		src: terms.span(Terms, terms.Cols), srcStride: 4 * terms.Stride,
		line: 4 * width * image.Stride, width: 4 * terms.Cols, scratch: start(k.scratch, 1), rows: rows, columns: columns,
	}
	if add {
		outputAddKernel(&o)
	} else {
		outputKernel(&o)
	}
}
