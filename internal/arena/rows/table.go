package rows

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/network"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// The channels of globalTargetsNC in version 2 of KataGo's rows. Those not named
// here stay 0. All targets are from the side of the player to move.
const (
	targetValues        = 0 // five times: win, loss, no result and score, ever less far ahead
	targetScore         = 20
	targetLead          = 21
	targetVarianceTime  = 22
	withoutLaterValues  = 24
	weightOfRow         = 25
	weightOfPolicy      = 26
	weightOfOwnership   = 27 // and of the score
	weightOfReply       = 28
	weightOfLead        = 29
	weightOfLaterBoards = 33
	weightOfScoring     = 34
	withoutValue        = 35
	aboutHistory        = 36 // to 40: which of the last moves a trainer may show
	aboutGame           = 41 // to 46: its hash
	aboutKomi           = 47
	aboutAreaScoring    = 48
	aboutTurn           = 51
	aboutOrigin         = 55
	aboutVisits         = 60
	aboutFinished       = 62
	aboutVersion        = 63
	globalTargets       = 64
)

// The planes of valueTargetsNCHW. Plane 1, for sekis, stays 0.
const (
	planeOwnership   = 0
	planeLaterBoards = 2 // and 3
	planeScoring     = 4
	valuePlanes      = 5
)

const (
	rowVersion   = 2
	originRecord = 4
	// scoreMargin is how far the distribution of the score reaches beyond the area.
	scoreMargin = 60
	// fullScale stands for 1 in an int16.
	fullScale = 32000
)

// A lesson is a position, and what the teacher says of it.
type lesson struct {
	game   *board.Game
	turn   int
	report gkeabi.Report
}

// A table turns the lessons of one game into rows. Each board lies in the top
// left corner of a square, whose side the trainer calls pos-len.
type table struct {
	side     int
	id       gameID
	lessons  []lesson    // one for each turn
	last     *board.Game // where the record ends
	raw      bool        // the teacher did not search, so its policy says more than its visits
	rounding *rand.Rand
}

func (t *table) area() int { return t.side * t.side }

// place returns where a play or a pass is in a policy.
func (t *table) place(m goban.Move) int {
	if m.Kind == goban.Pass {
		return t.area()
	}
	return m.Point.Y*t.side + m.Point.X
}

// encode returns the game's .npz file.
func (t *table) encode() ([]byte, error) {
	t.rounding = rand.New(rand.NewPCG(binary.LittleEndian.Uint64(t.id[:]), 0))
	planes := &array{name: "binaryInputNCHWPacked", dtype: "|u1", shape: []int{network.Planes, (t.area() + 7) / 8}}
	inputs := &array{name: "globalInputNC", dtype: "<f4"}
	policies := &array{name: "policyTargetsNCMove", dtype: "<i2", shape: []int{2, t.area() + 1}}
	globals := &array{name: "globalTargetsNC", dtype: "<f4", shape: []int{globalTargets}}
	scores := &array{name: "scoreDistrN", dtype: "|i1", shape: []int{2 * (t.area() + scoreMargin)}}
	maps := &array{name: "valueTargetsNCHW", dtype: "|i1", shape: []int{valuePlanes, t.side, t.side}}
	moves := &array{name: "qValueTargetsNCMove", dtype: "<i2", shape: []int{3, t.area() + 1}}
	for i, l := range t.lessons {
		points, global := network.Describe(&engine.Evaluation{Game: l.game, Resume: l.game.Passes() >= 2})
		planes.add(t.pack(l.game.Size, points))
		inputs.add(global)
		inputs.shape = []int{len(global)}

		targets := t.globalTargets(i)
		own, reply := t.policy(l), []int16(nil)
		if i+1 < len(t.lessons) && t.lessons[i+1].game.ToMove != l.game.ToMove {
			reply = t.policy(t.lessons[i+1])
		}
		targets[weightOfPolicy], targets[weightOfReply] = one(own != nil), one(reply != nil)
		policies.add(append(t.orUniform(own), t.orUniform(reply)...))
		globals.add(targets)
		scores.add(t.scoreDistribution(float64(targets[targetScore]), l.report.ScoreStdev))
		maps.add(t.valueMaps(i))
		moves.add(t.moveValues(l))
	}
	return npz(planes, inputs, policies, globals, scores, maps, moves)
}

func one(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

// pack gives each plane a bit for each point, the highest bit of a byte first.
func (t *table) pack(size goban.Size, points []uint32) []byte {
	length := (t.area() + 7) / 8
	packed := make([]byte, network.Planes*length)
	for i, set := range points {
		at := t.place(goban.Black.Play(size.Point(i)))
		for plane := range network.Planes {
			packed[plane*length+at/8] |= byte(set>>plane&1) << (7 - at%8)
		}
	}
	return packed
}

// policy returns the visits of each move. Without any it returns the teacher's
// policy, or else its move, or else nil.
func (t *table) policy(l lesson) []int16 {
	r, weights := l.report, make([]float64, t.area()+1)
	for _, c := range r.BestMoves {
		if isLegal(l.game, c.Move) {
			weights[t.place(c.Move)] = float64(c.Visits)
		}
	}
	switch most := slices.Max(weights); {
	case r.Finished():
		clear(weights)
		weights[t.area()] = 1
	case r.Policy != nil && (most == 0 || t.raw):
		for i, p := range r.Policy[:len(r.Policy)-1] {
			weights[t.place(goban.Black.Play(l.game.Size.Point(i)))] = max(p, 0) * fullScale
		}
		weights[t.area()] = max(r.Policy[len(r.Policy)-1], 0) * fullScale
	case most > 0:
	case len(r.BestMoves) > 0 && isLegal(l.game, r.BestMoves[0].Move):
		weights[t.place(r.BestMoves[0].Move)] = 1
	case isLegal(l.game, r.Move):
		weights[t.place(r.Move)] = 1
	}
	most := slices.Max(weights)
	if most < 1 {
		return nil
	}
	policy := make([]int16, len(weights))
	for i, w := range weights {
		policy[i] = int16(math.Round(w * min(fullScale/most, 1)))
	}
	return policy
}

// orUniform stands in for a missing policy: the trainer divides by its sum, even at no weight.
func (t *table) orUniform(policy []int16) []int16 {
	if policy == nil {
		return slices.Repeat([]int16{1}, t.area()+1)
	}
	return policy
}

func isLegal(g *board.Game, m goban.Move) bool {
	return m.Kind == goban.Pass || m.Kind == goban.Play && g.Size.Contains(m.Point) && g.Legal(board.From(m.Point))
}

// globalTargets gives no weight to what the teacher left out.
func (t *table) globalTargets(i int) []float32 {
	l, row := t.lessons[i], make([]float32, globalTargets)
	r, sign := l.report, l.game.ToMove.Sign()
	win, score := 0.5, 0.0
	if r.WinRate != nil {
		win += sign * (*r.WinRate - 0.5)
	}
	if r.Score != nil {
		score = within(sign**r.Score, float64(t.area()+scoreMargin))
	}
	// What the teacher expects now is also what it expects to think later. The
	// record's own course would teach the mistakes of its players.
	copy(row[targetValues:], slices.Repeat([]float32{float32(win), float32(1 - win), 0, float32(score)}, 5))
	row[targetScore], row[targetLead], row[targetVarianceTime] = float32(score), float32(score), t.varianceTime(i)

	row[weightOfRow], row[weightOfLaterBoards] = 1, 1
	row[withoutValue], row[withoutLaterValues] = one(r.WinRate == nil), one(r.WinRate == nil || r.Score == nil)
	row[weightOfLead], row[weightOfScoring] = one(r.Score != nil), one(r.Ownership != nil)
	row[weightOfOwnership] = row[weightOfLead] * row[weightOfScoring]

	for ago := 0; ago < 5 && t.rounding.Float64() < 0.98; ago++ {
		row[aboutHistory+ago] = 1
	}
	for part := range 6 { // a float32 holds 22 bits exactly
		row[aboutGame+part] = float32(binary.LittleEndian.Uint64(t.id[part/3*8:]) >> (part % 3 * 22) % (1 << 22))
	}
	row[aboutKomi], row[aboutAreaScoring] = float32(-sign*l.game.AreaKomi()), one(l.game.Rules.Scoring == goban.AreaScoring)
	row[aboutTurn], row[aboutOrigin], row[aboutVisits] = float32(l.turn), originRecord, float32(r.Visits())
	row[aboutFinished], row[aboutVersion] = one(t.last.Passes() >= 2), rowVersion
	return row
}

func within(x, limit float64) float64 { return min(max(x, -limit), limit) }

// varianceTime sums the squares of the value's later swings, each times how many
// turns away it is.
func (t *table) varianceTime(from int) float32 {
	sum := 0.0
	for i := from + 1; i < len(t.lessons); i++ {
		if before, after := t.lessons[i-1].report.WinRate, t.lessons[i].report.WinRate; before != nil && after != nil {
			swing := 2 * (*after - *before)
			sum += float64(i-from) * swing * swing
		}
	}
	return float32(sum)
}

// scoreDistribution shares 100 among the scores that end in a half, by a normal
// distribution. Without a deviation, the two nearest share it so that their mean is the score.
func (t *table) scoreDistribution(score float64, deviation *float64) []int8 {
	row, given := make([]int8, 2*(t.area()+scoreMargin)), 0.0
	for i := range row {
		above := float64(i-len(row)/2+1) - score // the upper edge of this entry
		share := min(max(above+0.5, 0), 1)
		if i == len(row)-1 {
			share = 1
		} else if deviation != nil && *deviation > 0.5 {
			share = math.Erfc(-above / *deviation / math.Sqrt2) / 2
		}
		upTo := math.Round(100 * share)
		row[i], given = int8(upTo-given), upTo
	}
	return row
}

func (t *table) valueMaps(i int) []int8 {
	l, row := t.lessons[i], make([]int8, valuePlanes*t.area())
	size, sign := l.game.Size, l.game.ToMove.Sign()
	for p := range size.Points() {
		at := t.place(goban.Black.Play(p))
		if l.report.Ownership != nil {
			// The format has only -1, 0 and 1 for this. Rounding at random keeps the mean.
			owner := within(sign*l.report.Ownership[size.Index(p)], 1)
			row[planeOwnership*t.area()+at] = int8(within(math.Floor(owner+t.rounding.Float64()), 1))
			row[planeScoring*t.area()+at] = int8(math.Round(120 * owner))
		}
		for plane, turns := range []int{8, 32} {
			later := t.last
			if i+turns < len(t.lessons) {
				later = t.lessons[i+turns].game
			}
			row[(planeLaterBoards+plane)*t.area()+at] = int8(sign * later.At(board.From(p)).Sign())
		}
	}
	return row
}

// moveValues returns the value, the score and the visits of each move that was searched.
func (t *table) moveValues(l lesson) []int16 {
	length, sign := t.area()+1, l.game.ToMove.Sign()
	row := make([]int16, 3*length)
	for _, c := range l.report.BestMoves {
		if c.Visits > 0 && c.WinRate != nil && c.Score != nil && isLegal(l.game, c.Move) {
			for plane, x := range []float64{sign * (2**c.WinRate - 1) * fullScale, sign * *c.Score * 60, float64(c.Visits)} {
				row[plane*length+t.place(c.Move)] = int16(math.Round(within(x, fullScale)))
			}
		}
	}
	return row
}
