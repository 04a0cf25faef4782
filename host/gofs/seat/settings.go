package seat

import (
	"cmp"
	"fmt"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// Settings are what a seat insists on. What is left out comes from the room, or
// if that states nothing is 19x19 under Japanese rules, with a komi of 6.5, or
// of 7.5 under area scoring, or of 0.5 with a handicap.
type Settings struct {
	Size  goban.Size
	Komi  *float64
	Rules *goban.Rules
	// Handicap is Black's stones on the fixed points: 0, or from 2.
	Handicap int
}

// agree returns the position at which the game starts, given the room's settings
// file, if it has one.
func (t Settings) agree(stated []byte) (goban.Position, error) {
	if stated == nil {
		return t.over(goban.Position{Size: goban.Square(19), Komi: cmp.Or(t.Rules, &goban.Japanese).DefaultKomi(t.Handicap)}).WithHandicap(t.Handicap)
	}
	start, err := parseTerms(stated)
	if err != nil {
		return start, fmt.Errorf("the room's settings are not those of a game of Go: %w", err)
	}
	if has, want := Describe(start), Describe(t.over(start)); has != want {
		return start, fmt.Errorf("the room plays %s, not %s", has, want)
	}
	return start, nil
}

func (t Settings) over(p goban.Position) goban.Position {
	p.Size, p.Komi, p.Rules = cmp.Or(t.Size, p.Size), *cmp.Or(t.Komi, &p.Komi), *cmp.Or(t.Rules, &p.Rules)
	p.Handicap = cmp.Or(t.Handicap, p.Handicap)
	return p
}

// Describe returns the settings of a game, as in "9x9, komi 7.5, Chinese rules".
func Describe(p goban.Position) string {
	text := fmt.Sprintf("%v, komi %v, %s rules", p.Size, p.Komi, sgf.New(p).Get("RU"))
	if p.Handicap > 0 {
		text += fmt.Sprintf(", handicap %d", p.Handicap)
	}
	return text
}

func formatTerms(start goban.Position) []byte { return sgf.Marshal(sgf.New(start)) }

func parseTerms(text []byte) (goban.Position, error) {
	file, err := sgf.Parse(text)
	if err != nil {
		return goban.Position{}, err
	}
	if len(file.Warnings) > 0 {
		return goban.Position{}, file.Warnings[0] // a guess is no agreement
	}
	return file.Games[0].Position(sgf.End)
}
