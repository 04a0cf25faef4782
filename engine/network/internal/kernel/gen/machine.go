package main

// A machine has what the smallest target has: eight vectors of eight floats, and
// five words. A target with narrower vectors takes two for one.
type machine interface {
	enter(kernel string)
	leave()

	// A source of a word is a word, a field or an int. The other operand is a word,
	// or a field if the source is none.
	set(to, source any)
	advance(to, source any)
	jumpIf(x any, c condition, source any, label string)
	jump(label string)
	label(name string)

	// A source of a vector is a vector, a memory or a constant.
	load(to vector, source any)
	store(to memory, v vector)
	do(op operation, to, x vector, source any)
	// addProduct sets v to v + x·source, and multiplyAdd to v·x + source. They round once, where they can.
	addProduct(v, x vector, source any)
	multiplyAdd(v, x vector, source any)
	squareRoot(v vector)
	shiftLeft(v vector, bits int)
	// pair puts the low half of each lane of high into the high half of v's, and spoils high.
	pair(v, high vector)
	// fold sets each lane to what op makes of it and the one that is 4, 2 or 1 away,
	// and spoils spare.
	fold(op operation, v, spare vector, distance int)
	broadcast(to vector, from memory)
	storeOne(to memory, v vector)
	prefetch(m memory)
	// warm brings rows into the cache, on a target that cannot prefetch. It spoils src and column.
	warm(start, stride field, rows int)
	// hold keeps the first constants in spare registers, if there are any.
	hold(constants []constant)

	// narrow lets a kernel whose lanes never meet use less of each vector, and returns how many bytes.
	narrow() int

	// blockRows is the most rows that product takes.
	blockRows(rounded bool) int
	product(rows int, rounded bool)
}

const (
	vectorSize = 32 // in bytes
	lineSize   = 2 * vectorSize
	parts      = 4 // of a rounded row, as in product.go
)

type (
	vector    int
	constant  float32 // in every lane
	field     string  // of the operands
	word      int
	operation int
	condition string
)

const (
	v0 vector = iota
	v1
	v2
	v3
	v4
	v5
	v6
	v7
)

// The words are named for their usual work. Only scratch has a value at first.
const (
	src word = iota + 1
	dst
	first
	second
	column
	scratch
)

const (
	add operation = iota
	subtract
	multiply
	divide
	minimum
	maximum // a NaN in the source stays one
	addIntegers
	xor
)

const (
	equal   condition = "EQ"
	less    condition = "LT"
	greater condition = "GT"
)

// A memory is at the sum of one or two words and an offset.
type memory struct {
	base, index word
	offset      int
}

func (w word) at(offset int) memory { return memory{base: w, offset: offset} }

// inColumn is at an offset from the current column of the row at w.
func (w word) inColumn(offset int) memory { return memory{w, column, offset} }

// reduce leaves in each lane what op makes of all, and spoils spare.
func (a assembler) reduce(op operation, v, spare vector) {
	for distance := 4; distance > 0; distance /= 2 {
		a.fold(op, v, spare, distance)
	}
}

// eachLine runs body for each cache line of a row.
func (a assembler) eachLine(label string, body func()) {
	a.set(column, 0)
	a.label(label)
	body()
	a.advance(column, lineSize)
	a.jumpIf(column, less, field("width"), label)
}

// eachRow runs body with src and dst at each row, and first and second at the
// operands of those names.
func (a assembler) eachRow(body func()) {
	a.set(src, field("src"))
	a.set(dst, field("dst"))
	a.set(first, field("first"))
	a.set(second, field("second"))
	a.label("row")
	body()
	a.advance(src, field("srcStride"))
	a.advance(dst, field("dstStride"))
	a.advance(field("rows"), -1)
	a.jumpIf(field("rows"), greater, 0, "row")
}

// eachVector fills a row of dst with what body makes of src in v0.
func (a assembler) eachVector(body func(offset int)) {
	a.eachLine("line", func() {
		for offset := 0; offset < lineSize; offset += vectorSize {
			a.load(v0, src.inColumn(offset))
			body(offset)
			a.store(dst.inColumn(offset), v0)
		}
	})
}
