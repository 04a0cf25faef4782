package checks

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

var reportChecks = []Check{{
	Name:        "report/empty-at-start",
	Description: "a job starts with an empty report",
	Advice:      "Clear the newest report in gke_start, or a host will show the last position's answer.",
	Run: func(t *T) {
		j, _ := t.analysed()
		r := j.start(t.short()).report()
		empty := &report{Result: wire.Result{Size: r.Size, State: wire.StateWaiting}}
		t.sameReport("before any thread came", empty, r)
	},
}, {
	Name:        "report/serials",
	Description: "each report of an instance has a new serial that is not 0",
	Advice:      "Count the reports of an instance from 1, the empty one of each job too.",
	Run: func(t *T) {
		in, seen := t.ready(), []uint32{0}
		isNew := func(what string, serial uint32) {
			if slices.Contains(seen, serial) {
				t.Failf("%s: expected a serial other than %v, got %d", what, seen, serial)
			}
			seen = append(seen, serial)
		}
		for range 2 {
			j := in.start(t.short())
			isNew("a new job", j.poll().Serial)
			j.stop()
			isNew("a job that is done", in.answer(gkeabi.KindMove, t.easy(goban.Black), quick).poll().Serial)
		}
	},
}, {
	Name:        "report/poll-agrees",
	Description: "gke_poll and gke_result say the same of one report",
	Advice:      "Fill in GkeStatus from the same stored report as GkeResult.",
	Run: func(t *T) {
		in := t.ready()
		for _, kind := range []gkeabi.Kind{gkeabi.KindMove, gkeabi.KindAnalyze} {
			j := in.answer(kind, t.easy(goban.White), quick)
			r, got := j.latch(), j.poll()
			want := wire.Status{Size: got.Size, State: r.State, Serial: r.Serial, Has: r.Has, Move: r.Move, Score: r.Score, Nodes: r.Nodes}
			if got != want {
				t.Failf("gke_poll: expected %+v, got %+v", want, got)
			}
		}
	},
}, {
	Name:        "report/latch",
	Description: "a latched report stays whole during a job and across gke_start",
	Advice:      "Copy the report in gke_result, and let only the next gke_result replace that copy.",
	Run: func(t *T) {
		j, before := t.analysed()
		next := j.running()
		t.Step("gke_result_text of the latched report, after gke_start").succeeds(j.textCall(before.Serial)(nil, 0))
		t.sameReport("latched before gke_start", before, j.parts(before.Result))
		next.watch(func(wire.Status) {})
		early := next.report()
		next.watch(func(wire.Status) {})
		next.halt()
		t.sameReport("latched during the job", early, next.parts(early.Result))
	},
}, {
	Name:        "report/stale-serial",
	Description: "the parts of any report but the latched one are GKE_E_STALE",
	Advice:      "Compare the serial with that of the latched report in all four gke_result_* functions.",
	Run: func(t *T) {
		j := t.ready().answer(gkeabi.KindAnalyze, t.opening(), quick)
		stale := func(what string, serial uint32) {
			for _, c := range j.everyCall(j.handle, j.id, serial) {
				if c.isPart {
					t.Step("%s with %s", c.name, what).gives(wire.EStale, c.call(newStruct(c.size).pointer()))
				}
			}
		}
		stale("a serial from gke_poll, before any gke_result", j.poll().Serial)
		old := j.latch()
		j = j.answer(gkeabi.KindAnalyze, t.opening(), quick)
		stale("the serial of a report that is not latched yet", j.poll().Serial)
		j.latch()
		stale("an earlier serial", old.Serial)
		stale("serial 0", 0)
	},
}, {
	Name:        "report/index",
	Description: "an index outside the best moves or the labels is GKE_E_INDEX",
	Advice:      "Test 0 <= index < move_count, and likewise label_count.",
	Run: func(t *T) {
		j, r := t.analysed()
		for _, i := range []int32{-1, r.MoveCount, math.MaxInt32} {
			t.Step("gke_result_move with index %d of %d", i, r.MoveCount).gives(wire.EIndex, j.variationCall(r.Serial, i)(nil, 0))
		}
		for _, i := range []int32{-1, r.LabelCount, math.MaxInt32} {
			l := wire.New[wire.Label]()
			t.Step("gke_result_label with index %d of %d", i, r.LabelCount).gives(wire.EIndex, t.ResultLabel(j.handle, r.Serial, i, l))
		}
	},
}, {
	Name:        "report/unknown-map",
	Description: "an unknown map is GKE_E_UNSUPPORTED",
	Advice:      "Return 0 only for a map that you know and the report lacks.",
	Run: func(t *T) {
		j, r := t.analysed()
		for _, which := range []int32{0, -1, 257} {
			t.Step("gke_result_map of map %d", which).gives(wire.EUnsupported, j.mapCall(r.Serial, which)(newBuffer(4).pointer(), 1))
		}
	},
}, {
	Name:        "report/has-bits",
	Description: "a field whose bit is clear is 0",
	Advice:      "Set the GKE_HAS_* bit of all that you know, and leave the rest 0.",
	Run: eachSample(func(t *T, r *report) {
		unknown := func(has, bit uint32, field string, value float32) {
			if has&bit == 0 && value != 0 {
				t.Failf("%s with has = %#x: expected 0, got %v", field, has, value)
			}
		}
		unknown(r.Has, wire.HasScore, "score", r.Score)
		unknown(r.Has, wire.HasRange, "range_low", r.RangeLow)
		unknown(r.Has, wire.HasRange, "range_high", r.RangeHigh)
		unknown(r.Has, wire.HasWinRate, "win_rate", r.WinRate)
		unknown(r.Has, wire.HasBestMoves, "move_count", float32(r.MoveCount))
		unknown(r.Has, wire.HasScoreStdev, "score_stdev", r.ScoreStdev)
		for _, c := range r.moves {
			unknown(c.Has, wire.HasPrior, "a best move's prior", c.Prior)
			unknown(c.Has, wire.HasLCB, "a best move's lcb", c.Lcb)
			unknown(c.Has, wire.HasScoreStdev, "a best move's score_stdev", c.ScoreStdev)
			unknown(c.Has, wire.HasScore, "a best move's score", c.Score)
			unknown(c.Has, wire.HasWinRate, "a best move's win_rate", c.WinRate)
			unknown(c.Has, wire.HasValue, "a best move's value", c.Value)
		}
	}),
}, {
	Name:        "report/ranges",
	Description: "numbers are finite, win rates 0 to 1, ownership -1 to 1, and the score within its range",
	Advice:      "Scale each number as gke.h says, and mind divisions by zero when nothing was searched.",
	Run: eachSample(func(t *T, r *report) {
		finite := func(field string, value float32) { t.within(field, float64(value), -math.MaxFloat32, math.MaxFloat32) }
		finite("score", r.Score)
		finite("range_low", r.RangeLow)
		t.within("range_high", float64(r.RangeHigh), float64(r.RangeLow), math.MaxFloat32)
		if r.Has&wire.HasScore != 0 && r.Has&wire.HasRange != 0 {
			t.within("the score, by its range", float64(r.Score), float64(r.RangeLow), float64(r.RangeHigh))
		}
		t.within("win_rate", float64(r.WinRate), 0, 1)
		t.within("score_stdev", float64(r.ScoreStdev), 0, math.MaxFloat32)
		for _, c := range r.moves {
			t.within("a best move's prior", float64(c.Prior), 0, 1)
			t.within("a best move's lcb", float64(c.Lcb), 0, 1)
			t.within("a best move's score_stdev", float64(c.ScoreStdev), 0, math.MaxFloat32)
			t.within("a best move's win_rate", float64(c.WinRate), 0, 1)
			finite("a best move's score", c.Score)
			finite("a best move's value", c.Value)
		}
		for i, value := range r.ownership {
			t.within("ownership at "+r.vertex(i), float64(value), -1, 1)
		}
	}),
}, {
	Name:        "report/best-moves",
	Description: "best moves are legal plays or passes by the side to move, each listed once",
	Advice:      "List only legal moves, in the colour of the side to move.",
	Run: eachSample(func(t *T, r *report) {
		if r.Move != (wire.Move{}) {
			t.legalMove("the report's move", r)
		}
		for i, c := range r.moves {
			t.legal(fmt.Sprint("best move ", i), r, c.Move)
			if slices.ContainsFunc(r.moves[:i], func(other candidate) bool { return other.Move == c.Move }) {
				t.Failf("best move %d: expected a new move, got %+v again", i, c.Move)
			}
		}
	}),
}, {
	Name:        "report/variations",
	Description: "each variation can be played after its move",
	Advice:      "Give the plays and passes that follow the move, without the move itself, each with its colour.",
	Run: eachSample(func(t *T, r *report) {
		for i, c := range r.moves {
			board := r.board.Clone()
			for n, m := range slices.Concat([]wire.Move{c.Move}, c.variation) {
				move, ok := asTurn(m)
				if !ok {
					t.Failf("move %d of variation %d: expected a play, or a pass at 0,0, got %+v", n, i, m)
				}
				if err := board.Apply(move); err != nil {
					t.Failf("move %d of variation %d: expected a move that can be played, but %v", n, i, err)
				}
			}
		}
	}),
}, {
	Name:        "report/labels",
	Description: "labels stand on the board and have a text",
	Advice:      "Give each label a point of the board, and 1 to 15 bytes of UTF-8 with a NUL.",
	Run: eachSample(func(t *T, r *report) {
		for i, l := range r.labels {
			text := t.fieldText("a label's text", l.Text[:])
			if text == "" || !r.position.Size.Contains(at(int(l.X), int(l.Y))) {
				t.Failf("label %d: expected a text on the board, got %q at %d,%d", i, text, l.X, l.Y)
			}
		}
	}),
}, {
	Name:        "report/text",
	Description: "the explanation is UTF-8 whose lines end in a bare newline",
	Advice:      `Convert the text to UTF-8, and end lines with "\n" on Windows too.`,
	Run: eachSample(func(t *T, r *report) {
		if !utf8.ValidString(r.text) || slices.ContainsFunc([]byte(r.text), func(c byte) bool { return c == 0 || c == '\r' }) {
			t.Failf("gke_result_text: expected UTF-8 with no NUL or CR, got %.200q", r.text)
		}
	}),
}}

// sampled returns reports of each kind of job, for the checks of their form.
// The first is a thorough analysis of the opening.
func (t *T) sampled() []*report {
	if t.samples == nil {
		in, middle := t.ready(), randomGame(t.emptyBoard(), t.side()*t.side()/2, t.rand)
		samples := []*report{
			in.ask(gkeabi.KindAnalyze, t.opening(), thorough),
			in.ask(gkeabi.KindAnalyze, middle, quick),
			in.ask(gkeabi.KindMove, middle, quick),
			in.ask(gkeabi.KindScore, t.easy(goban.Black), quick),
		}
		if t.side() >= smallSide {
			d := t.lopsided().withDeadStone().withNeutralPoint()
			samples = append(samples, in.ask(gkeabi.KindAnalyze, d.position(goban.White), quick), in.ask(gkeabi.KindScore, d.over(), thorough))
		}
		t.samples = samples
	}
	return t.samples
}

func eachSample(judge func(*T, *report)) func(*T) {
	return func(t *T) {
		for _, r := range t.sampled() {
			judge(t, r)
		}
	}
}

func (t *T) sameReport(when string, want, got *report) {
	if text, differ := (&Transcript{Lines: got.lines()}).Difference(&Transcript{Lines: want.lines()}); differ {
		t.Failf("the report %s: %s", when, text)
	}
}
