// Package kernel holds the inner loops of a network. Each has a version in
// plain Go, which is its definition, and one for AVX2 with FMA, which package
// gen writes for amd64 and 386. The widths of all matrices are multiples of
// Lanes.
package kernel

import (
	"math"
	"unsafe"
)

//go:generate go run ./gen

// Lanes is the number of floats in a cache line, and in a panel of Weights.
const Lanes = 16

// Vector says whether the assembly runs. Only tests change it.
var Vector = hasAVX2()

// Pad rounds a number of channels up to a multiple of Lanes.
func Pad(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// Floats returns n zeros that begin a cache line.
func Floats(n int) []float32 { return Align(make([]float32, n+Lanes)) }

// Align gives up Lanes floats, so that the rest begin a cache line.
func Align(data []float32) []float32 {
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

// Exponentiate replaces each x by exp(x - the largest), and returns their sum.
// Dividing by that completes a softmax.
func Exponentiate(row []float32) (sum float32) {
	if Vector {
		return exponentiateVector(row)
	}
	largest := row[0]
	for _, x := range row {
		largest = max(largest, x)
	}
	for i, x := range row {
		row[i] = exp(x - largest)
		sum += row[i]
	}
	return sum
}

// Weights are a matrix of In rows and Out columns, stored as panels of Lanes
// columns, so that a product reads them from first to last.
type Weights struct {
	Data    []float32
	In, Out int
}

// Index returns the place in Data of row i and column j.
func (w Weights) Index(i, j int) int { return (j/Lanes*w.In+i)*Lanes + j%Lanes }

// Multiply sets dst to src·w, or with add it adds that to dst.
func Multiply(dst, src Matrix, w Weights, add bool) {
	if Vector {
		multiplyVector(dst, src, w, add)
		return
	}
	for j := 0; j < w.Out; j += 4 {
		column := w.Data[w.Index(0, j):]
		for i := range src.Rows {
			var a, b, c, d float32
			for k, x := range src.Row(i)[:w.In] {
				four := (*[4]float32)(column[k*Lanes:])
				a, b, c, d = a+x*four[0], b+x*four[1], c+x*four[2], d+x*four[3]
			}
			out := (*[4]float32)(dst.Row(i)[j:])
			if add {
				a, b, c, d = a+out[0], b+out[1], c+out[2], d+out[3]
			}
			*out = [4]float32{a, b, c, d}
		}
	}
}
