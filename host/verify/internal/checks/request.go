package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

const (
	kindPlay  = int32(goban.Play)
	kindPass  = int32(goban.Pass)
	kindSetup = int32(goban.Setup)
	black     = int32(goban.Black)
)

var requestChecks = []Check{{
	Name:        "request/unknown-values",
	Description: "an unknown kind, rule or flag is GKE_E_UNSUPPORTED",
	Advice:      "Refuse what you do not know, so that a newer host learns that it must do without.",
	Run: func(t *T) {
		t.offerEach(t.open(), wire.EUnsupported, []change{
			{"job kind 0", func(q *query) { q.Kind = 0 }},
			{"job kind -1", func(q *query) { q.Kind = -1 }},
			{"job kind 258", func(q *query) { q.Kind = 258 }},
			{"scoring 256", func(q *query) { q.Scoring = 256 }},
			{"ko rule 256", func(q *query) { q.Ko = 256 }},
			{"flag 0x80000000", func(q *query) { q.Flags = 1 << 31 }},
			item(wire.Move{Color: black}),
			item(wire.Move{Kind: int32(goban.Resign), Color: black}),
			item(wire.Move{Kind: 257, Color: black}),
		})
	},
}, {
	Name:        "request/impossible-board",
	Description: "a side outside 2 to 25 is GKE_E_POSITION",
	Advice:      "Test width and height against GKE_MIN_BOARD and GKE_MAX_BOARD first.",
	Run: func(t *T) {
		in := t.open()
		for _, n := range []int32{0, 1, -9, 26, 256 + 9, 65536, math.MaxInt32} {
			t.offerEach(in, wire.EPosition, []change{board(n, n)})
		}
	},
}, {
	Name:        "request/unsupported-board",
	Description: "a board that the engine does not declare is GKE_E_UNSUPPORTED",
	Advice:      "Refuse sides outside min_board to max_board, and unequal sides without the feature rectangular.",
	Run: func(t *T) {
		var boards []change
		least, most := t.engine().MinBoard, t.engine().MaxBoard
		if least > wire.MinBoard {
			boards = append(boards, board(least-1, least-1))
		}
		if most < wire.MaxBoard {
			boards = append(boards, board(most+1, most+1))
		}
		if least < most && !t.has(gkeabi.FeatureRectangular) {
			boards = append(boards, board(most, most-1))
		}
		if len(boards) == 0 {
			t.Skipf("the engine takes every board")
		}
		t.offerEach(t.ready(), wire.EUnsupported, boards)
	},
}, {
	Name:        "request/impossible-items",
	Description: "an item off the board, with no colour or played on a stone is GKE_E_POSITION",
	Advice:      "Play the items out on a board of your own in gke_start, and refuse what cannot be done.",
	Run: func(t *T) {
		n := int32(t.side())
		t.offerEach(t.open(), wire.EPosition, []change{
			item(wire.Move{Kind: kindPlay, Color: black, X: n}),
			item(wire.Move{Kind: kindPlay, Color: black, Y: n}),
			item(wire.Move{Kind: kindPlay, Color: black, X: -1, Y: 1}),
			item(wire.Move{Kind: kindPlay, Color: black, X: 256}),
			item(wire.Move{Kind: kindSetup, Color: black, Y: math.MinInt32}),
			item(wire.Move{Kind: kindPlay}),
			item(wire.Move{Kind: kindPass}),
			item(wire.Move{Kind: kindSetup, Color: 3}),
			item(wire.Move{Kind: kindPlay, Color: 257}),
			{"a play on a stone", func(q *query) { q.items = append(q.items, q.items[0]) }},
		})
	},
}, {
	Name:        "request/numbers",
	Description: "komi, handicap, prisoners, side to move, threads and clock are held to their ranges",
	Advice:      "Test each field against its range in gke.h, both ends included, in a way that also refuses NaN.",
	Run: func(t *T) {
		in := t.open()
		t.offerEach(in, wire.EArgument, []change{
			{"komi 1000.5", func(q *query) { q.Komi = 1000.5 }},
			{"komi -1000.5", func(q *query) { q.Komi = -1000.5 }},
			{"komi NaN", func(q *query) { q.Komi = float32(math.NaN()) }},
			{"to_move 3", func(q *query) { q.ToMove = 3 }},
			{"to_move 257", func(q *query) { q.ToMove = 257 }},
			{"handicap -1", func(q *query) { q.Handicap = -1 }},
			{"more handicap than points", func(q *query) { q.Handicap = q.Width*q.Height + 1 }},
			{"-1 prisoners", func(q *query) { q.PrisonersByBlack = -1 }},
			{"65537 prisoners", func(q *query) { q.PrisonersByWhite = wire.MaxItems + 1 }},
			{"-1 threads", func(q *query) { q.Threads = -1 }},
			{"-1 clock periods", func(q *query) { q.Flags, q.ClockPeriods = wire.FlagClock, -1 }},
			{"-1 clock stones", func(q *query) { q.Flags, q.ClockStones = wire.FlagClock, -1 }},
		})
		t.offerEach(in, 1, []change{
			{"komi 1000", func(q *query) { q.Komi = 1000 }},
			{"komi -1000", func(q *query) { q.Komi = -1000 }},
			{"65536 prisoners", func(q *query) { q.PrisonersByBlack = wire.MaxItems }},
			{"the greatest limits", func(q *query) { q.TimeMs, q.Nodes.Lo, q.Nodes.Hi = math.MaxUint32, math.MaxUint32, math.MaxUint32 }},
			{"every flag", func(q *query) { q.Flags = wire.FlagSuicide | wire.FlagClock | wire.FlagUntilStopped }},
			item(wire.Move{Kind: kindPass, Color: black, X: -1, Y: 99}),
		})
	},
}, {
	Name:        "request/item-limit",
	Description: "GKE_MAX_ITEMS items are taken, and more are GKE_E_LIMIT",
	Advice:      "Test the count against GKE_MAX_ITEMS, and have room for that many.",
	Run: func(t *T) {
		passes := func(n int) []change {
			return []change{{fmt.Sprint(n, " passes"), func(q *query) {
				q.items = slices.Repeat([]wire.Move{{Kind: kindPass, Color: black}}, n)
			}}}
		}
		in := t.open()
		t.offerEach(in, 1, passes(wire.MaxItems))
		t.offerEach(in, wire.ELimit, passes(wire.MaxItems+1))
	},
}, {
	Name:        "request/refusal",
	Description: "a refused gke_start leaves the last job and its report as they were",
	Advice:      "Check the whole request on a copy, and touch the instance only when it is accepted.",
	Run: func(t *T) {
		j, before := t.analysed()
		t.offerEach(j.instance, wire.EPosition, []change{board(0, 0), item(wire.Move{Kind: kindPlay, Color: black, X: -1})})
		status := wire.New[wire.Status]()
		t.Step("gke_poll of the last job after a refusal").gives(wire.OK, t.Poll(j.handle, j.id, status))
		t.sameReport("after a refusal", before, j.report())
	},
}, {
	Name:        "request/record-as-it-is",
	Description: "a record is taken with a past ko violation, a suicide, late setup and colours out of turn",
	Advice:      "Do not referee the items: refuse only a move off the board or on a stone.",
	Run: func(t *T) {
		d, in := t.lopsided(), t.ready()
		p := d.koTaken(goban.Japanese).With(
			goban.White.Play(at(0, d.wall())),               // takes back at once
			goban.White.Play(at(0, d.grave().Y)),            // twice in a row, and suicide
			goban.White.Setup(d.grave()),                    // over a black stone
			goban.Empty.Setup(at(1, d.wall()-1)),            // clears a point
			goban.Black.Play(at(1, d.wall()-1)),             // which can then be played
			goban.Black.Play(at(2, d.grave().Y)),            // atari
			goban.Black.Play(at(0, d.grave().Y)),            // where the suicide was, and captures
			goban.Black.Pass(), goban.Black.Play(d.grave()), // where the captured stone was
		)
		t.Step("gke_start of such a record").succeeds(in.offer(t.query(gkeabi.KindMove, p)))
		t.legalMove("after such a record", in.ask(gkeabi.KindMove, p, quick))
	},
}, {
	Name:        "request/long-game",
	Description: "a game of 600 moves is taken",
	Advice:      "Size the history for GKE_MAX_ITEMS, or keep only the board and the latest moves.",
	Run: func(t *T) {
		p, in := randomGame(t.emptyBoard(), 600, t.rand), t.ready()
		t.Step("gke_start of 600 moves").succeeds(in.offer(t.query(gkeabi.KindMove, p)))
		t.legalMove("after 600 moves", in.ask(gkeabi.KindMove, p, quick))
	},
}}

// A change turns an ordinary request into a special one.
type change struct {
	what  string
	apply func(*query)
}

func item(m wire.Move) change {
	return change{fmt.Sprintf("the item %+v", m), func(q *query) { q.items = []wire.Move{m} }}
}

func board(width, height int32) change {
	return change{fmt.Sprintf("a %dx%d board", width, height), func(q *query) { q.Width, q.Height, q.items = width, height, nil }}
}

func (t *T) offerEach(in instance, want wire.Code, changes []change) {
	for _, c := range changes {
		q := t.short()
		c.apply(&q)
		t.Step("gke_start with %s", c.what).gives(want, in.offer(q))
	}
}
