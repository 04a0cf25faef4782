package wire

import (
	"fmt"
	"unsafe"
)

// Err returns nil for success, and else an error that names the function.
func (c Code) Err(function string) error {
	if c >= 0 {
		return nil
	}
	return Refuse(c, "%s returned %d: %s", function, c, c.Text())
}

// FetchText reads a text whole from a function that writes one.
func FetchText(read func(buffer *byte, capacity int32) Code) (string, Code) {
	buffer := make([]byte, 256)
	length := read(&buffer[0], int32(len(buffer)))
	if int(length) >= len(buffer) {
		buffer = make([]byte, min(length, MaxReportText)+1)
		length = read(&buffer[0], int32(len(buffer)))
	}
	if length < 0 {
		return "", length
	}
	return Text(buffer), OK
}

// FetchReport latches a job's newest report and reads all of it.
func FetchReport(abi ABI, h Handle, job Job) (*Report, error) {
	head := New[Result]()
	if err := abi.Result(h, job, head).Err("gke_result"); err != nil {
		return nil, err
	}
	if max(head.MoveCount, head.LabelCount) > MaxList {
		return nil, fmt.Errorf("gke_result counts %d moves and %d labels; the limit is %d", head.MoveCount, head.LabelCount, MaxList)
	}
	f := fetcher{abi: abi, handle: h, serial: head.Serial}
	r := &Report{Result: *head}
	for i := range head.MoveCount {
		r.Lines = append(r.Lines, f.line(i))
	}
	if head.Has&HasOwnership != 0 {
		r.Ownership = fetchMap[float32](&f, MapOwnership)
	}
	if head.Has&HasPolicy != 0 {
		r.Policy = fetchMap[float32](&f, MapPolicy)
	}
	if head.Has&HasStatus != 0 {
		r.Status, r.Territory = fetchMap[int32](&f, MapStatus), fetchMap[int32](&f, MapTerritory)
	}
	for i := range head.LabelCount {
		label := New[Label]()
		f.count("gke_result_label", abi.ResultLabel(h, f.serial, i, label))
		r.Labels = append(r.Labels, *label)
	}
	var code Code
	r.Text, code = FetchText(func(buffer *byte, capacity int32) Code { return abi.ResultText(h, f.serial, buffer, capacity) })
	f.count("gke_result_text", code)
	return r, f.err
}

// A fetcher remembers the first call that failed.
type fetcher struct {
	abi    ABI
	handle Handle
	serial uint32
	err    error
}

func (f *fetcher) count(function string, code Code) int {
	if f.err == nil {
		f.err = code.Err(function)
	}
	return int(max(code, 0))
}

func (f *fetcher) line(index int32) Line {
	candidate := New[Candidate]()
	read := func(into []Move) int {
		return f.count("gke_result_move", f.abi.ResultMove(f.handle, f.serial, index, candidate, &into[0], int32(len(into))))
	}
	variation := make([]Move, 32)
	length := min(read(variation), MaxList)
	if length > len(variation) {
		variation = make([]Move, length)
		read(variation)
	}
	line := Line{Candidate: *candidate, Variation: variation[:length]}
	if line.Has&HasOwnership != 0 {
		line.Ownership = fetchMap[float32](f, MapMoveOwnership+index)
	}
	return line
}

func fetchMap[T float32 | int32](f *fetcher, which int32) []T {
	entries := make([]T, MaxBoard*MaxBoard+1)
	code := f.abi.ResultMap(f.handle, f.serial, which, unsafe.Pointer(&entries[0]), int32(len(entries)))
	return entries[:min(f.count("gke_result_map", code), len(entries))]
}
