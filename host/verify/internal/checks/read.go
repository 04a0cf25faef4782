package checks

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

// A report is all that a job said, as it came over the wire, and the question.
type report struct {
	wire.Result
	moves             []candidate
	ownership, policy []float32
	status, territory []int32
	labels            []wire.Label
	text              string

	position goban.Position
	board    *goban.Board
}

type candidate struct {
	wire.Candidate
	variation []wire.Move
	ownership []float32
}

func (j *job) latch() wire.Result {
	return readStruct(j.t.Step("gke_result"), func(r *wire.Result) wire.Code { return j.t.Result(j.handle, j.id, r) })
}

func (in instance) textCall(serial uint32) arrayCall {
	return func(p unsafe.Pointer, n int32) wire.Code { return in.t.ResultText(in.handle, serial, (*byte)(p), n) }
}

func (in instance) text(serial uint32) string {
	return readText(in.t.Step("gke_result_text"), in.textCall(serial))
}

func (in instance) mapCall(serial uint32, which int32) arrayCall {
	return func(p unsafe.Pointer, n int32) wire.Code { return in.t.ResultMap(in.handle, serial, which, p, n) }
}

func (in instance) variationCall(serial uint32, index int32) arrayCall {
	return func(p unsafe.Pointer, n int32) wire.Code {
		c := wire.New[wire.Candidate]()
		return in.t.ResultMove(in.handle, serial, index, c, (*wire.Move)(p), n)
	}
}

// report latches the newest report and reads all its parts.
func (j *job) report() *report { return j.parts(j.latch()) }

func (j *job) parts(head wire.Result) *report {
	t, r := j.t, &report{Result: head, position: j.query.position}
	if min(r.MoveCount, r.LabelCount) < 0 || max(r.MoveCount, r.LabelCount) > wire.MaxList {
		t.blockedf("gke_result: expected counts from 0 to %d, got %d moves and %d labels", wire.MaxList, r.MoveCount, r.LabelCount)
	}
	step := t.Step("gke_result_move")
	for i := range r.MoveCount {
		c := readStruct(step, func(c *wire.Candidate) wire.Code { return t.ResultMove(j.handle, r.Serial, i, c, nil, 0) })
		length := min(step.must(j.variationCall(r.Serial, i)(nil, 0)), wire.MaxList)
		r.moves = append(r.moves, candidate{Candidate: c, variation: readArray[wire.Move](step, length, j.variationCall(r.Serial, i))})
		if c.Has&wire.HasOwnership != 0 {
			r.moves[i].ownership = readMap[float32](j, wire.Result{Serial: r.Serial, Has: c.Has}, wire.MapMoveOwnership+i, wire.HasOwnership)
		}
	}
	step = t.Step("gke_result_label")
	for i := range r.LabelCount {
		r.labels = append(r.labels, readStruct(step, func(l *wire.Label) wire.Code { return t.ResultLabel(j.handle, r.Serial, i, l) }))
	}
	r.ownership = readMap[float32](j, head, wire.MapOwnership, wire.HasOwnership)
	r.status = readMap[int32](j, head, wire.MapStatus, wire.HasStatus)
	r.territory = readMap[int32](j, head, wire.MapTerritory, wire.HasStatus)
	if r.Has&wire.HasPolicy != 0 { // an older engine does not know the map
		r.policy = readMap[float32](j, head, wire.MapPolicy, wire.HasPolicy)
	}
	r.text = j.text(r.Serial)
	r.board = play(r.position)
	return r
}

var mapNames = map[int32]string{wire.MapOwnership: "ownership", wire.MapStatus: "status", wire.MapTerritory: "territory", wire.MapPolicy: "the policy"}

func readMap[E any](j *job, head wire.Result, which int32, bit uint32) []E {
	step := j.t.Step("gke_result_map of %s", cmp.Or(mapNames[which], "a best move's ownership"))
	entries, want := readArray[E](step, wire.MaxBoard*wire.MaxBoard+1, j.mapCall(head.Serial, which)), 0
	if head.Has&bit != 0 {
		want = j.query.position.Size.Area()
	}
	if which == wire.MapPolicy {
		want++
	}
	if len(entries) != want {
		j.t.end(Fail, "Return width * height for a map whose bit is set in `has`, one more for the policy, and 0 for any other.",
			"%s on %v with has = %#x: expected %d entries, got %d", step.what, j.query.position.Size, head.Has, want, len(entries))
	}
	return entries
}

// lines spells out the report, but for its serial.
func (r *report) lines() []string {
	head := r.Result
	head.Serial = 0
	lines := []string{fmt.Sprintf("result %+v", head)}
	for i, c := range r.moves {
		lines = append(lines, fmt.Sprintf("best move %d %+v", i, c))
	}
	for i, value := range r.ownership {
		lines = append(lines, fmt.Sprintf("ownership %v at %s", value, r.vertex(i)))
	}
	if r.policy != nil {
		lines = append(lines, fmt.Sprint("policy ", r.policy))
	}
	for i := range r.status {
		lines = append(lines, fmt.Sprintf("status %d and territory %d at %s", r.status[i], r.territory[i], r.vertex(i)))
	}
	for _, l := range r.labels {
		lines = append(lines, fmt.Sprintf("label %q at %d,%d", goText(l.Text[:]), l.X, l.Y))
	}
	return append(lines, fmt.Sprintf("text %q", r.text))
}

func (r *report) vertex(index int) string {
	return r.position.Size.Vertex(r.position.Size.Point(index))
}

// finished is the header's rule for the end of a game.
func (r *report) finished() bool {
	const both = wire.HasRange | wire.HasBestMoves
	return r.Has&both == both && r.RangeLow == r.RangeHigh && r.MoveCount == 0
}
