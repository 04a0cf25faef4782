// Package recordjson holds a game and its count as the bindings exchange them with
// gke record, so that no binding reads SGF or finds a seki by itself.
package recordjson

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// Version is that of the format.
const Version = 1

// properties are those of SGF's game information that have no bearing on the position.
var properties = strings.Fields("PB PW BR WR BT WT DT EV RO PC GN GC TM OT ON AN SO US CP")

// A Record is the main line of a game.
type Record struct {
	Version  int     `json:"version"`
	Game     int     `json:"game"`
	Games    int     `json:"games"`
	Width    int     `json:"width"`
	Height   int     `json:"height"`
	Komi     float64 `json:"komi"`
	Handicap int     `json:"handicap"`
	Rules    Rules   `json:"rules"`
	// Moves holds steps such as ["B","E5"], ["W","pass"] and ["E","A1","setup"].
	Moves      [][]string        `json:"moves"`
	ToMove     string            `json:"to_move"`
	Result     string            `json:"result,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	// Comments go by the number of plays and passes that come before them.
	Comments map[int]string `json:"comments,omitempty"`
	Count    *Count         `json:"count,omitempty"`
	Warnings []string       `json:"warnings"`
}

// Rules have the numbers of gke.h. The name is only for display.
type Rules struct {
	Name        string `json:"name"`
	Area        bool   `json:"area"`
	Ko          uint8  `json:"ko"`
	Suicide     bool   `json:"suicide"`
	Bonus       uint8  `json:"bonus"`
	CaptureDead bool   `json:"capture_dead"`
}

var letters = []string{goban.Empty: "E", goban.Black: "B", goban.White: "W"}

// New returns the record of a position.
func New(p goban.Position) Record {
	r := Record{
		Version: Version, Game: 1, Games: 1, Width: p.Size.Width, Height: p.Size.Height, Komi: p.Komi, Handicap: p.Handicap,
		Rules: Rules{
			sgf.New(goban.Position{Rules: p.Rules}).Get("RU"), p.Rules.Scoring == goban.AreaScoring, uint8(p.Rules.Ko),
			p.Rules.Suicide, uint8(p.Rules.HandicapBonus), p.Rules.CaptureDead,
		},
		Moves: [][]string{}, ToMove: p.Next().Letter(), Warnings: []string{},
	}
	for _, m := range p.Moves {
		if m.Kind == goban.Setup {
			r.Moves = append(r.Moves, []string{letters[m.Color], p.Size.Vertex(m.Point), "setup"})
		} else {
			r.Moves = append(r.Moves, []string{letters[m.Color], p.Size.MoveName(m)})
		}
	}
	return r
}

// Read takes a game of a file, from 1, or with 0 the first that can be used. It
// stops after so many moves, or at sgf.End.
func Read(file *sgf.File, game uint, moves int) (Record, error) {
	warnings := []string{}
	warn := func(warning error) {
		if warning != nil {
			warnings = append(warnings, warning.Error())
		}
	}
	for _, warning := range file.Warnings {
		warn(warning)
	}
	if game > uint(len(file.Games)) {
		return Record{}, fmt.Errorf("there is no game %d: the file has %d", game, len(file.Games))
	} else if game == 0 {
		index, warning := file.FirstGame()
		warn(warning)
		game = uint(index) + 1
	}
	root := file.Games[game-1]
	if moves == sgf.End {
		playable, warning := root.Playable()
		warn(warning)
		moves = playable
	}
	p, err := root.Position(moves)
	if err != nil {
		return Record{}, err
	}
	r := New(p)
	r.Game, r.Games, r.Warnings = int(game), len(file.Games), warnings
	r.readTexts(root, moves)
	return r, nil
}

func (r *Record) readTexts(root *sgf.Node, moves int) {
	r.Properties, r.Comments = map[string]string{}, map[int]string{}
	number, comments := 0, map[int][]string{}
	for _, node := range root.MainLine() {
		if node.IsMove() {
			number++
		}
		for _, name := range node.Names() {
			switch text := node.Get(name); {
			case text == "":
			case name == "C" && number <= moves:
				comments[number] = append(comments[number], node.Values(name)...)
			case name == "RE" && r.Result == "":
				r.Result = text
			case slices.Contains(properties, name) && r.Properties[name] == "":
				r.Properties[name] = text
			}
		}
	}
	for number, texts := range comments {
		r.Comments[number] = strings.Join(texts, "\n\n")
	}
	if moves < number {
		r.Result = "" // it is that of a later position
	}
}

// Position checks a record that may have come from anywhere, and returns its game.
func (r Record) Position() (goban.Position, error) {
	p := goban.Position{
		Size: goban.Size{Width: r.Width, Height: r.Height}, Komi: r.Komi, Handicap: r.Handicap,
		Rules: goban.Rules{
			Ko: goban.KoRule(r.Rules.Ko), Suicide: r.Rules.Suicide,
			HandicapBonus: goban.HandicapBonus(r.Rules.Bonus), CaptureDead: r.Rules.CaptureDead,
		},
	}
	if r.Rules.Area {
		p.Rules.Scoring = goban.AreaScoring
	}
	switch err := p.Size.Validate(); {
	case r.Version != Version:
		return p, fmt.Errorf("the record is in format %d, and this gke knows %d", r.Version, Version)
	case err != nil:
		return p, err
	case p.Rules.Ko > goban.SituationalSuperko || p.Rules.HandicapBonus > goban.NoBonus:
		return p, fmt.Errorf("the rules' ko and bonus must be from 0 to 2, not %d and %d", r.Rules.Ko, r.Rules.Bonus)
	case r.Handicap < 0 || r.Handicap > p.Size.Area():
		return p, fmt.Errorf("handicap must be from 0 to %d, not %d", p.Size.Area(), r.Handicap)
	case len(r.Moves) > goban.MaxMoves:
		return p, goban.ErrTooLong
	}
	for i, step := range r.Moves {
		m, err := parseStep(p.Size, step)
		if err != nil {
			return p, fmt.Errorf("step %d: %w", i+1, err)
		}
		p.Moves = append(p.Moves, m)
	}
	if r.ToMove != "" {
		turn, err := goban.ParseColor(r.ToMove)
		if err != nil {
			return p, fmt.Errorf("to_move: %w", err)
		} else if turn != p.Next() {
			p.ToMove = turn
		}
	}
	_, err := goban.NewGame(p)
	return p, err
}

func parseStep(size goban.Size, step []string) (goban.Move, error) {
	setup := len(step) == 3 && step[2] == "setup"
	if len(step) != 2 && !setup || !slices.Contains(letters, step[0]) {
		return goban.Move{}, fmt.Errorf(`want one such as ["B","E5"] or ["W","A1","setup"]`)
	}
	color := goban.Color(slices.Index(letters, step[0]))
	if setup {
		point, err := size.ParseVertex(step[1])
		return color.Setup(point), err
	}
	return size.ParseMove(color, step[1])
}

// SGF writes the record as a file.
func (r Record) SGF() ([]byte, error) {
	p, err := r.Position()
	if err != nil {
		return nil, err
	}
	root := sgf.New(p)
	for _, name := range slices.Sorted(maps.Keys(r.Properties)) {
		if !slices.Contains(properties, name) {
			return nil, fmt.Errorf("a record takes no property %.20q, but %s", name, strings.Join(properties, ", "))
		} else if r.Properties[name] != "" {
			root.Set(name, r.Properties[name])
		}
	}
	if r.Result != "" {
		root.Set("RE", r.Result)
	}
	nodes := slices.DeleteFunc(root.MainLine(), func(n *sgf.Node) bool { return n != root && !n.IsMove() })
	for _, number := range slices.Sorted(maps.Keys(r.Comments)) {
		if number < 0 || number >= len(nodes) {
			return nil, fmt.Errorf("there is a comment on move %d, but the game has %d", number, len(nodes)-1)
		}
		nodes[number].AddComment(r.Comments[number])
	}
	if r.Count != nil {
		root.Last().SetTerritory(p.Size, r.Count.owners)
	}
	return sgf.Marshal(root), nil
}
