package main

import (
	"encoding/binary"
	"slices"
)

// An instruction is some bytes of WebAssembly, or a label, or a jump to one.
type instruction struct {
	code  []byte
	label string
}

const (
	opBlock        = 0x02
	opLoop         = 0x03
	opEnd          = 0x0b
	opBranch       = 0x0c
	opBranchIf     = 0x0d
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLoad         = 0x28
	opLoadByte     = 0x2d
	opConst        = 0x41

	noResult = 0x40
	i32      = 0x7f
	v128     = 0x7b
)

func unsigned(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func signed(n int) (bytes []byte) {
	for ; n < -64 || n >= 64; n >>= 7 {
		bytes = append(bytes, byte(n)|0x80)
	}
	return append(bytes, byte(n)&0x7f)
}

func sized(data []byte) []byte { return append(unsigned(len(data)), data...) }

func list(entries ...[]byte) []byte {
	return append(unsigned(len(entries)), slices.Concat(entries...)...)
}

// structure turns labels and jumps into the loops and blocks that WebAssembly has
// in their place. A loop runs from its label to the last jump back. A block ends at
// its label, and begins with the loop that it is in. Open has the labels of those
// around the instructions, from the outermost.
func structure(instructions []instruction, open []string) (code []byte) {
	var ahead []string
	var pieces [][]instruction
	for len(instructions) > 0 {
		length, first := 1, instructions[0]
		for i, other := range instructions[1:] {
			if first.code == nil && other.label == first.label {
				length = i + 2
			}
		}
		if first.code == nil && length == 1 {
			ahead, code = append(ahead, first.label), append(code, opBlock, noResult)
		}
		pieces, instructions = append(pieces, instructions[:length]), instructions[length:]
	}
	slices.Reverse(ahead)
	open = slices.Concat(open, ahead)
	for _, piece := range pieces {
		switch first := piece[0]; {
		case len(piece) > 1:
			code = slices.Concat(code, []byte{opLoop, noResult}, structure(piece[1:], append(open, first.label)), []byte{opEnd})
		case first.code == nil:
			code, open = append(code, opEnd), open[:len(open)-1]
		case first.label != "":
			code = slices.Concat(code, first.code, unsigned(len(open)-1-slices.Index(open, first.label)))
		default:
			code = append(code, first.code...)
		}
	}
	return code
}

// module links functions of one argument. It imports the memory, and exports
// kernel(index, argument).
func module(bodies [][]byte) []byte {
	const function, table, memory = 0x60, 0x70, 2
	var types, indexes, code [][]byte
	for i, body := range bodies {
		types, indexes, code = append(types, []byte{0}), append(indexes, unsigned(i)), append(code, sized(body))
	}
	dispatch := []byte{0, opLocalGet, 1, opLocalGet, 0, opCallIndirect, 0, 0, opEnd}
	file := []byte("\x00asm\x01\x00\x00\x00")
	for id, section := range [][]byte{
		1:  list([]byte{function, 1, i32, 0}, []byte{function, 2, i32, i32, 0}),
		2:  list(slices.Concat(sized([]byte("gke")), sized([]byte("memory")), []byte{memory, 0, 0})),
		3:  list(append(types, []byte{1})...),
		4:  list(slices.Concat([]byte{table, 1}, unsigned(len(bodies)), unsigned(len(bodies)))),
		7:  list(slices.Concat(sized([]byte("kernel")), []byte{0}, unsigned(len(bodies)))),
		9:  list(append([]byte{0, opConst, 0, opEnd}, list(indexes...)...)),
		10: list(append(code, sized(dispatch))...),
	} {
		if section != nil {
			file = append(append(file, byte(id)), sized(section)...)
		}
	}
	return file
}
