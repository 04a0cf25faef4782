package analysis

import (
	"encoding/json"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/reportjson"
)

// evaluationJSON has every key in every object. What is unknown is null.
type evaluationJSON struct {
	MoveNumber int      `json:"move_number"`
	Played     *string  `json:"played"`
	WhatIf     []string `json:"what_if"`
	ToMove     string   `json:"to_move"`
	Size       [2]int   `json:"size"`
	Komi       float64  `json:"komi"`
	Loss       *float64 `json:"loss"`
	*reportjson.Report
	Doubt *string          `json:"doubt"`
	Lacks []gkeabi.Feature `json:"lacks"`
}

// MarshalJSON writes the object that docs/analyze.md describes.
func (e *Evaluation) MarshalJSON() ([]byte, error) {
	size := e.position.Size
	loss, _ := e.losses()
	out := evaluationJSON{
		MoveNumber: e.number, Played: reportjson.MoveName(e.played(), size), WhatIf: e.names(e.whatIf),
		ToMove: e.position.Next().Letter(), Size: [2]int{size.Width, size.Height}, Komi: e.position.Komi,
		Loss: reportjson.Known(loss), Report: reportjson.New(e.result.Report, e.counted.Territory, size), Lacks: e.lacks(),
	}
	out.Move, out.Stopped, out.Seconds = reportjson.MoveName(e.best(), size), e.result.Stopped, reportjson.Round(e.result.Elapsed.Seconds())
	if e.result.Status != nil {
		out.Dead, out.Seki = e.vertices(e.counted.Dead), e.vertices(e.seki())
	}
	if e.doubt != "" {
		out.Doubt = &e.doubt
	}
	return json.Marshal(out)
}
