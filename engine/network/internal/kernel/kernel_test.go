package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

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
	if !hasVectors() {
		t.Skip("this processor runs plain Go anyway")
	}
	Vector = false
	want := run(rand.New(rand.NewPCG(1, 2)))
	Vector = true
	require.InDeltaSlice(t, want, run(rand.New(rand.NewPCG(1, 2))), tolerance)
}

var rowCounts = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 16, Chunk + 1, 150}

func TestMultiply(t *testing.T) {
	for _, rows := range rowCounts {
		bothWays(t, 1e-5, func(random *rand.Rand) []float32 {
			dst := matrix(random, rows, 32, 1)
			Multiply(dst, matrix(random, rows, 48, 1), Weights{noise(random, 48*32, 1), 48, 32})
			return dst.Data
		})
	}
}

func workspace(widest int) *Workspace { return NewWorkspace(make([]Pair, Chunk*widest/2)) }

func rounded(w Weights) Rounded {
	r := Rounded{Align(make([]Pair, w.In*w.Out/2+Lanes)), Floats(w.Out), w.In, w.Out}
	for j := 0; j < w.Out; j += Lanes {
		r.SetPanel(j, slices.Clone(w.Data[j*w.In:]))
	}
	return r
}

// eachWay runs a test of the plain version, and of the vector version if there is one.
func eachWay(t *testing.T, test func(t *testing.T)) {
	defer func() { Vector = hasVectors() }()
	for _, Vector = range slices.Compact([]bool{false, hasVectors()}) {
		t.Run(fmt.Sprint("vector=", Vector), test)
	}
}

func TestRoundedProductsAreNearThoseOfFloats(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, rows := range rowCounts {
			src, w := matrix(random, rows, 48, 1), Weights{noise(random, 48*32, 1), 48, 32}
			want := Matrix{slices.Clone(src.Data), rows, 48, src.Stride}
			Multiply(want, src, w)
			workspace(48).Multiply(src, src, rounded(w), false)
			require.InDeltaSlice(t, want.Data, src.Data, 1e-3)
		}
	})
}

func TestRoundedProductsAreExactlyThePlainOnes(t *testing.T) {
	for _, rows := range rowCounts[:12] {
		for _, add := range []bool{false, true} {
			bothWays(t, 0, func(random *rand.Rand) []float32 {
				k, dst, vector := workspace(48), matrix(random, rows, 32, 1), Vector
				Vector = false
				k.round(matrix(random, rows, 48, 1))
				Vector = vector
				k.multiply(dst, rounded(Weights{noise(random, 48*32, 1), 48, 32}), add)
				return dst.Data
			})
		}
	}
}

// The largest sums come from a row that is parallel to a column. An overflow would turn their sign.
func TestNoSumOverflows(t *testing.T) {
	shapes := map[string]func(i int) float32{
		"even":        func(int) float32 { return 1 },
		"alternating": func(i int) float32 { return float32(1 - i%2*2) },
		"one":         func(i int) float32 { return float32(1 - min(i, 1)) },
		"one pair":    func(i int) float32 { return float32(1 - min(i&^8, 1)) },
		"sixteen":     func(i int) float32 { return float32(1 - min(i/16, 1)) },
		"one part":    func(i int) float32 { return float32(1 - min(i%parts, 1)) },
		"falling":     func(i int) float32 { return 1 / float32(1+i) },
	}
	eachWay(t, func(t *testing.T) {
		for _, in := range []int{16, 128, 4096, MaxRounded} {
			k := workspace(in)
			for name, shape := range shapes {
				sizes := [Lanes]float32{1, -1, 3, -7, 1e-9, -1e-9, 1e12, -1e12, 1e20, -1e20, 32767, -32768, 65536, 0.1, -0.3}
				src, dst, w := Dense(Floats(4*in), 4, in), Dense(Floats(4*Lanes), 4, Lanes), Weights{Floats(in * Lanes), in, Lanes}
				var squares float64
				for i := range in {
					squares += float64(shape(i) * shape(i))
					for j, size := range sizes {
						w.Data[w.Index(i, j)] = size * shape(i)
					}
					for row := range src.Rows {
						src.Row(row)[i] = sizes[2*row] * shape(i)
					}
				}
				k.Multiply(dst, src, rounded(w), false)
				for row := range dst.Rows {
					for j, got := range dst.Row(row) {
						want := squares * float64(sizes[2*row]) * float64(sizes[j])
						require.InDelta(t, want, got, math.Abs(want)/200, "%s of %d, row %d, column %d", name, in, row, j)
					}
				}
			}
		}
	})
	slack := math.Sqrt(MaxRounded/parts)/2 + 20 // for rounding, and for the error of a float's sum
	require.Less(t, (rowLength+slack)*(columnLength+slack), float64(math.MaxInt32))
}

func TestWhatIsNotFiniteStaysSo(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		w := rounded(Weights{noise(rand.New(rand.NewPCG(1, 2)), Lanes*Lanes, 1), Lanes, Lanes})
		for _, x := range []float64{math.NaN(), math.Inf(-1), 3e38} {
			m := Dense(Floats(2*Lanes), 2, Lanes)
			m.Data[3] = float32(x)
			workspace(Lanes).Multiply(m, m, w, false)
			require.True(t, math.IsNaN(float64(m.Data[0]*0)), "%g became %g", x, m.Data[0])
			require.Equal(t, Floats(Lanes), m.Row(1))
		}
	})
}

func TestActivate(t *testing.T) {
	for _, f := range []Activation{Identity, ReLU, Mish, SiLU} {
		for _, size := range []float32{3, 300} {
			bothWays(t, 2e-6*float64(size), func(random *rand.Rand) []float32 {
				dst := matrix(random, 9, 48, 1)
				Activate(dst, matrix(random, 9, 48, size), noise(random, 48, 1), noise(random, 48, 1), f)
				return dst.Data
			})
		}
	}
}

func TestTheOtherKernels(t *testing.T) {
	for name, run := range map[string]func(dst, src Matrix, numbers []float32){
		"Add":     func(dst, src Matrix, _ []float32) { Add(dst, src) },
		"Gate":    func(dst, src Matrix, _ []float32) { Gate(dst, src) },
		"Rotate":  func(dst, src Matrix, _ []float32) { Rotate(dst, src) },
		"Pool":    func(_, src Matrix, numbers []float32) { Pool(numbers, numbers[48:], src) },
		"Lengths": func(_, src Matrix, numbers []float32) { Lengths(numbers, src, 0.5, 3) },
		"Divide":  Divide,
		"Exponentiate": func(dst, _ Matrix, numbers []float32) {
			dst.Row(1)[5], dst.Row(2)[47] = 90, -1e30
			Exponentiate(numbers, dst)
		},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, 5e-5, func(random *rand.Rand) []float32 {
				dst, src, numbers := matrix(random, 7, 48, 3), matrix(random, 7, 48, 3), noise(random, 96, 9)
				run(dst, src, numbers)
				return slices.Concat(dst.Data, src.Data, numbers)
			})
		})
	}
}

func TestTransformsMakeAConvolution(t *testing.T) {
	defer func() { Vector = hasVectors() }()
	const width, channels = 9, 32
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 4 * Tile * Tile {
		rows, columns, add := 1+i%Tile, 1+i/Tile%Tile, i/(Tile*Tile)%2 == 1
		Vector = hasVectors() && i >= 2*Tile*Tile
		image, out := matrix(random, width*Patch, channels, 1), matrix(random, width*Tile, channels, 1)
		taps := Dense(noise(random, 9*channels*Lanes, 1), 9, channels*Lanes)

		want := Matrix{slices.Clone(out.Data), out.Rows, out.Cols, out.Stride}
		for p := range rows * columns {
			at := p/columns*width + p%columns
			if !add {
				clear(want.Row(at)[:Lanes])
			}
			for j, weight := range taps.Data {
				tap, c := j/taps.Cols, j%taps.Cols/Lanes
				want.Row(at)[j%Lanes] += weight * image.Row(at + tap/3*width + tap%3)[c]
			}
		}

		k, filters, terms := workspace(channels), make([]Rounded, Terms), matrix(random, Terms, channels, 1)
		for t := range filters {
			filters[t] = Rounded{make([]Pair, channels*Lanes/2), Floats(Lanes), channels, Lanes}
		}
		SetFilters(filters, 0, taps, Floats((Terms+1)*taps.Cols))
		k.Input(terms, image, width)
		for t, w := range filters {
			if k.Multiply(terms.Slice(t, 1), terms.Slice(t, 1), w, false); t < Patch && columns < Tile || t%Patch == 0 && rows < Tile {
				terms.Row(t)[0] = float32(math.NaN())
			}
		}
		k.Output(out, width, rows, columns, terms.Columns(0, Lanes), add)
		require.InDeltaSlice(t, want.Data, out.Data, 1e-2, "case %d", i)
	}
}

func TestAMatrixTooSmallPanics(t *testing.T) {
	short, whole := Matrix{Floats(63), 4, Lanes, Lanes}, Dense(Floats(64), 4, Lanes)
	require.Panics(t, func() { Add(short, whole) })
	require.Panics(t, func() { Multiply(whole, short, Weights{Floats(Lanes * Lanes), Lanes, Lanes}) })
	require.Panics(t, func() {
		workspace(Lanes).Multiply(short, whole, rounded(Weights{Floats(Lanes * Lanes), Lanes, Lanes}), false)
	})
}

// BenchmarkPeak multiplies matrices that stay in the first cache, which is as
// fast as the core's multipliers go.
func BenchmarkPeak(b *testing.B) {
	const rows, in, out = 24, 192, 16
	dst, src, w := Dense(Floats(rows*out), rows, out), Dense(Floats(rows*in), rows, in), Weights{Floats(in * out), in, out}
	k, r := workspace(in), rounded(w)
	for name, multiply := range map[string]func(){"float": func() { Multiply(dst, src, w) }, "rounded": func() { k.multiply(dst, r, false) }} {
		b.Run(name, func(b *testing.B) {
			// The best of many short runs is one that nothing interrupted.
			const calls = 20
			best := time.Hour
			for b.Loop() {
				began := time.Now()
				for range calls {
					multiply()
				}
				best = min(best, time.Since(began))
			}
			b.ReportMetric(2*rows*in*out*calls/float64(best), "Gop/s")
		})
	}
}
