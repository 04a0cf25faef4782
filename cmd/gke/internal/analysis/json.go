package analysis

import (
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/reportjson"
)

// evaluationJSON has every key in every object. What is unknown is null.
type evaluationJSON struct {
	File       string   `json:"file"`
	Game       int      `json:"game"`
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

	Agrees  *bool              `json:"agrees"`
	Grade   *string            `json:"grade"`
	Region  *string            `json:"region"`
	Players map[string]Summary `json:"players"`
}

// JSON returns the object that docs/analyze.md describes, for a game of a file.
func (e *Evaluation) JSON(file string, game int) any {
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
	out.File, out.Game, out.Agrees = file, game, e.agrees()
	if grade := e.Grade(); grade != Sound {
		out.Grade = new(grade.String())
	}
	if e.region != nil {
		out.Region = new(e.region.String())
	}
	if e.review != nil {
		out.Players = map[string]Summary{"B": e.review.Summary(goban.Black), "W": e.review.Summary(goban.White)}
	}
	return out
}
