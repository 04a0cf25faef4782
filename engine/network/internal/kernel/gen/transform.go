package main

import (
	"fmt"
	"math"
)

const tile, patch = 5, 7

// points are the positive ones of winograd.go.
var points = [3]float64{9. / 16, 19. / 16, 7. / 2}

// ahead is how many bytes early a transform asks for its memory. The terms are
// more streams than the processor follows by itself.
const ahead = 64

// A transform takes one vector of channels at a time, first along one axis into the
// scratch and then along the other. It factors the matrices of winograd.go.
func (a assembler) transforms() {
	a.kernel("input", a.input)
	a.kernel("output", func() { a.output(false) })
	a.kernel("outputAdd", func() { a.output(true) })
}

// The words of a transform hold the start of a line, and the step along it.
const line, stride = first, second

func halfway(i, j int) memory { return scratch.at(vectorSize * (i*patch + j)) }

// fma adds x times a vector to another.
func (a assembler) fma(to vector, x constant, from vector) { a.addProduct(to, from, x) }

func (a assembler) eachFewChannels(body func()) {
	size := a.narrow()
	a.label("channels")
	body()
	a.advance(field("width"), -size)
	a.jumpIf(field("width"), equal, 0, "done")
	a.advance(field("src"), size)
	a.advance(field("dst"), size)
	a.jump("channels")
	a.label("done")
}

func (a assembler) input() {
	a.warm("dst", "dstStride", patch*patch)
	a.eachFewChannels(func() {
		a.set(line, field("src"))
		a.set(stride, field("srcStride"))
		for y := range patch {
			a.set(src, line)
			a.advance(line, field("line"))
			for x := range vector(patch) {
				a.load(v6-x, src.at(0))
				a.advance(src, stride)
			}
			a.inputLine(func(i int, v vector) { a.store(halfway(i, y), v) })
		}
		a.set(dst, field("dst"))
		a.set(stride, field("dstStride"))
		for i := range patch {
			for y := range patch {
				a.load(v6-vector(y), halfway(i, y))
			}
			a.inputLine(func(_ int, v vector) {
				a.store(dst.at(0), v)
				a.prefetch(dst.at(ahead))
				a.advance(dst, stride)
			})
		}
	})
}

// inputLine turns the inputs in v6 to v0 into terms, and stores them in order.
func (a assembler) inputLine(store func(term int, v vector)) {
	p, q, r := points[0]*points[0], points[1]*points[1], points[2]*points[2]
	a.load(v7, v6)
	a.fma(v7, constant(-p-q-r), v4)
	a.fma(v7, constant(p*q+q*r+r*p), v2)
	a.fma(v7, constant(-p*q*r), v0)
	store(0, v7)
	// A point and its negative share an even and an odd part.
	const even, odd = v0, v7
	for i, others := range [][2]float64{{q, r}, {p, r}, {p, q}} {
		for j, part := range []vector{even, odd} {
			a.load(part, v6-vector(j))
			a.fma(part, constant(-others[0]-others[1]), v4-vector(j))
			a.fma(part, constant(others[0]*others[1]), v2-vector(j))
		}
		a.fma(even, constant(points[i]), odd)
		store(1+2*i, even)
		a.fma(even, constant(-2*points[i]), odd)
		store(2+2*i, even)
	}
}

func (a assembler) output(adds bool) {
	a.warm("src", "srcStride", patch*patch)
	a.set(column, field("columns"))
	a.eachFewChannels(func() {
		a.set(src, field("src"))
		a.set(stride, field("srcStride"))
		for i := range patch {
			for j := range vector(patch) {
				a.load(j, src.at(0))
				a.prefetch(src.at(ahead))
				a.advance(src, stride)
			}
			a.outputLine(func(y int, v vector) { a.store(halfway(y, i), v) })
		}
		a.set(line, field("dst"))
		a.set(stride, field("dstStride"))
		for y := range tile {
			a.set(dst, line)
			a.advance(line, field("line"))
			for i := range patch {
				a.load(vector(i), halfway(y, i))
			}
			end := fmt.Sprint("line", y)
			a.outputLine(func(x int, v vector) {
				if adds {
					a.do(add, v, v, dst.at(0))
				}
				a.store(dst.at(0), v)
				a.prefetch(dst.at(ahead))
				if x < tile-1 {
					a.jumpIf(column, equal, x+1, end)
					a.advance(dst, stride)
				}
			})
			a.label(end)
			a.jumpIf(field("rows"), equal, y+1, "next")
		}
		a.label("next")
	})
}

// outputLine turns the terms in v0 to v6 into outputs, and stores them in order.
func (a assembler) outputLine(store func(output int, v vector)) {
	// Even powers take the sum for a point and its negative, and odd ones the difference.
	sums, differences := [3]vector{v7, v1, v3}, [3]vector{v2, v4, v6}
	for i, v := range differences {
		a.do(add, sums[i], v-1, v)
		a.do(subtract, v, v-1, v)
		a.do(add, v0, v0, sums[i])
	}
	for power := tile - 1; power > 0; power-- {
		for i, v := range [2][3]vector{sums, differences}[power%2] {
			if x := constant(math.Pow(points[i], float64(power))); i == 0 {
				a.do(multiply, v5, v, x)
			} else {
				a.fma(v5, x, v)
			}
		}
		store(tile-1-power, v5)
	}
	store(tile-1, v0)
}
