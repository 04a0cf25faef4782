package wasmfile

import (
	"encoding/binary"
	"errors"
	"slices"
)

// JoinData makes a module smaller to download. Go's linker leaves out each short run
// of zeros, but the addresses of so many pieces compress much worse than the zeros.
func (f *File) JoinData() error {
	const longestGap = 1 << 10
	var pieces []byte
	var count, end uint64
	var head, piece []byte
	flush := func() {
		if head != nil {
			pieces, count = appendSized(append(pieces, head...), piece), count+1
		}
	}
	data := f.section(dataSection)
	err := data.each(func(r *reader) {
		before := r.rest
		kind, op, address, last := r.number(), r.number(), r.number(), r.number()
		if kind != 0 || op != opI32Const || last != opEnd {
			r.err = errors.New("this release of Go lays out its data in a way that gke does not know")
		}
		if head == nil || address < end || address > end+longestGap {
			flush()
			head, piece, end = slices.Clone(before[:len(before)-len(r.rest)]), nil, address
		}
		bytes := r.sized()
		piece, end = append(append(piece, make([]byte, address-end)...), bytes...), address+uint64(len(bytes))
	})
	flush()
	data.data = append(binary.AppendUvarint(nil, count), pieces...)
	return err
}
