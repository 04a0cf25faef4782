package kernel

// A 3x3 convolution is done by Winograd's F(5,3): a tile of 5x5 outputs takes
// 49 products for each pair of channels, in place of 225. Five fits Go boards,
// as 9, 13 and 19 all fall just short of a multiple of it.
const (
	// Tile is the side of a tile of outputs.
	Tile = 5
	// Patch is the side of the inputs that a tile depends on.
	Patch = Tile + 2
	// Terms is the number of products for a tile.
	Terms = Patch * Patch
)

// The terms along one side belong to the points 1/2, ∞, 0, 1, -1, 2 and -2.
var (
	inputTransform = [Patch][Patch]float32{
		{0, 4, 0, -5, 0, 1, 0},
		{0, -2, 4, 2.5, -5, -0.5, 1},
		{-2, 4, 2.5, -5, -0.5, 1, 0},
		{0, 2, -2, -4.5, 0.5, 1, 0},
		{0, -2, 6, -3.5, -1.5, 1, 0},
		{0, 1, -1.5, -2, 1.5, 1, 0},
		{0, -1, 2.5, 0, -2.5, 1, 0},
	}
	filterTransform = [Patch][3]float64{
		{32. / 45, 16. / 45, 8. / 45},
		{0, 0, 1},
		{-1. / 2, 0, 0},
		{-1. / 3, -1. / 3, -1. / 3},
		{1. / 9, -1. / 9, 1. / 9},
		{1. / 36, 2. / 36, 4. / 36},
		{-1. / 60, 2. / 60, -4. / 60},
	}
	outputTransform = [Tile][Patch]float32{
		{1, 0, 1, 1, 1, 1, 1},
		{1. / 2, 0, 0, 1, -1, 2, -2},
		{1. / 4, 0, 0, 1, 1, 4, 4},
		{1. / 8, 0, 0, 1, -1, 8, -8},
		{1. / 16, 1, 0, 1, 1, 16, 16},
	}
)

// TransformFilter turns the nine taps of a filter, row by row, into its terms.
// A tap or a term is a run of weights, all of one length.
func TransformFilter(terms, taps []float32) {
	n := len(taps) / 9
	for at := 0; at < n; at += Lanes {
		for i, f := range &filterTransform {
			var half [3][Lanes]float64
			for y := range half {
				a, b, c := lanes(taps, 3*y*n+at), lanes(taps, (3*y+1)*n+at), lanes(taps, (3*y+2)*n+at)
				for l := range Lanes {
					half[y][l] = f[0]*float64(a[l]) + f[1]*float64(b[l]) + f[2]*float64(c[l])
				}
			}
			for j, g := range &filterTransform {
				term := lanes(terms, (i*Patch+j)*n+at)
				for l := range Lanes {
					term[l] = float32(g[0]*half[0][l] + g[1]*half[1][l] + g[2]*half[2][l])
				}
			}
		}
	}
}

func lanes(data []float32, at int) *[Lanes]float32 { return (*[Lanes]float32)(data[at:]) }

// A Transformer moves tiles to and from their terms. It belongs to one thread.
type Transformer struct{ scratch []float32 }

// NewTransformer returns a Transformer.
func NewTransformer() Transformer { return Transformer{newScratch()} }

// Input sets the rows of terms from the patch at the top left of an image,
// which has a row for each point and is width points wide.
func (t Transformer) Input(terms, image Matrix, width int) {
	if Vector {
		t.inputVector(terms, image, width)
		return
	}
	for c := range terms.Cols {
		var half [Patch][Patch]float32
		for y := range Patch {
			var line [Patch]float32
			for x := range Patch {
				line[x] = image.Data[(y*width+x)*image.Stride+c]
			}
			for i := range Patch {
				half[i][y] = dot(&inputTransform[i], &line)
			}
		}
		for i := range Terms {
			terms.Data[i*terms.Stride+c] = dot(&inputTransform[i%Patch], &half[i/Patch])
		}
	}
}

// Output turns terms into a tile, and writes or adds its first rows and columns
// to the top left of an image.
func (t Transformer) Output(image Matrix, width, rows, columns int, terms Matrix, add bool) {
	if Vector {
		t.outputVector(image, width, rows, columns, terms, add)
		return
	}
	for c := range terms.Cols {
		var half [Tile][Patch]float32
		for i := range Patch {
			var line [Patch]float32
			for j := range Patch {
				line[j] = terms.Data[(i*Patch+j)*terms.Stride+c]
			}
			for y := range Tile {
				half[y][i] = dot(&outputTransform[y], &line)
			}
		}
		for y := range rows {
			for x := range columns {
				at, sum := (y*width+x)*image.Stride+c, dot(&outputTransform[x], &half[y])
				if add {
					sum += image.Data[at]
				}
				image.Data[at] = sum
			}
		}
	}
}

func dot(a, b *[Patch]float32) float32 {
	return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] + a[4]*b[4] + a[5]*b[5] + a[6]*b[6]
}
