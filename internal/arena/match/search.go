package match

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/reportjson"
)

// A search is what an engine reported of one move, and a line of a game's
// .jsonl file. Win rates and scores are Black's.
type search struct {
	Version int    `json:"version"`
	Game    int    `json:"game"`
	Number  int    `json:"number"`
	Side    Side   `json:"side"`
	Color   string `json:"color"`
	Move    string `json:"move"`
	Sampled bool   `json:"sampled"`

	WinRate   *float64               `json:"win_rate"`
	Score     *float64               `json:"score"`
	Nodes     int64                  `json:"nodes"`
	Seconds   float64                `json:"seconds"`
	BestMoves []reportjson.Candidate `json:"best_moves"`

	Outcome string `json:"result"`
}

// sample returns the move to play, and whether it was drawn by visits. A pass
// is never drawn or replaced, since two of them would end the game by chance.
func (g *game) sample(p *mover, answer host.Result) (move goban.Move, drawn bool) {
	s := g.settings
	if g.result.Moves >= g.opening+s.SampleMoves || answer.Move.Kind != goban.Play {
		return answer.Move, false
	}
	var choices []gkeabi.Candidate
	var most int64
	for _, c := range answer.BestMoves {
		if c.Visits > 0 && c.Move.Kind == goban.Play && c.Move.Color == g.Next() && g.Board().Legal(c.Move) {
			choices, most = append(choices, c), max(most, c.Visits)
		}
	}
	if len(choices) == 0 {
		g.caveats = append(g.caveats, p.Role+" reported no visits for a move, which was therefore not drawn")
		return answer.Move, false
	}
	total, upTo := 0.0, make([]float64, len(choices))
	for i, c := range choices {
		total += math.Pow(float64(c.Visits)/float64(most), 1/s.Temperature)
		upTo[i] = total
	}
	i, _ := slices.BinarySearch(upTo, total*Uniform(s.Draw("sample", g.result.Game, g.result.Moves)))
	return choices[i].Move, true
}

// Uniform turns random bits into a number from 0 up to 1.
func Uniform(bits uint64) float64 { return float64(bits>>11) / (1 << 53) }

// note records the search behind the move that has just been played.
func (g *game) note(p *mover, move goban.Move, drawn bool, answer host.Result) {
	size := g.settings.Size
	report := reportjson.New(gkeabi.Report{WinRate: answer.WinRate, Score: answer.Score, BestMoves: answer.BestMoves}, nil, size)
	s := search{
		Version: journal.Version, Game: g.result.Game, Number: g.result.Moves, Side: p.side,
		Color: move.Color.Letter(), Move: size.MoveName(move), Sampled: drawn,
		WinRate: report.WinRate, Score: report.Score, Nodes: answer.Nodes,
		Seconds: reportjson.Round(answer.Elapsed.Seconds()), BestMoves: report.BestMoves,
	}
	g.searches = append(g.searches, s)

	var played reportjson.Candidate
	var visits int64
	for _, c := range s.BestMoves {
		if visits += c.Visits; c.Move == s.Move {
			played = c
		}
	}
	if drawn { // the report's own figures are those of its best move
		s.WinRate, s.Score = played.WinRate, played.Score
	}
	var lines []string
	if played.Visits > 0 {
		lines = append(lines, fmt.Sprintf("Visits: %d of %d", played.Visits, visits))
	} else if s.Nodes > 0 {
		lines = append(lines, fmt.Sprintf("Nodes: %d", s.Nodes))
	}
	if s.WinRate != nil {
		lines = append(lines, fmt.Sprintf("Black's win rate: %.1f%%", *s.WinRate*100))
		g.last.Set("SBKV", fmt.Sprintf("%.2f", *s.WinRate*100)) // Sabaki draws its graph from this
	}
	if s.Score != nil {
		lines = append(lines, "Score: "+goban.FormatScore(math.Round(*s.Score*10)/10))
		g.last.Set("V", fmt.Sprintf("%.2f", *s.Score))
	}
	if len(played.Variation) > 0 {
		lines = append(lines, "Variation: "+s.Move+" "+strings.Join(played.Variation, " "))
	}
	if drawn && move != answer.Move {
		lines = append(lines, "Drawn by visits; the engine chose "+size.MoveName(answer.Move))
	}
	g.last.AddComment(strings.Join(lines, "\n"))
}

// moveLines returns the .jsonl file of a game that is over, or nil if the match
// keeps none.
func (g *game) moveLines() ([]byte, error) {
	if !g.settings.Record {
		return nil, nil
	}
	lines := bytes.NewBuffer([]byte{})
	for _, s := range g.searches {
		s.Outcome = g.result.Outcome
		if err := json.NewEncoder(lines).Encode(s); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}
