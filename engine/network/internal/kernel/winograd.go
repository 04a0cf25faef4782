package kernel

import (
	"math"
	"slices"
)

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

// The terms along one side belong to these points. Whole numbers and halves would
// save a few operations, but make rounding errors 1.6 times as large.
// Powers fall along a side, so the point 0 serves only the last output.
var points = [Patch]float64{0, 9. / 16, -9. / 16, 19. / 16, -19. / 16, 7. / 2, -7. / 2}

var inputTransform, filterTransform, outputTransform = transforms()

func transforms() (input [Patch][Patch]float32, filter [Patch][3]float32, output [Tile][Patch]float32) {
	for t, p := range points {
		// The polynomial whose roots are the other points, and its value at p.
		polynomial, value := [Patch]float64{1}, 1.0
		for _, q := range slices.Concat(points[:t], points[t+1:]) {
			lower := 0.0
			for i, c := range polynomial {
				polynomial[i], lower = lower-q*c, c
			}
			value *= p - q
		}
		for i, c := range polynomial {
			input[t][Patch-1-i] = float32(c)
		}
		for i := range filter[t] {
			filter[t][2-i] = float32(math.Pow(p, float64(i)) / value)
		}
		for i := range output {
			output[Tile-1-i][t] = float32(math.Pow(p, float64(i)))
		}
	}
	return input, filter, output
}

// feedback says how much of the error in weight s along one side, once that is
// rounded, weight t should take on to make up for it best. The terms are far from
// independent, so this halves what their errors do to a tile.
var feedback = func() (share [Patch][Patch]float64) {
	var harm [Patch][Patch]float64 // the mean square error of a tile, as a quadratic form
	for t := range Patch {
		for s := range Patch {
			var outputs, inputs float64
			for _, row := range outputTransform {
				outputs += float64(row[t]) * float64(row[s])
			}
			for i, x := range inputTransform[t] {
				for j, y := range inputTransform[s] {
					inputs += math.Ldexp(float64(x)*float64(y), -max(i-j, j-i)) // neighbours correlate by a half
				}
			}
			harm[t][s] = outputs * inputs
		}
	}
	for t := Patch - 1; t >= 0; t-- { // complete the squares
		for s := range t + 1 {
			share[t][s] = harm[t][s] / harm[t][t]
		}
		for s := range t {
			for r := range t {
				harm[s][r] -= share[t][s] * harm[t][r]
			}
		}
	}
	return share
}()

// SetFilters takes one panel of 3x3 filters, which begins at column j, into the
// weights of each term. A row of taps is a panel. Room has Terms+1 times its size.
func SetFilters(terms []Rounded, j int, taps Matrix, room []float32) {
	missed := Dense(room, Terms+1, taps.Cols)
	aim := missed.Row(Terms)
	for t, w := range terms {
		exact := missed.Row(t)
		clear(exact)
		for tap := range taps.Rows {
			addScaled(exact, taps.Row(tap), filterTransform[t/Patch][tap%3]*filterTransform[t%Patch][tap/3])
		}
		copy(aim, exact)
		for s := range t {
			if share := feedback[t/Patch][s/Patch] * feedback[t%Patch][s%Patch]; share != 0 {
				addScaled(aim, missed.Row(s), float32(share))
			}
		}
		w.SetPanel(j, aim)
		addScaled(exact, aim, -1)
	}
}

func lanes(data []float32, at int) *[Lanes]float32 { return (*[Lanes]float32)(data[at:]) }

// Input sets the rows of terms from the patch at the top left of an image,
// which has a row for each point and is width points wide.
func (k *Workspace) Input(terms, image Matrix, width int) {
	if Vector {
		k.inputVector(terms, image, width)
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
// to the top left of an image. Without the last column, it ignores the first Patch
// terms. Without the last row, it ignores every term that Patch divides.
func (k *Workspace) Output(image Matrix, width, rows, columns int, terms Matrix, add bool) {
	if Vector {
		k.outputVector(image, width, rows, columns, terms, add)
		return
	}
	for c := range terms.Cols {
		var half [Tile][Patch]float32
		for i := range Patch {
			var line [Patch]float32
			for j := range Patch {
				if (i > 0 || columns == Tile) && (j > 0 || rows == Tile) {
					line[j] = terms.Data[(i*Patch+j)*terms.Stride+c]
				}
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
