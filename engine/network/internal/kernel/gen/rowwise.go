package main

// These kernels write or read a number for each row, in the operand first.
func (a assembler) rowwise() {
	a.kernel("lengths", a.lengths)
	a.kernel("divide", func() {
		a.eachRow(func() {
			a.broadcast(v0, first.at(0))
			a.advance(first, 4)
			a.reciprocal(v1, v0)
			a.eachVector(func(int) { a.do(multiply, v0, v0, v1) })
		})
	})
	a.kernel("units", a.units)
	a.kernel("round", a.round)
	a.kernel("exponentiate", a.exponentiate)
}

func (a assembler) reciprocal(to, x vector) {
	a.load(to, constant(1))
	a.do(divide, to, to, x)
}

// tiny begins a sum of squares, which then never becomes subnormal. It is that of product.go.
const tiny constant = 1e-25

// lengths has the factor and the epsilon in second.
func (a assembler) lengths() {
	a.eachRow(func() {
		a.load(v0, tiny)
		a.load(v1, v0)
		a.eachLine("line", func() {
			for i := range vector(2) {
				a.load(v2, src.inColumn(int(i)*vectorSize))
				a.addProduct(i, v2, v2)
			}
		})
		a.do(add, v0, v0, v1)
		a.reduce(add, v0, v1)
		a.broadcast(v1, second.at(4))
		a.do(add, v0, v0, v1)
		a.squareRoot(v0)
		a.broadcast(v1, second.at(0))
		a.do(multiply, v0, v0, v1)
		a.storeOne(first.at(0), v0)
		a.advance(first, 4)
	})
}

// units writes a vector for each row, whose lane i is for part i%4. In second it
// has the factors for the sum of squares and for the largest square.
func (a assembler) units() {
	const sum, largest = v0, v2 // each with the next vector
	a.eachRow(func() {
		for v := range v4 {
			a.load(v, tiny)
		}
		a.eachLine("line", func() {
			for i := range vector(2) {
				a.load(v4, src.inColumn(int(i)*vectorSize))
				a.load(v5, tiny)
				a.addProduct(v5, v4, v4)
				a.do(add, sum+i, sum+i, v5)
				a.do(maximum, largest+i, largest+i, v5)
			}
		})
		for i, op := range []operation{add, maximum} {
			v := []vector{sum, largest}[i]
			a.do(op, v, v, v+1)
			a.fold(op, v, v+1, parts)
			a.broadcast(v+1, second.at(4*i))
			a.do(multiply, v, v, v+1)
		}
		a.do(maximum, sum, largest, sum)
		a.squareRoot(sum)
		a.store(first.at(0), sum)
		a.advance(first, vectorSize)
	})
}

// round writes rows without gaps, and needs a dstStride of zero.
func (a assembler) round() {
	a.load(v3, rounder)
	a.eachRow(func() {
		a.load(v0, first.at(0))
		a.advance(first, vectorSize)
		a.reciprocal(v2, v0)
		a.eachLine("line", func() {
			for i := range vector(2) {
				a.load(i, src.inColumn(int(i)*vectorSize))
				a.multiplyAdd(i, v2, v3)
			}
			a.pair(v0, v1)
			a.store(dst.at(0), v0)
			a.advance(dst, vectorSize)
		})
	})
}

func (a assembler) exponentiate() {
	const largest, sum = v0, v4
	a.eachRow(func() {
		a.load(largest, dst.at(0))
		a.load(v1, largest)
		a.eachLine("largest", func() {
			a.do(maximum, largest, largest, dst.inColumn(0))
			a.do(maximum, v1, v1, dst.inColumn(vectorSize))
		})
		a.do(maximum, largest, largest, v1)
		a.reduce(maximum, largest, v1)
		a.do(xor, sum, sum, sum)
		a.eachLine("line", func() {
			for offset := 0; offset < lineSize; offset += vectorSize {
				a.load(v1, dst.inColumn(offset))
				a.do(subtract, v1, v1, largest)
				a.exp()
				a.store(dst.inColumn(offset), v1)
				a.do(add, sum, sum, v1)
			}
		})
		a.reduce(add, sum, v1)
		a.storeOne(first.at(0), sum)
		a.advance(first, 4)
	})
}
