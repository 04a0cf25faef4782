// Package referee_test writes bindings/referee.json, the cases that hold each binding's
// Game to the answers of goban. After a change to the rules, run:
//
//	go test ./tests/referee -update
package referee_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/recordjson"
)

var update = flag.Bool("update", false, "write the file anew")

// A gameCase is a game that a binding replays, and all that it must say of it.
type gameCase struct {
	Name     string     `json:"name"`
	Width    int        `json:"width"`
	Height   int        `json:"height"`
	Rules    string     `json:"rules"`
	Komi     float64    `json:"komi"`
	Handicap int        `json:"handicap"` // a count: its stones are among the steps
	Steps    [][]string `json:"steps"`    // as in a record, so some break the rules
	// Forbidden has, for the position after each step, the plays on empty points that
	// are illegal: Black's and then White's, in map order, as in "B A1 ko, W C3 suicide".
	Forbidden []string `json:"forbidden"`
	Resigns   string   `json:"resigns,omitempty"` // who does so after the steps

	Board     string            `json:"board"` // in map order, with X for Black and O for White
	Prisoners map[string]int    `json:"prisoners"`
	ToMove    string            `json:"to_move"`
	Over      bool              `json:"over"`
	Result    string            `json:"result,omitempty"`
	Dead      []string          `json:"dead,omitempty"`
	Count     *recordjson.Count `json:"count,omitempty"` // with Dead

	// SGF is the game with these texts and its result. It reads back as the same.
	Properties map[string]string `json:"properties,omitempty"`
	Comments   map[int]string    `json:"comments,omitempty"`
	SGF        string            `json:"sgf,omitempty"`
}

// A handicapCase has the fixed points for 2, 3 and more stones. Any other number is refused.
type handicapCase struct {
	Width  int      `json:"width"`
	Height int      `json:"height"`
	Points []string `json:"points"`
}

func forbidden(board *goban.Board) string {
	var plays []string
	for _, color := range []goban.Color{goban.Black, goban.White} {
		for p := range board.Size().Points() {
			if board.At(p) != goban.Empty || board.Legal(color.Play(p)) {
				continue
			}
			reason := "suicide"
			if errors.Is(board.Play(color.Play(p)), goban.ErrKo) { // a refusal changes nothing
				reason = "ko"
			}
			plays = append(plays, fmt.Sprint(color.Letter(), " ", board.Size().Vertex(p), " ", reason))
		}
	}
	return strings.Join(plays, ", ")
}

// answer asks goban about a game.
func answer(t *testing.T, g game) gameCase {
	p := g.position
	var err error
	p.Rules, err = goban.ParseRules(g.rules)
	require.NoError(t, err)
	record := recordjson.New(p)
	c := gameCase{
		Name: g.name, Width: record.Width, Height: record.Height, Rules: g.rules, Komi: p.Komi, Handicap: p.Handicap, Steps: record.Moves,
		Forbidden: []string{}, ToMove: record.ToMove, Over: p.Passes() >= 2, Dead: g.dead, Properties: g.properties, Comments: g.comments,
	}
	board, err := goban.NewBoard(goban.Position{Size: p.Size, Rules: p.Rules})
	require.NoError(t, err)
	for _, m := range p.Moves {
		require.NoError(t, board.Apply(m), g.name)
		c.Forbidden = append(c.Forbidden, forbidden(board))
	}
	for point := range p.Size.Points() {
		c.Board += string(".XO"[board.At(point)])
	}
	c.Prisoners = map[string]int{"B": board.Prisoners().ByBlack, "W": board.Prisoners().ByWhite}
	if g.resigns != goban.Empty {
		c.Resigns, c.Over, c.Result = g.resigns.Letter(), true, goban.Result{Winner: g.resigns.Opponent(), By: goban.ByResignation}.String()
	}
	if g.counted {
		c.Count, err = recordjson.NewCount(p, g.dead)
		require.NoError(t, err, g.name)
	}
	if g.written {
		record.Result, record.Properties, record.Comments = c.Result, g.properties, g.comments
		data, err := record.SGF()
		require.NoError(t, err, g.name)
		c.SGF = string(data)
		file, err := sgf.Parse(data)
		require.NoError(t, err, g.name)
		back, err := recordjson.Read(file, 0, sgf.End)
		require.NoError(t, err, g.name)
		require.JSONEq(t, line(t, record), line(t, back), g.name)
	}
	return c
}

func line(t *testing.T, value any) string {
	var text strings.Builder
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	require.NoError(t, out.Encode(value))
	return strings.TrimSpace(text.String())
}

func TestTheFileIsUpToDate(t *testing.T) {
	var cases, handicaps []string
	for _, g := range games(t) {
		cases = append(cases, line(t, answer(t, g)))
	}
	for _, name := range strings.Fields("6 7 8 9 11 12 13 19 25 6x19 7x19 9x13 19x13 10x9 13x14") {
		size, err := goban.ParseSize(name)
		require.NoError(t, err)
		c := handicapCase{size.Width, size.Height, []string{}}
		for stones := range 11 {
			if points, err := size.HandicapPoints(stones); err == nil {
				c.Points = append(c.Points, strings.Join(size.Vertices(points), " "))
			}
		}
		handicaps = append(handicaps, line(t, c))
	}
	// One case on each line, and no other white space.
	want := fmt.Appendf(nil, "{\"version\":1,\"source\":\"go test ./tests/referee -update\",\"handicaps\":[\n%s\n],\"games\":[\n%s\n]}\n",
		strings.Join(handicaps, ",\n"), strings.Join(cases, ",\n"))
	path := filepath.Join(kittest.Root(), "bindings", "referee.json")
	if *update {
		require.NoError(t, atomicfile.Write(path, want))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want, got), "run go test ./tests/referee -update")
}

// A binding that takes one rule for another must fail a case.
func TestTheCasesTellTheRulesApart(t *testing.T) {
	all := games(t)
	for _, pair := range [][2]string{{"japanese", "aga"}, {"aga", "chinese"}, {"aga", "nz"}, {"nz", "tromp-taylor"}, {"chinese", "tromp-taylor"}} {
		for i, rules := range pair {
			assert.True(t, slices.ContainsFunc(all, func(g game) bool {
				other := g
				other.rules = pair[1-i]
				return g.rules == rules && !slices.Equal(answer(t, g).Forbidden, answer(t, other).Forbidden)
			}), "%s for %s", pair[1-i], rules)
		}
	}
	assert.True(t, slices.ContainsFunc(all, func(g game) bool { return g.counted && len(answer(t, g).Count.Seki) > 0 }))
}
