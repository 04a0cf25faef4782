package checks

import (
	"fmt"
	"unsafe"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

var judgeChecks = []Check{{
	Name:        "feature/judge",
	Description: "gke_judge gives the stones, prisoners, legal moves, handicap points and count, as claimed",
	Advice:      "Export gke_judge and apply the rules as gke.h says there, or do not claim the feature judge.",
	Needs:       needs(gkeabi.FeatureJudge),
	Run: func(t *T) {
		for _, size := range []goban.Size{goban.Square(2), {Width: 9, Height: 7}, goban.Square(9), goban.Square(13), goban.Square(25)} {
			for _, rules := range []goban.Rules{goban.Japanese, goban.AGA, goban.TrompTaylor} {
				start := goban.Position{Size: size, Rules: rules, Handicap: t.rand.IntN(min(size.Area(), 11)), Prisoners: goban.Prisoners{ByWhite: 2}}
				t.judges(randomGame(start, min(2*size.Area(), 200), t.rand), nil, false)
			}
		}
		for stones := range 11 {
			t.judges(goban.Position{Size: goban.Square(19), Handicap: stones}, nil, false)
		}
		d := t.lopsided()
		t.judges(d.koTaken(goban.Japanese), nil, false)
		t.judges(t.lopsided().koTaken(goban.Chinese).With(goban.White.Pass(), goban.Black.Pass()), nil, false)
		for _, rules := range []goban.Rules{goban.Japanese, goban.Chinese, goban.AGA} {
			p := t.lopsided().withDeadStone().over()
			p.Rules, p.Handicap = rules, 4
			t.judges(p, []goban.Point{d.grave()}, true)
		}
	},
}, {
	Name:        "memory/judge",
	Description: "gke_judge keeps to its capacity, and refuses bad arguments without writing",
	Advice:      "Check every argument of gke_judge before you write to any, and write no more than capacity entries.",
	Needs:       needs(gkeabi.FeatureJudge),
	Run: func(t *T) {
		request, _ := wire.EncodeJudging(t.emptyBoard(), nil)
		area := wire.Code(t.side() * t.side())
		for _, c := range []struct {
			what            string
			request         *wire.Request
			item            wire.Move
			count, capacity int32
			want            wire.Code
		}{
			{"capacity 0", &request, wire.Move{}, 0, 0, area},
			{"capacity 3", &request, wire.Move{}, 0, 3, area},
			{"capacity -1", &request, wire.Move{}, 0, -1, wire.EArgument},
			{"count -1", &request, wire.Move{}, -1, 3, wire.EArgument},
			{"a null request", nil, wire.Move{}, 0, 3, wire.EArgument},
			{"a request of size 0", &wire.Request{}, wire.Move{}, 0, 3, wire.ESize},
			{"an item of kind 257", &request, wire.Move{Kind: 257, Color: black}, 1, 3, wire.EUnsupported},
			{"a dead stone off the board", &request, wire.Move{Kind: wire.MoveDead, X: -1}, 1, 3, wire.EPosition},
		} {
			step, points, judgement := t.Step("gke_judge with %s", c.what), newBuffer(12), wire.New[wire.Judgement]()
			step.gives(c.want, t.Judge(c.request, &c.item, c.count, judgement, (*int32)(points.pointer()), c.capacity))
			if c.want < 0 {
				c.capacity = 0
			}
			if step.keptTo(points, 4*int(c.capacity)); c.want < 0 && *judgement != *wire.New[wire.Judgement]() {
				t.Failf("%s: expected the judgement to stay untouched, got %+v", step.what, *judgement)
			}
		}
		t.Step("gke_judge with a null judgement").gives(wire.EArgument, t.Judge(&request, nil, 0, nil, nil, 0))
	},
}}

func (t *T) judge(p goban.Position, dead []goban.Point) (r wire.Ruling) {
	request, items := wire.EncodeJudging(p, dead)
	step := t.Step("gke_judge on %v", p.Size)
	call := func(j *wire.Judgement, points unsafe.Pointer, capacity int32) wire.Code {
		return t.Judge(&request, unsafe.SliceData(items), int32(len(items)), j, (*int32)(points), capacity)
	}
	step.gives(wire.Code(p.Size.Area()), call(wire.New[wire.Judgement](), nil, 0))
	r.Judgement = readStruct(step, func(j *wire.Judgement) wire.Code { return call(j, nil, 0) })
	r.Points = readArray[int32](step, p.Size.Area(), func(points unsafe.Pointer, n int32) wire.Code {
		return call(wire.New[wire.Judgement](), points, n)
	})
	return r
}

// judges holds the library's judgement against the kit's. Only in a game that
// leaves no doubt must the counts agree.
func (t *T) judges(p goban.Position, dead []goban.Point, counted bool) {
	want, _ := gkeabi.Judge(p, dead) // the check has made the position
	got := t.judge(p, dead).Decode(p.Size)
	same := func(what string, want, got any) {
		if fmt.Sprint(want) != fmt.Sprint(got) {
			t.Failf("%s with %+v and a handicap of %d: expected %v, got %v\n%v", what, p.Rules, p.Handicap, want, got, play(p))
		}
	}
	same("the side to move", want.ToMove, got.ToMove)
	same("the stones", want.Stones, got.Stones)
	same("the prisoners", want.Prisoners, got.Prisoners)
	same("the legal moves", p.Size.Vertices(want.Legal), p.Size.Vertices(got.Legal))
	same("the handicap points", p.Size.Vertices(want.Handicap), p.Size.Vertices(got.Handicap))
	if counted {
		same("the dead stones", p.Size.Vertices(want.Dead), p.Size.Vertices(got.Dead))
		same("the territory", want.Territory, got.Territory)
		same("the players' points", []int{want.BlackPoints, want.WhitePoints}, []int{got.BlackPoints, got.WhitePoints})
		same("the score", want.Score, got.Score)
	}
}
