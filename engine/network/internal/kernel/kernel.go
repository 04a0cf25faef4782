// Package kernel holds the inner loops of a network. Each has a version in
// plain Go, which is its definition, and one in assembly, which package gen
// writes for amd64, 386, arm64 and WebAssembly. The widths of all matrices are multiples of
// Lanes.
package kernel

import (
	"math"
	"slices"
	"unsafe"
)

//go:generate go run ./gen

// Lanes is the number of floats in a cache line, and in a panel of Weights.
const Lanes = 16

// Vector says whether the assembly runs. Only tests change it.
var Vector = hasVectors()

// Pad rounds a number of channels up to a multiple of Lanes.
func Pad(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// Floats returns n zeros that begin a cache line.
func Floats(n int) []float32 { return Align(make([]float32, n+Lanes)) }

// Align gives up Lanes elements, so that the rest begin a cache line.
func Align[T float32 | Pair](data []T) []T {
	skip := int(-uintptr(unsafe.Pointer(&data[0])) / 4 % Lanes)
	return data[skip : skip+len(data)-Lanes : skip+len(data)-Lanes]
}

// A Matrix is a view of floats. In a network, rows are points of the board and
// columns are channels.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Dense returns a matrix without gaps at the start of data.
func Dense(data []float32, rows, cols int) Matrix { return Matrix{data[:rows*cols], rows, cols, cols} }

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Slice returns n rows, from row i on.
func (m Matrix) Slice(i, n int) Matrix { return Matrix{m.Data[i*m.Stride:], n, m.Cols, m.Stride} }

// Columns returns n columns, from column j on.
func (m Matrix) Columns(j, n int) Matrix { return Matrix{m.Data[j:], m.Rows, n, m.Stride} }

// An Activation is a function applied to each element.
type Activation uint8

// The activations.
const (
	Identity Activation = iota
	ReLU
	Mish
	SiLU
)

// Activate sets dst to f(src·scale + bias), with a scale and a bias for each
// column. The two matrices may be the same.
func Activate(dst, src Matrix, scale, bias []float32, f Activation) {
	if Vector {
		activateVector(dst, src, scale, bias, f)
		return
	}
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			switch x = x*scale[j] + bias[j]; f {
			case ReLU:
				x = max(x, 0)
			case Mish: // x·tanh(ln(1+eˣ)), with one exponential
				e := exp(min(x, 20))
				x *= e * (e + 2) / (e*(e+2) + 2)
			case SiLU:
				x /= 1 + exp(-x)
			}
			out[j] = x
		}
	}
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

// Add adds src to dst.
func Add(dst, src Matrix) {
	if Vector {
		addVector(dst, src)
		return
	}
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			out[j] += x
		}
	}
}

// addScaled adds factor·src to dst.
func addScaled(dst, src []float32, factor float32) {
	if Vector {
		addScaledVector(Dense(dst, 1, len(src)), Dense(src, 1, len(src)), factor)
		return
	}
	for i, x := range src {
		dst[i] += factor * x
	}
}

// Pool finds the sum and the maximum of each column.
func Pool(sums, maxima []float32, src Matrix) {
	if Vector {
		poolVector(sums, maxima, src)
		return
	}
	clear(sums[:src.Cols])
	copy(maxima, src.Row(0))
	for i := range src.Rows {
		for j, x := range src.Row(i) {
			sums[j], maxima[j] = sums[j]+x, max(maxima[j], x)
		}
	}
}

// Gate multiplies dst by the SiLU of src.
func Gate(dst, src Matrix) {
	if Vector {
		gateVector(dst, src)
		return
	}
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			out[j] *= x / (1 + exp(-x))
		}
	}
}

// Rotate turns points of the plane. Each run of Lanes columns has eight x and
// then their y, and the same run of turns has eight cosines and then their sines.
func Rotate(dst, turns Matrix) {
	if Vector {
		rotateVector(dst, turns)
		return
	}
	const half = Lanes / 2
	for i := range turns.Rows {
		for at := 0; at < turns.Cols; at += Lanes {
			run, turn := lanes(dst.Row(i), at), lanes(turns.Row(i), at)
			for j := range half {
				x, y, cos, sin := run[j], run[half+j], turn[j], turn[half+j]
				run[j], run[half+j] = x*cos-y*sin, x*sin+y*cos
			}
		}
	}
}

// Lengths finds factor·√(epsilon + the sum of squares) for each row.
func Lengths(lengths []float32, src Matrix, factor, epsilon float32) {
	if Vector {
		lengthsVector(lengths, src, factor, epsilon)
		return
	}
	for i := range src.Rows {
		sum := epsilon
		for _, x := range src.Row(i) {
			sum += x * x
		}
		lengths[i] = factor * float32(math.Sqrt(float64(sum)))
	}
}

// Divide sets each row of dst to that of src over its divisor.
func Divide(dst, src Matrix, divisors []float32) {
	if Vector {
		divideVector(dst, src, divisors)
		return
	}
	for i := range src.Rows {
		out, factor := dst.Row(i), 1/divisors[i]
		for j, x := range src.Row(i) {
			out[j] = x * factor
		}
	}
}

// Exponentiate replaces each x by exp(x - the largest of its row), and finds the
// sum of each row. Dividing by that completes a softmax.
func Exponentiate(sums []float32, m Matrix) {
	if Vector {
		exponentiateVector(sums, m)
		return
	}
	for i := range m.Rows {
		row := m.Row(i)
		largest := slices.Max(row)
		sums[i] = 0
		for j, x := range row {
			row[j] = exp(x - largest)
			sums[i] += row[j]
		}
	}
}
