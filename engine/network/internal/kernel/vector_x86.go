//go:build amd64 || 386

package kernel

import "unsafe"

func hasAVX2() bool {
	const (
		fmaOSXSaveAVX = 1<<12 | 1<<27 | 1<<28
		avx2          = 1 << 5
		savesYMM      = 6
	)
	if leaves, _, _ := cpuid(0); leaves < 7 {
		return false
	}
	_, _, basic := cpuid(1)
	_, extended, _ := cpuid(7)
	return basic&fmaOSXSaveAVX == fmaOSXSaveAVX && extended&avx2 != 0 && xgetbv()&savesYMM == savesYMM
}

// operands are the arguments of every kernel, which may change them. They stay
// in memory because 386 has too few registers. Strides and widths are in bytes.
type operands struct {
	dst, src             *float32
	dstStride, srcStride int
	rows, width          int
	scratch              *float32 // see newScratch

	a, b *float32 // weights, or scale and bias, or sums and maxima

	line, columns int // of a tile: the stride of the image's lines, and how many points to write

	add                    int
	prefetch, prefetchStep uintptr
}

// constantsOnly serves the kernels that write nothing to their scratch.
var constantsOnly = newScratch()

// newScratch returns room for a patch, and then each constant eight times over.
func newScratch() []float32 {
	scratch := Floats(8 * (len(constants) + Terms))
	for i := range 8 * len(constants) {
		scratch[8*Terms+i] = constants[i/8]
	}
	return scratch
}

// span returns the start of some rows, and panics unless data holds them all.
// Nothing reaches the assembly unchecked.
func span(data []float32, rows, cols, stride int) *float32 {
	_ = data[(rows-1)*stride:][cols-1]
	return &data[0]
}

func (o *operands) set(dst, src Matrix, dstCols, srcCols int) {
	o.dst, o.dstStride = span(dst.Data, src.Rows, dstCols, dst.Stride), 4*dst.Stride
	o.src, o.srcStride = span(src.Data, src.Rows, srcCols, src.Stride), 4*src.Stride
	o.rows, o.width = src.Rows, 4*srcCols
}

func activateVector(dst, src Matrix, scale, bias []float32, f Activation) {
	o := operands{a: span(scale, 1, src.Cols, 0), b: span(bias, 1, src.Cols, 0), scratch: &constantsOnly[0]}
	o.set(dst, src, src.Cols, src.Cols)
	switch f {
	case Identity:
		identityAVX2(&o)
	case ReLU:
		reluAVX2(&o)
	case Mish:
		mishAVX2(&o)
	case SiLU:
		siluAVX2(&o)
	}
}

func addVector(dst, src Matrix) {
	var o operands
	o.set(dst, src, src.Cols, src.Cols)
	addAVX2(&o)
}

func poolVector(sums, maxima []float32, src Matrix) {
	o := operands{a: span(sums, 1, src.Cols, 0), b: span(maxima, 1, src.Cols, 0)}
	o.set(src, src, src.Cols, src.Cols)
	poolAVX2(&o)
}

func exponentiateVector(row []float32) float32 {
	var sum float32
	exponentiateAVX2(&operands{dst: &row[0], width: 4 * len(row), a: &sum, scratch: &constantsOnly[0]})
	return sum
}

func multiplyVector(dst, src Matrix, w Weights, add bool) {
	// So many rows stay in the second cache while all panels pass by. The limit
	// also keeps calls short, as assembly cannot be preempted.
	const chunk = 144
	for first := 0; first < src.Rows; first += chunk {
		rows := min(chunk, src.Rows-first)
		multiplyChunk(dst.Slice(first, rows), src.Slice(first, rows), w, add)
	}
}

func multiplyChunk(dst, src Matrix, w Weights, add bool) {
	// A block of few rows leaves the multipliers waiting, so a small remainder
	// shares the rows of the last full block.
	full, rest := src.Rows/blockRows, [2]int{src.Rows % blockRows}
	if rest[0] > 0 && rest[0] < blockRows*2/3 && full > 0 {
		both := blockRows + rest[0]
		full, rest = full-1, [2]int{both / 2, both - both/2}
	}
	blocks := full + min(rest[0], 1) + min(rest[1], 1)

	var o operands
	o.set(dst, src, w.Out, w.In)
	if add {
		o.add = 1
	}
	// Weights come from main memory. While a panel is in use, one further on is
	// fetched at an even pace.
	o.prefetchStep = uintptr((4*Lanes + blocks - 1) / blocks)
	for j := 0; j < w.Out; j += Lanes {
		o.dst, o.src, o.a = &dst.Data[j], &src.Data[0], span(w.Data[j*w.In:], w.In, Lanes, Lanes)
		o.prefetch = uintptr(unsafe.Pointer(o.a)) + uintptr(4*Lanes*w.In)
		if o.rows = full; full > 0 {
			multiplyBlocks(&o, blockRows)
		}
		done := full * blockRows
		for _, rows := range rest {
			if rows > 0 {
				o.dst, o.src, o.rows = &dst.Data[done*dst.Stride+j], &src.Data[done*src.Stride], 1
				multiplyBlocks(&o, rows)
				done += rows
			}
		}
	}
}

func (t Transformer) inputVector(terms, image Matrix, width int) {
	inputAVX2(&operands{
		dst: span(terms.Data, Terms, terms.Cols, terms.Stride), dstStride: 4 * terms.Stride,
		src: span(image.Data, (Patch-1)*width+Patch, terms.Cols, image.Stride), srcStride: 4 * image.Stride,
		line: 4 * width * image.Stride, width: 4 * terms.Cols, scratch: &t.scratch[0],
	})
}

func (t Transformer) outputVector(image Matrix, width, rows, columns int, terms Matrix, add bool) {
	o := operands{
		dst: span(image.Data, (rows-1)*width+columns, terms.Cols, image.Stride), dstStride: 4 * image.Stride,
		src: span(terms.Data, Terms, terms.Cols, terms.Stride), srcStride: 4 * terms.Stride,
		line: 4 * width * image.Stride, width: 4 * terms.Cols, scratch: &t.scratch[0], rows: rows, columns: columns,
	}
	if add {
		outputAddAVX2(&o)
	} else {
		outputAVX2(&o)
	}
}
