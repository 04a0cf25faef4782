// Package reportjson gives reports and engines the one JSON form that gke's
// commands share. Every object has every key, and what is unknown is null.
package reportjson

import (
	"math"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// A Report is a gkeabi.Report with GTP's names for points.
type Report struct {
	Score      *float64            `json:"score"`
	ScoreStdev *float64            `json:"score_stdev"`
	Range      *[2]float64         `json:"range"`
	WinRate    *float64            `json:"win_rate"`
	Finished   bool                `json:"finished"`
	Move       *string             `json:"move"`
	BestMoves  []Candidate         `json:"best_moves"`
	Dead       []string            `json:"dead"`
	Seki       []string            `json:"seki"`
	Territory  map[string][]string `json:"territory"`
	Ownership  []float64           `json:"ownership"`
	Labels     map[string]string   `json:"labels"`
	Remark     string              `json:"remark"`
	Nodes      int64               `json:"nodes"`
	Seconds    float64             `json:"seconds"`
	Stopped    bool                `json:"stopped"`
}

// A Candidate is one of the best moves.
type Candidate struct {
	Move       string    `json:"move"`
	Score      *float64  `json:"score"`
	WinRate    *float64  `json:"win_rate"`
	Value      *float64  `json:"value"`
	Prior      *float64  `json:"prior"`
	LCB        *float64  `json:"lcb"`
	ScoreStdev *float64  `json:"score_stdev"`
	Visits     int64     `json:"visits"`
	Variation  []string  `json:"variation"`
	Ownership  []float64 `json:"ownership,omitempty"` // only on request
}

// New converts a report, with the map of territory that goes with its dead stones.
func New(r gkeabi.Report, territory []goban.Color, size goban.Size) *Report {
	out := &Report{
		Score: Known(r.Score), ScoreStdev: Known(r.ScoreStdev), WinRate: Known(r.WinRate), Finished: r.Finished(),
		Move: MoveName(r.Move, size), Labels: map[string]string{}, Remark: r.Explanation, Nodes: r.Nodes,
	}
	if r.Range != nil {
		out.Range = &[2]float64{Round(r.Range.Low), Round(r.Range.High)}
	}
	if r.BestMoves != nil {
		out.BestMoves = []Candidate{}
	}
	for _, c := range r.BestMoves {
		out.BestMoves = append(out.BestMoves, Candidate{
			size.MoveName(c.Move), Known(c.Score), Known(c.WinRate), Known(c.Value),
			Known(c.Prior), Known(c.LCB), Known(c.ScoreStdev), c.Visits, MoveNames(c.Variation, size), roundAll(c.Ownership),
		})
	}
	if r.Status != nil {
		out.Dead, out.Seki = where(r.Status, gkeabi.Dead, size), where(r.Status, gkeabi.Seki, size)
		out.Territory = map[string][]string{"B": where(territory, goban.Black, size), "W": where(territory, goban.White, size)}
	}
	out.Ownership = roundAll(r.Ownership)
	for _, l := range r.Labels {
		out.Labels[size.Vertex(l.Point)] = l.Text
	}
	return out
}

// where names the points at which a map has a value.
func where[T comparable](entries []T, value T, size goban.Size) []string {
	names := []string{}
	for i, entry := range entries {
		if entry == value {
			names = append(names, size.Vertex(size.Point(i)))
		}
	}
	return names
}

// MoveName names a move, or is nil for none.
func MoveName(m goban.Move, size goban.Size) *string {
	if m.Kind == goban.NoMove {
		return nil
	}
	return new(size.MoveName(m))
}

// MoveNames names some moves. The list is never nil.
func MoveNames(moves []goban.Move, size goban.Size) []string {
	names := []string{}
	for _, m := range moves {
		names = append(names, size.MoveName(m))
	}
	return names
}

// Round drops the noise of the ABI's 32-bit floats, and the sign of a zero.
func Round(x float64) float64 {
	if x = math.Round(x*1e4) / 1e4; x == 0 {
		return 0
	}
	return x
}

// roundAll rounds a map, which may be unknown.
func roundAll(entries []float64) (rounded []float64) {
	for _, x := range entries {
		rounded = append(rounded, Round(x))
	}
	return rounded
}

// Known rounds a number that may be unknown.
func Known(x *float64) *float64 {
	if x == nil {
		return nil
	}
	return new(Round(*x))
}

// An Option is a gkeabi.Option.
type Option struct {
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	Default string   `json:"default"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Help    string   `json:"help"`
	Value   *string  `json:"value,omitempty"`
}

// Options converts options, with their values if those are given.
func Options(options []gkeabi.Option, values map[string]string) []Option {
	list := []Option{}
	for _, o := range options {
		option := Option{Name: o.Name, Type: o.Type.String(), Default: o.Default, Choices: o.Choices, Help: o.Help}
		if o.Type == gkeabi.TypeInt || o.Type == gkeabi.TypeFloat {
			option.Min, option.Max = &o.Min, &o.Max
		}
		if value, known := values[o.Name]; known {
			option.Value = &value
		}
		list = append(list, option)
	}
	return list
}
