// Package plot draws how numbers changed during a run, as SVG.
package plot

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
)

const (
	width, heading     = 880.0, 52.0
	left, right        = 76.0, width - 28
	panelHeight, chart = 250.0, 180.0
)

// A Panel is one line, on the horizontal axis that all panels share.
type Panel struct {
	Title, Note string
	Points      []Point
	// Low and High are the ends of the vertical axis. What lies outside is cut off.
	Low, High float64
	Log       bool
	Guides    []Guide
}

// A Point may have an interval, which is drawn as a band.
type Point struct{ X, Y, Low, High float64 }

// A Guide is a dashed level.
type Guide struct {
	Y     float64
	Label string
}

type canvas struct{ draw.Canvas }

// SVG draws the panels below one another. The horizontal axis begins at 0.
func SVG(title, unit string, panels []Panel) []byte {
	end := 1.0
	for _, p := range panels {
		for _, point := range p.Points {
			end = max(end, point.X)
		}
	}
	var c canvas
	c.Add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %g %g" width="%[1]g" height="%[2]g" %s>`,
		width, heading+panelHeight*float64(len(panels))+12, draw.Font)
	c.Add(`<rect width="100%%" height="100%%" rx="14" fill="#faf8f3"/>`)
	c.Text(left, 30, min(18, 1500/float64(len(title)+1)), draw.Ink, "", title)
	for i, p := range panels {
		c.panel(p, heading+panelHeight*float64(i)+32, end)
	}
	c.Text((left+right)/2, heading+panelHeight*float64(len(panels))-4, 12, draw.Faint, draw.Centered, unit)
	c.Add("</svg>")
	return c.Bytes()
}

func (c *canvas) panel(p Panel, top, end float64) {
	if p.High <= p.Low {
		p.Low, p.High = p.Low-1, p.Low+1
	}
	x := func(value float64) float64 { return left + (right-left)*value/end }
	y := func(value float64) float64 {
		part := (value - p.Low) / (p.High - p.Low)
		if p.Log {
			part = math.Log(value/p.Low) / math.Log(p.High/p.Low)
		}
		return top + chart*(1-min(max(part, 0), 1))
	}
	c.Text(left, top-14, 14, draw.Ink, "", p.Title)
	c.Text(right, top-14, 14, draw.Best, draw.Right, p.Note)
	for _, tick := range ticks(p.Low, p.High, p.Log) {
		c.Line(left, y(tick), right, y(tick), draw.Rule)
		c.Text(left-8, y(tick), 12, draw.Faint, draw.Right, label(tick))
	}
	for _, tick := range ticks(0, end, false) {
		if tick == math.Trunc(tick) {
			c.Text(x(tick), top+chart+14, 12, draw.Faint, draw.Centered, label(tick))
		}
	}
	c.Add(`<rect x="%g" y="%.1f" width="%g" height="%g" fill="none" stroke="%s"/>`, left, top, right-left, chart, draw.Rule)
	for _, g := range p.Guides {
		c.Add(`<path d="M%g %.1fH%g" stroke="%s" stroke-dasharray="5 4"/>`, left, y(g.Y), right, draw.Faint)
		c.Text(right-6, max(y(g.Y)-9, top+9), 12, draw.Faint, draw.Right, g.Label)
	}
	var line, lows, highs []string
	for _, point := range p.Points {
		at := func(value float64) string { return fmt.Sprintf("%.1f,%.1f", x(point.X), y(value)) }
		if line = append(line, at(point.Y)); point.Low < point.High {
			lows, highs = append(lows, at(point.Low)), append(highs, at(point.High))
		}
	}
	if lows != nil {
		slices.Reverse(lows)
		c.Add(`<polygon points="%s" fill="%s" opacity=".15"/>`, strings.Join(append(lows, highs...), " "), draw.Best)
	}
	c.Add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2" stroke-linejoin="round"/>`, strings.Join(line, " "), draw.Best)
}

// ticks returns a few round numbers from low to high.
func ticks(low, high float64, log bool) (list []float64) {
	if log && high >= 10*low {
		factors := []float64{1, 2, 5}
		if high > 500*low {
			factors = factors[:1]
		}
		for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power++ {
			for _, factor := range factors {
				if tick := factor * math.Pow(10, power); low <= tick && tick <= high {
					list = append(list, tick)
				}
			}
		}
		return list
	}
	rough := (high - low) / 6
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < rough {
			step *= factor
		}
	}
	for i := range 7 {
		if tick := (math.Ceil(low/step-1e-9) + float64(i)) * step; tick <= high+step*1e-9 {
			list = append(list, tick)
		}
	}
	return list
}

func label(tick float64) string { return strconv.FormatFloat(tick+0, 'g', 7, 64) }
