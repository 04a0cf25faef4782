package analysis

import (
	"encoding/json"
	"math"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// evaluationJSON has every key in every object. What is unknown is null.
type evaluationJSON struct {
	MoveNumber int                 `json:"move_number"`
	Played     *string             `json:"played"`
	WhatIf     []string            `json:"what_if"`
	ToMove     string              `json:"to_move"`
	Size       [2]int              `json:"size"`
	Komi       float64             `json:"komi"`
	Score      *float64            `json:"score"`
	ScoreStdev *float64            `json:"score_stdev"`
	Range      *[2]float64         `json:"range"`
	WinRate    *float64            `json:"win_rate"`
	Loss       *float64            `json:"loss"`
	Finished   bool                `json:"finished"`
	Move       *string             `json:"move"`
	BestMoves  []candidateJSON     `json:"best_moves"`
	Dead       []string            `json:"dead"`
	Seki       []string            `json:"seki"`
	Territory  map[string][]string `json:"territory"`
	Ownership  []float64           `json:"ownership"`
	Labels     map[string]string   `json:"labels"`
	Remark     string              `json:"remark"`
	Doubt      *string             `json:"doubt"`
	Nodes      int64               `json:"nodes"`
	Seconds    float64             `json:"seconds"`
	Lacks      []gkeabi.Feature    `json:"lacks"`
}

type candidateJSON struct {
	Move       string   `json:"move"`
	Score      *float64 `json:"score"`
	WinRate    *float64 `json:"win_rate"`
	Value      *float64 `json:"value"`
	Prior      *float64 `json:"prior"`
	LCB        *float64 `json:"lcb"`
	ScoreStdev *float64 `json:"score_stdev"`
	Visits     int64    `json:"visits"`
	Variation  []string `json:"variation"`
}

// MarshalJSON writes the object that docs/analyze.md describes.
func (e *Evaluation) MarshalJSON() ([]byte, error) {
	r, size := e.result, e.position.Size
	loss, _ := e.losses()
	out := evaluationJSON{
		MoveNumber: e.number, Played: e.knownName(e.played()), WhatIf: e.names(e.whatIf),
		ToMove: e.position.Next().Letter(), Size: [2]int{size.Width, size.Height}, Komi: e.position.Komi,
		Score: knownRound(r.Score), ScoreStdev: knownRound(r.ScoreStdev), WinRate: knownRound(r.WinRate), Loss: knownRound(loss),
		Finished: r.Finished(), Move: e.knownName(e.best()), Labels: map[string]string{}, Remark: r.Explanation,
		Nodes: r.Nodes, Seconds: round(r.Elapsed.Seconds()), Lacks: e.lacks(),
	}
	if e.doubt != "" {
		out.Doubt = &e.doubt
	}
	if r.Range != nil {
		out.Range = &[2]float64{round(r.Range.Low), round(r.Range.High)}
	}
	if r.BestMoves != nil {
		out.BestMoves = []candidateJSON{}
	}
	for _, c := range r.BestMoves {
		out.BestMoves = append(out.BestMoves, candidateJSON{
			e.name(c.Move), knownRound(c.Score), knownRound(c.WinRate), knownRound(c.Value),
			knownRound(c.Prior), knownRound(c.LCB), knownRound(c.ScoreStdev), c.Visits, e.names(c.Variation),
		})
	}
	if r.Status != nil {
		out.Dead, out.Seki = e.vertices(e.counted.Dead), e.vertices(e.seki())
		out.Territory = map[string][]string{"B": e.vertices(e.territory(goban.Black)), "W": e.vertices(e.territory(goban.White))}
	}
	for _, owner := range r.Ownership {
		out.Ownership = append(out.Ownership, round(owner))
	}
	for _, l := range r.Labels {
		out.Labels[size.Vertex(l.Point)] = l.Text
	}
	return json.Marshal(out)
}

func (e *Evaluation) knownName(m goban.Move) *string {
	if m.Kind == goban.NoMove {
		return nil
	}
	return new(e.name(m))
}

// round drops the noise of the ABI's 32-bit floats, and the sign of a zero.
func round(x float64) float64 {
	if x = math.Round(x*1e4) / 1e4; x == 0 {
		return 0
	}
	return x
}

func knownRound(x *float64) *float64 {
	if x == nil {
		return nil
	}
	return new(round(*x))
}
