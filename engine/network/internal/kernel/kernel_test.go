package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func noise(random *rand.Rand, n int, size float32) []float32 {
	data := Floats(n)
	for i := range data {
		data[i] = size * (2*random.Float32() - 1)
	}
	return data
}

// matrix has gaps between its rows, where a stray write would show.
func matrix(random *rand.Rand, rows, cols int, size float32) Matrix {
	return Matrix{noise(random, (rows+1)*(cols+Lanes), size), rows, cols, cols + Lanes}
}

// bothWays requires that the plain and the vector version give the same floats.
func bothWays(t *testing.T, tolerance float64, run func(random *rand.Rand) []float32) {
	t.Helper()
	if !hasAVX2() {
		t.Skip("this processor lacks AVX2 or FMA")
	}
	Vector = false
	want := run(rand.New(rand.NewPCG(1, 2)))
	Vector = true
	require.InDeltaSlice(t, want, run(rand.New(rand.NewPCG(1, 2))), tolerance)
}

func TestMultiply(t *testing.T) {
	for _, rows := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 16, 145, 300} {
		for _, add := range []bool{false, true} {
			bothWays(t, 1e-5, func(random *rand.Rand) []float32 {
				dst := matrix(random, rows, 32, 1)
				Multiply(dst, matrix(random, rows, 48, 1), Weights{noise(random, 48*32, 1), 48, 32}, add)
				return dst.Data
			})
		}
	}
}

func TestActivate(t *testing.T) {
	for _, f := range []Activation{Identity, ReLU, Mish, SiLU} {
		for _, size := range []float32{3, 300} {
			bothWays(t, 1e-6*float64(size), func(random *rand.Rand) []float32 {
				dst := matrix(random, 9, 48, 1)
				Activate(dst, matrix(random, 9, 48, size), noise(random, 48, 1), noise(random, 48, 1), f)
				return dst.Data
			})
		}
	}
}

func TestAddPoolAndExponentiate(t *testing.T) {
	bothWays(t, 1e-5, func(random *rand.Rand) []float32 {
		m, pooled, row := matrix(random, 7, 32, 1), Floats(64), noise(random, 96, 60)
		Add(m, matrix(random, 7, 32, 1))
		Pool(pooled, pooled[32:], m)
		return slices.Concat([]float32{Exponentiate(row)}, m.Data, pooled, row)
	})
}

func TestTransformsMakeAConvolution(t *testing.T) {
	defer func() { Vector = hasAVX2() }()
	const width, channels = 9, 32
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 4 * Tile * Tile {
		rows, columns, add := 1+i%Tile, 1+i/Tile%Tile, i/(Tile*Tile)%2 == 1
		Vector = hasAVX2() && i >= 2*Tile*Tile
		image, out := matrix(random, width*Patch, channels, 1), matrix(random, width*Tile, channels, 1)
		taps := noise(random, 9*channels, 1)

		want := Matrix{slices.Clone(out.Data), out.Rows, out.Cols, out.Stride}
		for p := range rows * columns {
			at := p/columns*width + p%columns
			if !add {
				clear(want.Row(at))
			}
			for j, weight := range taps {
				tap, c := j/channels, j%channels
				want.Row(at)[c] += weight * image.Row(at + tap/3*width + tap%3)[c]
			}
		}

		transformer, filter, terms := NewTransformer(), Floats(Terms*channels), matrix(random, Terms, channels, 1)
		TransformFilter(filter, taps)
		transformer.Input(terms, image, width)
		for j, weight := range filter {
			terms.Row(j / channels)[j%channels] *= weight
		}
		transformer.Output(out, width, rows, columns, terms, add)
		require.InDeltaSlice(t, want.Data, out.Data, 1e-4, "case %d", i)
	}
}

func TestAMatrixTooSmallPanics(t *testing.T) {
	short, whole := Matrix{Floats(63), 4, Lanes, Lanes}, Dense(Floats(64), 4, Lanes)
	require.Panics(t, func() { Add(short, whole) })
	require.Panics(t, func() { Multiply(whole, short, Weights{Floats(Lanes * Lanes), Lanes, Lanes}, false) })
}

// BenchmarkPeak multiplies matrices that stay in the first cache, which is as
// fast as the core's multipliers go.
func BenchmarkPeak(b *testing.B) {
	const rows, in = 24, 192
	dst, src, w := Dense(Floats(rows*Lanes), rows, Lanes), Dense(Floats(rows*in), rows, in), Weights{Floats(in * Lanes), in, Lanes}
	for b.Loop() {
		Multiply(dst, src, w, false)
	}
	b.ReportMetric(2*rows*in*Lanes*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOPS")
}
