package kernel

import (
	"math"
	"runtime"
	"slices"
)

// Weights are a matrix of In rows and Out columns, stored as panels of Lanes
// columns, so that a product reads them from first to last.
type Weights struct {
	Data    []float32
	In, Out int
}

// Index returns the place in Data of row i and column j.
func (w Weights) Index(i, j int) int { return (j/Lanes*w.In+i)*Lanes + j%Lanes }

// Multiply sets dst to src·w.
func Multiply(dst, src Matrix, w Weights) {
	if Vector {
		multiplyVector(dst, src, w)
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
			*(*[4]float32)(dst.Row(i)[j:]) = [4]float32{a, b, c, d}
		}
	}
}

// Large products are of 16-bit numbers, with sums of 32 bits. A sum is taken in
// parts, each over a quarter of the channels. A part of a row of inputs, or of a
// column of weights, is scaled to a length at most, and rounding adds no more
// than √(MaxRounded/parts)/2 to that. By Cauchy and Schwarz, no sum is larger
// than the product of the two lengths, and that is below 2³¹.
//
// With one part, the errors are twice as large. The two lengths give inputs and
// weights about the same share of them.
const (
	parts          = 4 // channel c is in part c%4
	rowLength      = 52000
	columnLength   = 41150
	largestElement = 32760

	// MaxRounded is the most inputs that Rounded weights may have.
	MaxRounded = 1 << 14

	// tiny is added to each square, so that none vanishes in a float.
	tiny = 1e-25
)

// A Pair has two 16-bit numbers: in its low half that of channel c, and in its
// high half that of c+8. So a run of Lanes channels is eight pairs, which two
// vectors make without a shuffle.
type Pair int32

func pair(low, high int32) Pair { return Pair(high<<16 | low&0xffff) }

func (p Pair) split() (low, high int32) { return int32(int16(p)), int32(p >> 16) }

// nearest rounds a number below 2²², by pushing its fraction out of a float.
func nearest(x float32) float32 {
	const rounder = 3 << 22
	return float32(x+rounder) - rounder
}

// Rounded are Weights in 16 bits. A panel has a line for each Pair of rows: first
// those of part 0, and so on.
type Rounded struct {
	Pairs   []Pair    // In·Out/2
	Units   []float32 // what 1 stands for, in each column
	In, Out int
}

// lowChannel returns the channel in the low half of pair p of a row.
func lowChannel(p int) int { return p + p&^7 }

// SetPanel takes a panel of Weights that begins at column j, and leaves it rounded.
func (w Rounded) SetPanel(j int, panel []float32) {
	var factors [Lanes]float32
	units := lanes(w.Units, j)
	for l := range Lanes {
		var squares [parts]float64
		var largest uint32 // without their signs, floats compare as their bits do
		for i := 0; i < w.In; i += parts {
			for part := range squares {
				x := panel[(i+part)*Lanes+l]
				squares[part] += float64(x) * float64(x)
				largest = max(largest, math.Float32bits(x)<<1)
			}
		}
		unit := max(math.Sqrt(slices.Max(squares[:])+tiny*tiny)/columnLength, float64(math.Float32frombits(largest>>1))/largestElement)
		units[l], factors[l] = float32(unit), float32(1/unit)
	}
	n := w.In / 2
	for p := range n {
		low, high := lanes(panel, lowChannel(p)*Lanes), lanes(panel, (lowChannel(p)+8)*Lanes)
		line := (*[Lanes]Pair)(w.Pairs[j*n+(p%parts*n+p)/parts*Lanes:])
		for l, factor := range &factors {
			x, y := nearest(float32(low[l]*factor)), nearest(float32(high[l]*factor))
			line[l], low[l], high[l] = pair(int32(x), int32(y)), x*units[l], y*units[l]
		}
	}
}

// Chunk is the most rows that a product takes at once. They stay in the cache
// while all panels pass by. The limit also keeps calls short, as assembly cannot
// be preempted.
const Chunk = 64

// A Workspace is the memory that the kernels of one thread need.
type Workspace struct {
	scratch []float32
	pairs   []Pair
	units   [Chunk][2 * parts]float32 // for each part, twice to fill a vector
}

// NewWorkspace takes room for Chunk rows of the widest input, as pairs.
func NewWorkspace(pairs []Pair) *Workspace { return &Workspace{scratch: newScratch(), pairs: pairs} }

// Multiply sets dst to src·w, or with add it adds that to dst. A row of dst may
// lie on the same row of src. A row that is not finite gives one that is not.
func (k *Workspace) Multiply(dst, src Matrix, w Rounded, add bool) {
	src.Cols = w.In
	for first := 0; first < src.Rows; first += Chunk {
		rows := min(Chunk, src.Rows-first)
		k.round(src.Slice(first, rows))
		k.multiply(dst.Slice(first, rows), w, add)
	}
}

func (k *Workspace) round(src Matrix) {
	if Vector {
		k.roundVector(src)
		return
	}
	n := src.Cols / 2
	for i := range src.Rows {
		row := src.Row(i)
		for part := range parts {
			var sum, largest float32
			for c := part; c < len(row); c += parts {
				square := row[c]*row[c] + tiny
				sum, largest = sum+square, max(largest, square)
			}
			unit := float32(math.Sqrt(float64(max(sum/rowLength/rowLength, largest/largestElement/largestElement))))
			k.units[i][part] = unit
			for p, factor := part, 1/unit; p < n; p += parts {
				k.pairs[i*n+p] = pair(int32(nearest(row[lowChannel(p)]*factor)), int32(nearest(row[lowChannel(p)+8]*factor)))
			}
		}
	}
}

func (k *Workspace) multiply(dst Matrix, w Rounded, add bool) {
	if Vector {
		k.multiplyVector(dst, w, add)
		return
	}
	n := w.In / 2
	for j := 0; j < w.Out; j += 4 {
		for i := range dst.Rows {
			var totals [4]float32
			row, at := k.pairs[i*n:][:n], j/Lanes*n*Lanes+j%Lanes
			for part, unit := range k.units[i][:parts] {
				var a, b, c, d int32
				for p := part; p < n; p, at = p+parts, at+Lanes {
					x, four := row[p], (*[4]Pair)(w.Pairs[at:])
					a, b, c, d = a+x.times(four[0]), b+x.times(four[1]), c+x.times(four[2]), d+x.times(four[3])
				}
				for l, sum := range [4]int32{a, b, c, d} {
					totals[l] = addProduct(totals[l], float32(sum), unit)
				}
			}
			out := dst.Row(i)[j:]
			for l, total := range totals {
				if total = float32(total * w.Units[j+l]); add {
					total += out[l]
				}
				out[l] = total
			}
		}
	}
}

// addProduct rounds as the assembly does: once, but twice in WebAssembly, which has
// no fused multiply-add.
func addProduct(sum, x, y float32) float32 {
	if runtime.GOARCH == "wasm" {
		return sum + float32(x*y)
	}
	return float32(float64(x)*float64(y) + float64(sum))
}

func (p Pair) times(q Pair) int32 {
	a, b := p.split()
	c, d := q.split()
	return a*c + b*d
}
