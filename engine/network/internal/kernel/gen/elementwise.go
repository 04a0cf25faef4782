package main

import "math"

// Adding rounder rounds a float to a whole number, and leaves that in the low bits.
const rounder constant = 3 << 22

func (a assembler) elementwise() {
	a.activation("identity", func() {})
	a.activation("relu", func() { a.do(maximum, v0, v7, v0) })
	a.activation("mish", func() {
		a.do(minimum, v1, v0, constant(20))
		a.exp()
		a.do(add, v2, v1, constant(2))
		a.do(multiply, v1, v1, v2)
		a.do(add, v2, v1, constant(2))
		a.do(multiply, v0, v0, v1)
		a.do(divide, v0, v0, v2)
	})
	a.activation("silu", a.silu)
	a.each("gate", func(offset int) {
		a.silu()
		a.do(multiply, v0, v0, dst.inColumn(offset))
	})
	a.each("add", func(offset int) { a.do(add, v0, v0, dst.inColumn(offset)) })
	a.kernel("addScaled", func() {
		a.eachRow(func() {
			a.broadcast(v1, first.at(0))
			a.eachVector(func(offset int) { a.multiplyAdd(v0, v1, dst.inColumn(offset)) })
		})
	})
	a.kernel("rotate", a.rotate)
	a.kernel("pool", a.pool)
}

// each makes a kernel that applies f to v0, with a zero in v7.
func (a assembler) each(name string, f func(offset int)) {
	a.kernel(name, func() {
		a.do(xor, v7, v7, v7)
		a.eachRow(func() { a.eachVector(f) })
	})
}

func (a assembler) activation(name string, f func()) {
	a.each(name, func(offset int) {
		a.load(v1, first.inColumn(offset))
		a.multiplyAdd(v0, v1, second.inColumn(offset))
		f()
	})
}

func (a assembler) silu() {
	a.do(subtract, v1, v7, v0)
	a.do(minimum, v1, v1, constant(50))
	a.exp()
	a.do(add, v1, v1, constant(1))
	a.do(divide, v0, v0, v1)
}

// powerOfTwo is the polynomial for 2ʳ, from -1/2 to 1/2, that meets it at
// Chebyshev's points. It is right to 4 in a million.
var powerOfTwo = [...]constant{0.009666368, 0.055921976, 0.24022349, 0.69312103, 1}

// exp replaces v1, which is at most 50, by its exponential, and spoils v2 and
// v3. It stops at exp(-50), since subnormal numbers are slow.
func (a assembler) exp() {
	// eˣ is 2ⁿ·2ʳ, where n is whole and r at most a half.
	a.do(maximum, v1, v1, constant(-50))
	a.do(multiply, v1, v1, constant(math.Log2E))
	a.do(add, v2, v1, rounder)
	a.do(subtract, v3, v2, rounder)
	a.do(subtract, v3, v1, v3)
	a.shiftLeft(v2, 23)
	a.load(v1, powerOfTwo[0])
	for _, c := range powerOfTwo[1:] {
		a.multiplyAdd(v1, v3, c)
	}
	a.do(addIntegers, v1, v1, v2)
}

func (a assembler) rotate() {
	const x, y, cos, sin = v0, v1, v2, v3
	a.eachRow(func() {
		a.eachLine("line", func() {
			a.load(x, dst.inColumn(0))
			a.load(y, dst.inColumn(vectorSize))
			a.load(cos, src.inColumn(0))
			a.load(sin, src.inColumn(vectorSize))
			a.do(multiply, v4, x, cos)
			a.do(multiply, v5, y, sin)
			a.do(subtract, v4, v4, v5)
			a.do(multiply, x, x, sin)
			a.addProduct(x, y, cos)
			a.store(dst.inColumn(0), v4)
			a.store(dst.inColumn(vectorSize), x)
		})
	})
}

func (a assembler) pool() {
	a.eachLine("line", func() {
		a.set(src, field("src"))
		a.advance(src, column)
		a.set(first, field("rows"))
		for i := range vector(2) {
			a.do(xor, i, i, i)
			a.load(v2+i, src.at(int(i)*vectorSize))
		}
		a.label("row")
		for i := range vector(2) {
			a.load(v4, src.at(int(i)*vectorSize))
			a.do(add, i, i, v4)
			a.do(maximum, v2+i, v2+i, v4)
		}
		a.advance(src, field("srcStride"))
		a.advance(first, -1)
		a.jumpIf(first, greater, 0, "row")
		a.set(first, field("first"))
		a.set(second, field("second"))
		for i := range vector(2) {
			a.store(first.inColumn(int(i)*vectorSize), i)
			a.store(second.inColumn(int(i)*vectorSize), v2+i)
		}
	})
}
